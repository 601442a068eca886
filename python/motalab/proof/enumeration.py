"""Moves and profiles for any game, with no lemma: every action, and only equal states merge."""

from collections.abc import Iterator

from motalab.game import Action, Game, State
from motalab.proof.certificate import Labels, label
from motalab.proof.cover import Profile


class Enumeration:
    """A game as the engine plays it."""

    def __init__(self, game: Game) -> None:
        self.start = State.start(game)
        # Equal states may differ in where the hero idles. Only an event that is on offer anywhere
        # can tell them apart: it may wall the hero in on the spot.
        self._place_matters = any(way.script for way in game.anywhere)

    def is_over(self, node: State) -> bool:
        """Whether the game has ended."""
        return node.over

    def score(self, node: State) -> int:
        """The score of stopping here; 0 if that is no win."""
        return node.hero.hp if node.won else 0

    def follow(self, node: State, move: Labels) -> State | None:
        """The state after the named actions; None if one is illegal."""
        for name in move:
            named = (action for action in node.offers() if label(node.game, action) == name)
            if (action := next(named, None)) is None or (after := _play(node, action)) is None:
                return None
            node = after
        return node

    def moves(self, node: State) -> Iterator[tuple[Labels, State]]:
        """Every action that the hero can afford and survives, even one that changes nothing."""
        for action in node.offers():
            if (after := _play(node, action)) is not None:
                yield (label(node.game, action),), after

    def profile(self, node: State) -> Profile:
        """A state covers only itself."""
        return Profile((node, node.pos) if self._place_matters else node, 0, ())


def _play(state: State, action: Action) -> State | None:
    if state.refusal(action):
        return None
    after = state.apply(action)
    return after if after.hero.hp > 0 else None
