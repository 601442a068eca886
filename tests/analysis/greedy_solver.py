"""A faulty solver: it always takes the cheapest action, and prints its route as x,y lines."""

import sys

from motalab.formats import parse_game
from motalab.game import State


def greedy(game):
    """The last state, and the typed route to it."""
    state, lines = State.start(game), []
    while actions := state.actions():
        action = min(actions, key=state.damage)
        state = state.apply(action)
        lines.append(f"{action.pos} {action.way.option}")
    return state, "\n".join(lines)


if __name__ == "__main__":
    end, route = greedy(parse_game(sys.stdin.read(), "game.txt"))
    print(route if end.won else "No solution!")
