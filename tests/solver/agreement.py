"""The solver against brute force, with each technique on and off.

`python -m tests.solver.agreement 20000` runs it on that many floors.
"""

import sys

from motalab.analysis.random_floors import random_game
from motalab.game import State, final_state
from motalab.solver import Limits, Technique, solve

from tests.brute import brute_force

RULES = ("plain", "classic", "contest", "all")
# Small floors end within the first try, so the later techniques only run without it.
SWITCHES = [
    set(),
    *({technique} for technique in Technique),
    {Technique.FIRST_TRY, Technique.ANNEALING},
    {Technique.FIRST_TRY, Technique.ANNEALING, Technique.BOUND},
]


def assert_agrees(position, optimum, switches=SWITCHES):
    for without in switches:
        found = solve(position, Limits(threads=1), without=without)
        assert found.proven, without
        assert found.hp == found.upper_bound == optimum, (without, found.hp, optimum)
        if optimum is not None:
            assert final_state(State.start(position), found.route).hero.hp == optimum


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        game = random_game(seed, RULES[seed % len(RULES)])
        try:
            assert_agrees(game, brute_force(game))
        except Exception:
            print(f"seed {seed} differs")
            raise
    print(f"{sys.argv[1]} floors agree")
