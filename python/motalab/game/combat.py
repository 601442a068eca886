"""Monsters, and what a fight costs."""

from dataclasses import dataclass
from fractions import Fraction

from motalab.game.hero import Hero

MONSTER_NUMBERS = ("hp", "atk", "def_", "gold", "exp")
"""The fields of a monster that an event may rewrite."""


@dataclass(frozen=True, slots=True)
class Monster:
    """A kind of monster. Specials combine freely."""

    name: str
    hp: int
    atk: int
    def_: int
    gold: int = 0
    exp: int = 0
    blows: int = 1  # a round
    first_strike: bool = False  # one more round of blows
    magic: bool = False  # ignores the hero's DEF
    solid: bool = False  # takes at most 1 a hit
    break_armour: bool = False  # opens with 9/10 of the hero's DEF
    counter: bool = False  # adds 1/10 of the hero's ATK to every round
    purify: bool = False  # opens with 3 times the hero's MDEF
    mimic: bool = False  # takes the hero's ATK and DEF as its own
    drain: Fraction = Fraction(0)  # opens with this share of the hero's HP, from 0 to 1
    fixed: int = 0  # damage that no stat reduces

    def specials(self) -> tuple[str, ...]:
        """The specials in a player's words."""
        named = {
            "first strike": self.first_strike,
            "magic": self.magic,
            "solid": self.solid,
            f"{self.blows} blows": self.blows > 1,
            "break armour": self.break_armour,
            "counter": self.counter,
            "purify": self.purify,
            "mimic": self.mimic,
            f"drain {self.drain}": self.drain > 0,
            f"fixed damage {self.fixed}": self.fixed > 0,
        }
        return tuple(name for name, present in named.items() if present)


def atk_needed(hero: Hero, monster: Monster) -> int:
    """The least ATK that hurts `monster`."""
    return (hero.def_ if monster.mimic else monster.def_) + 1


def damage(hero: Hero, monster: Monster) -> int | None:
    """The HP that the fight costs, lethal or not; None if the hero cannot hurt the monster."""
    atk, defence = (hero.atk, hero.def_) if monster.mimic else (monster.atk, monster.def_)
    hit = hero.atk - defence
    if hit <= 0:
        return None
    rounds = (monster.hp - 1) // (1 if monster.solid else hit)
    blow = monster.blows * (atk if monster.magic else max(0, atk - hero.def_))
    total = blow * (rounds + monster.first_strike)
    if monster.counter:
        total += hero.atk // 10 * rounds
    if monster.break_armour:
        total += 9 * hero.def_ // 10
    if monster.purify:
        total += 3 * hero.mdef
    if monster.drain:
        total += hero.hp * monster.drain.numerator // monster.drain.denominator
    return max(0, total - hero.mdef) + monster.fixed
