"""Events as data: expressions and effects, with no loops, so every script ends.

All values are whole numbers. 0 is false; comparisons and logic give 0 or 1.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from motalab.game.position import Pos

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: a // b if b else 0,
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
    ">": lambda a, b: int(a > b),
    ">=": lambda a, b: int(a >= b),
    "and": lambda a, b: int(bool(a and b)),
    "or": lambda a, b: int(bool(a or b)),
}


@dataclass(frozen=True, slots=True)
class Op:
    """One of `OPERATORS`. "Not x" is `Op("==", x, 0)`."""

    symbol: str
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True, slots=True)
class Holds:
    """Whether the cell holds this tile now. A cleared cell holds "road"."""

    pos: Pos
    tile: str


Expr = int | str | Op | Holds
"""A string names one of the hero's `STATS`, or else a flag. Unset flags are 0."""


@dataclass(frozen=True, slots=True)
class Set:
    """Give a stat or a flag a new value."""

    name: str
    value: Expr


@dataclass(frozen=True, slots=True)
class Put:
    """Replace what a cell holds with a tile of the legend."""

    pos: Pos
    tile: str


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Change one of `MONSTER_NUMBERS` for a whole kind of monster."""

    monster: str
    number: str
    value: int


@dataclass(frozen=True, slots=True)
class Travel:
    """Set the hero down on another cell."""

    pos: Pos


@dataclass(frozen=True, slots=True)
class End:
    """Reach an ending. The rest of the script is skipped."""

    ending: str


@dataclass(frozen=True, slots=True)
class If:
    """Run one of two scripts."""

    condition: Expr
    then: "Script"
    otherwise: "Script" = ()


Effect = Set | Put | Rewrite | Travel | End | If
Script = tuple[Effect, ...]


def effects(script: Script) -> Iterator[Effect]:
    """Every effect of a script, in all of its branches."""
    for effect in script:
        yield effect
        if isinstance(effect, If):
            yield from effects(effect.then + effect.otherwise)


def terms(expr: Expr) -> Iterator[int | str | Holds]:
    """The leaves of an expression."""
    if isinstance(expr, Op):
        yield from terms(expr.left)
        yield from terms(expr.right)
    else:
        yield expr
