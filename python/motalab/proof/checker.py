"""Checks a certificate. Nothing in it is believed: each state is derived from the start."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol, TypeVar

from motalab.game import Game
from motalab.proof.certificate import Certificate, Labels
from motalab.proof.chains import Chains
from motalab.proof.cover import CoverIndex, Profile
from motalab.proof.enumeration import Enumeration
from motalab.proof.premises import lemmas_apply

N = TypeVar("N")


class Model(Protocol[N]):
    """A game's states and moves: `Chains` or `Enumeration`."""

    start: N

    def is_over(self, node: N) -> bool: ...
    def score(self, node: N) -> int: ...
    def follow(self, node: N, move: Labels) -> N | None: ...
    def moves(self, node: N) -> Iterator[tuple[Labels, N]]: ...
    def profile(self, node: N) -> Profile: ...


class ProofRefusedError(ValueError):
    """A certificate that does not prove its claim. The message says where it fails."""


@dataclass(frozen=True, slots=True)
class Checked:
    """What a certificate has proven."""

    hp: int | None  # the optimum; None if the game cannot be won
    states: int
    moves: int
    lemmas: bool  # whether the proof rests on the two lemmas, or only on the rules


def model_of(game: Game) -> Model[Any]:
    """The game decides whether the lemmas are used; a certificate has no say."""
    return Chains(game) if lemmas_apply(game) else Enumeration(game)


def check_proof(game: Game, certificate: Certificate, fingerprint: str) -> Checked:
    """Confirm the claim about `game`, whose fingerprint is given, or raise ProofRefusedError."""
    if certificate.game != fingerprint:
        raise ProofRefusedError("it was made for another game, or another starting HP or goal")
    if game.partial:
        raise ProofRefusedError("the model may lack moves of this game, so nothing can be proven")

    # 1. The route reaches the claim, played in the engine.
    claim = _check_route(game, certificate)

    # 2. Each listed state follows from an earlier one by legal actions.
    model = model_of(game)
    nodes = _derive(model, certificate)
    index = CoverIndex()
    for node in nodes:
        index.add(model.profile(node))

    # 3. No state scores more, and every move ends the game or leads to a covered state.
    covered: set[Profile] = set()
    moves = 0
    for number, node in enumerate(nodes):
        for move, after in chain([((), node)], model.moves(node)):
            if (score := model.score(after)) > claim:
                raise ProofRefusedError(f"{_place(number, move)} wins with {score} HP")
            if not model.is_over(after) and (profile := model.profile(after)) not in covered:
                if not index.covers(profile):
                    raise ProofRefusedError(f"no listed state covers {_place(number, move)}")
                covered.add(profile)
            moves += bool(move)
    return Checked(certificate.hp, len(nodes), moves, isinstance(model, Chains))


def _check_route(game: Game, certificate: Certificate) -> int:
    """The claim, as 0 for "no win"."""
    engine = Enumeration(game)
    if (end := engine.follow(engine.start, certificate.route)) is None:
        raise ProofRefusedError("its route cannot be played")
    score = engine.score(end)
    if (score or None) != certificate.hp:
        truth = f"wins with {score} HP" if score else "does not win"
        claim = "no win" if certificate.hp is None else f"{certificate.hp} HP"
        raise ProofRefusedError(f"it claims {claim}, but its route {truth}")
    return score


def _derive(model: Model[N], certificate: Certificate) -> list[N]:
    nodes = [model.start]
    for number, (parent, move) in enumerate(certificate.states, 1):
        node = model.follow(nodes[parent], move) if 0 <= parent < number else None
        if node is None or model.is_over(node):
            raise ProofRefusedError(f"state {number} does not follow from state {parent}")
        nodes.append(node)
    return nodes


def _place(number: int, move: Labels) -> str:
    return f"the move '{'; '.join(move)}' from state {number}" if move else f"state {number}"
