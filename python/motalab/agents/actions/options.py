"""The numbered list of actions that a player picks from, and which of them are blunders."""

from dataclasses import dataclass
from functools import cached_property

from motalab.game import Action, Game, Kind, State, Way, atk_needed

MAX_QUANTITY = 10
"""The most purchases that one answer can ask for."""


@dataclass(frozen=True)
class Option:
    """A listed action. Fights are listed even if they are lethal or impossible."""

    number: int  # from 1
    state: State
    action: Action
    legal: bool

    @cached_property
    def damage(self) -> int | None:
        """The HP that it costs; None for an impossible fight."""
        return self.state.damage(self.action)

    @cached_property
    def dead_end(self) -> bool:
        """Whether it is a door that, with the keys then held, opens only impossible fights."""
        if self.action.kind != Kind.DOOR or not self.action.way.cost or self.action.way.script:
            return False
        after = self.state.apply(self.action)
        earlier, later = self.state.offers(), after.offers()
        known = {offer.pos for offer in earlier}
        opened = [o for o in later if o.pos not in known and after.tile(o.pos).ways]
        opened += set(after.walks()) - set(self.state.walks())
        opened += (o for o in later if o.way.where and o not in earlier)
        return not after.won and all(_is_shut(after, offer) for offer in opened)

    @property
    def blunder(self) -> str | None:
        """Why this action counts as a blunder when an alternative exists."""
        hero, monster = self.state.hero, self.state.monster(self.action)
        if monster and self.damage is None:
            needed = atk_needed(hero, monster)
            return f"the fight is impossible: it takes ATK {needed}, and the hero has {hero.atk}"
        if not self.legal and monster is None:
            return self.state.refusal(self.action)
        if not self.legal:
            return f"the fight is lethal: it costs {self.damage} HP, and the hero has {hero.hp}"
        if self.dead_end:
            return "the door is a dead end: it uses a key, and opens nothing that can be taken now"
        return None


def named_ways(game: Game) -> list[Way]:
    """The ways that a player names by their option, and not by a place: tools and flights."""
    return [way for way in game.anywhere if way.kind in (Kind.USE, Kind.FLY)]


def _is_shut(state: State, offer: Action) -> bool:
    locked = offer.kind in (Kind.DOOR, Kind.BOMB, Kind.DIG) and state.refusal(offer) is not None
    return locked or state.damage(offer) is None


def _is_listed(state: State, offer: Action) -> bool:
    return state.damage(offer) is None or state.refusal(offer, fatal=True) is None


def list_options(state: State, legal: list[Action] | None = None) -> list[Option]:
    """The actions in order of floor, x and y. A purchase that several shops offer comes once."""
    legal = state.actions() if legal is None else legal
    fights = [a for a in state.offers() if a.way.monster and _is_listed(state, a)]
    listed = [(action, True) for action in legal]
    listed += [(action, False) for action in fights if state.refusal(action)]
    listed.sort(key=lambda pair: pair[0].pos)
    options: list[Option] = []
    sold = []
    for action, allowed in listed:
        if action.kind == Kind.BUY and action.way.stays:
            if action.way in sold:
                continue
            sold.append(action.way)
        options.append(Option(len(options) + 1, state, action, allowed))
    return options


def sound(options: list[Option]) -> list[Option]:
    """The options that are not blunders. If all legal options are dead ends, returns those."""
    return [o for o in options if not o.blunder] or [o for o in options if o.legal]
