"""The states that an exact search expanded, from which a certificate is made."""

from itertools import islice
from typing import NamedTuple

from motalab.game import Action, Game, MotaError, State
from motalab.solver.job import Job, is_plain
from motalab.solver.result import Limits, Solution, Technique
from motalab.solver.search import finish

_NOT_IN_PROOFS = (
    Technique.EXCHANGE,
    Technique.LAZINESS,
    Technique.TOLLS,
    Technique.BOUND,
    Technique.ANNEALING,
)


class Expanded(NamedTuple):
    """One expanded state."""

    parent: int  # its place in the list; -1 for the first state
    steps: tuple[Action, ...]  # from the parent: a chain or a purchase, then the free steps


def expanded_states(game: Game | State, limits: Limits) -> tuple[Solution, list[Expanded]]:
    """Search with chains, the untouched set and dominance only, and list what was expanded.

    Items that no monster minds are left out of the steps: they are taken as they come into reach.
    The list is empty without a proof. Raises MotaError for a game with events.
    """
    state = State.start(game)
    if not is_plain(state):
        raise MotaError(f"{state.game.name}: only games without events have a list of states")
    job = Job(state, limits, without=_NOT_IN_PROOFS, record=True)
    solution = finish(job, limits)
    found = []
    numbers = iter(job.tree() if solution.proven else ())
    for parent in numbers:
        pairs = islice(zip(numbers, numbers, strict=False), next(numbers))
        steps = tuple(job.encoding.action(node, way, state.pos) for node, way in pairs)
        found.append(Expanded(parent, steps))
    return solution, found
