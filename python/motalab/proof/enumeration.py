"""Moves and profiles for any game, with no lemma: every action, and only equal states merge."""

from collections.abc import Iterator

from motalab.game import Game, State
from motalab.proof.certificate import Labels, label
from motalab.proof.cover import Profile


class Enumeration:
    """A game as the engine plays it."""

    def __init__(self, game: Game) -> None:
        self.start = State.start(game)

    def is_over(self, node: State) -> bool:
        """Whether the game has ended."""
        return node.over

    def score(self, node: State) -> int:
        """The score of stopping here; 0 if that is no win."""
        return node.hero.hp if node.won else 0

    def follow(self, node: State, move: Labels) -> State | None:
        """The state after the named actions; None if one is illegal."""
        for name in move:
            named = (action for action in node.actions() if label(node.game, action) == name)
            if (action := next(named, None)) is None:
                return None
            node = node.apply(action)
        return node

    def moves(self, node: State) -> Iterator[tuple[Labels, State]]:
        """Every legal action."""
        for action in node.actions():
            yield (label(node.game, action),), node.apply(action)

    def profile(self, node: State) -> Profile:
        """A state covers only itself."""
        return Profile(node, 0, ())
