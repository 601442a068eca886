"""Corridors: runs of doors and monsters that the published solver may clear as one step."""

from functools import cache

from motalab.game import Kind, Pos, State
from motalab.game.grid import bits


class Corridors:
    """Two obstacles are joined if a private passage links them, and each has one other side."""

    def __init__(self, start: State) -> None:
        self._start = start
        self._grid = start.game.grid
        objects = start.board.active & ~start.cleared
        self._ground = (start.board.passable | start.cleared) & ~objects
        self._hero = 1 << self._grid.cell(start.pos)
        self._objects = objects | self._hero
        self._links = cache(self._find_links)
        self._joined = cache(self._find_joined)

    def through(self, pos: Pos) -> list[list[Pos]]:
        """The ways to walk the corridor that holds `pos`: from one end, and from the other."""
        cell = self._grid.cell(pos)
        run = [cell]
        for _ in range(2):
            while ahead := [other for other in self._joined(run[-1]) if other not in run]:
                run.append(ahead[0])
            run.reverse()
        cells = [self._grid.pos(cell) for cell in run]
        return [cells, cells[::-1]] if len(cells) > 1 else [cells]

    def _find_links(self, cell: int) -> int:
        """The objects that a walk over bare ground leads to from `cell`, and `cell` itself."""
        return self._grid.around(self._grid.flood(1 << cell, self._ground)) & self._objects

    def _find_joined(self, cell: int) -> list[int]:
        if not self._is_obstacle(cell):
            return []
        return [
            other
            for other in bits(self._links(cell) & ~(1 << cell))
            if self._links(cell) & self._links(other) == 1 << cell | 1 << other
            and self._is_obstacle(other)
            and self._has_one_other_side(cell, other)
            and self._has_one_other_side(other, cell)
        ]

    def _is_obstacle(self, cell: int) -> bool:
        ways = self._start.tile(self._grid.pos(cell)).ways
        return bool(ways) and ways[0].kind in (Kind.DOOR, Kind.FIGHT)

    def _has_one_other_side(self, cell: int, partner: int) -> bool:
        side = self._links(cell) & ~(1 << partner)
        return all(not side & ~self._links(other) for other in bits(side))
