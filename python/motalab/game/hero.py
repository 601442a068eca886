"""The hero: a row of named numbers."""

from collections.abc import Mapping
from typing import NamedTuple

Amounts = tuple[tuple[str, int], ...]
"""Pairs of a name from `STATS` and a positive number, in the order of `STATS`."""


class Hero(NamedTuple):
    """What the hero is and holds. `def_` is named "def" everywhere but in Python source."""

    hp: int
    atk: int = 0
    def_: int = 0
    mdef: int = 0
    gold: int = 0
    exp: int = 0
    level: int = 0
    yellow: int = 0
    blue: int = 0
    red: int = 0
    green: int = 0
    pickaxes: int = 0
    bombs: int = 0
    tokens: int = 0
    purchases: int = 0

    def get(self, stat: str) -> int:
        """The number called `stat` in `STATS`."""
        return self[INDEX[stat]]

    def plus(self, change: Amounts, times: int = 1) -> "Hero":
        """This hero with `times` × `change` added."""
        if not change:
            return self
        row = list(self)
        for stat, amount in change:
            row[INDEX[stat]] += amount * times
        return Hero._make(row)

    def as_dict(self) -> dict[str, int]:
        """The numbers by their names in `STATS`."""
        return dict(zip(STATS, self, strict=True))

    @classmethod
    def from_dict(cls, numbers: Mapping[str, int]) -> "Hero":
        """The inverse of `as_dict`; missing numbers are 0."""
        return cls._make(numbers.get(stat, 0) for stat in STATS)


STATS = tuple(field.rstrip("_") for field in Hero._fields)
INDEX = {stat: index for index, stat in enumerate(STATS)}
KEYS = ("yellow", "blue", "red", "green")

_LABELS = {
    "hp": "HP",
    "atk": "ATK",
    "def": "DEF",
    "mdef": "MDEF",
    "exp": "experience",
    "gold": "gold",
}


def amounts(numbers: Mapping[str, int]) -> Amounts:
    """`numbers` in the canonical form: zeros dropped, in the order of `STATS`."""
    return tuple(sorted(((s, n) for s, n in numbers.items() if n), key=lambda p: INDEX[p[0]]))


def describe(stat: str, amount: int) -> str:
    """An amount in a player's words: "a green key", "2 bombs", "25 gold"."""
    if stat in _LABELS:
        return f"{amount} {_LABELS[stat]}"
    noun = f"{stat} key" if stat in KEYS else stat.removesuffix("s")
    return f"a {noun}" if amount == 1 else f"{amount} {noun}s"
