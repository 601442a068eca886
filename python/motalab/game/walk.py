"""The moves between two actions, for formats and pictures that show every step."""

from collections import deque
from collections.abc import Collection

from motalab.game.area import open_passages
from motalab.game.errors import IllegalActionError
from motalab.game.position import Pos
from motalab.game.state import State


def walk(state: State, start: Pos, goals: Collection[Pos]) -> list[Pos]:
    """A shortest walk through the open area from `start` to one of `goals`.

    It lists each cell that the hero steps at, ending with the goal, which may be a tile beside
    the area. Stepping at a passage's source sets the hero down on its target, which is not listed.
    """
    grid = state.game.grid
    trips = dict(open_passages(state.scene()))
    ends = {grid.cell(goal) for goal in goals}
    came_from: dict[int, tuple[int, int] | None] = {grid.cell(start): None}
    queue = deque(came_from)
    while queue:
        here = queue.popleft()
        if here in ends:
            path = []
            while (move := came_from[here]) is not None:
                here, stepped_at = move
                path.append(grid.pos(stepped_at))
            return path[::-1]
        for cell in grid.neighbours(here):
            there = cell if cell in ends else trips.get(cell, cell)
            if there not in came_from and (there in ends or state.area >> there & 1):
                came_from[there] = here, cell
                queue.append(there)
    raise IllegalActionError("it is out of reach")
