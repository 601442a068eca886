"""What a fight costs. Every figure is worked out from the rules beside it."""

from fractions import Fraction

import pytest
from motalab.game import Hero, Monster, atk_needed, damage

HERO = Hero(hp=1000, atk=25, def_=15)


def orc(**specials):
    """Hit for 20, it takes 5 hits and so strikes 4 times, for 10 each."""
    return Monster("orc", hp=100, atk=25, def_=5, **specials)


@pytest.mark.parametrize(
    ("specials", "cost"),
    [
        ({}, 4 * 10),
        ({"first_strike": True}, 5 * 10),
        ({"magic": True}, 4 * 25),
        ({"solid": True}, 99 * 10),
        ({"blows": 2}, 4 * 20),
        ({"blows": 4}, 4 * 40),
        ({"break_armour": True}, 13 + 4 * 10),
        ({"counter": True}, 4 * (10 + 2)),
        ({"mimic": True}, 9 * 10),
        ({"drain": Fraction(1, 3)}, 333 + 4 * 10),
        ({"fixed": 7}, 4 * 10 + 7),
        ({"first_strike": True, "magic": True, "blows": 3}, 5 * 75),
        ({"solid": True, "counter": True}, 99 * 12),
    ],
    ids=str,
)
def test_specials(specials, cost):
    assert damage(HERO, orc(**specials)) == cost


@pytest.mark.parametrize(("hp", "cost"), [(1, 0), (20, 0), (21, 10), (40, 10), (41, 20)])
def test_damage_rises_in_whole_rounds(hp, cost):
    assert damage(HERO, Monster("orc", hp, 25, 5)) == cost


@pytest.mark.parametrize(
    ("specials", "mdef", "cost"),
    [
        ({}, 15, 25),
        ({}, 500, 0),
        ({"purify": True}, 10, 30 + 40 - 10),
        ({"drain": Fraction(1, 10)}, 60, 100 + 40 - 60),
        ({"fixed": 7}, 500, 7),
    ],
    ids=str,
)
def test_mdef_is_taken_off_the_whole_fight_once(specials, mdef, cost):
    assert damage(HERO._replace(mdef=mdef), orc(**specials)) == cost


def test_armour_above_the_monsters_atk_does_not_heal():
    armoured = HERO._replace(def_=90)
    assert damage(armoured, orc()) == 0
    assert damage(armoured, orc(counter=True)) == 4 * 2
    assert damage(armoured, orc(break_armour=True)) == 81


@pytest.mark.parametrize("solid", [False, True])
def test_atk_must_be_above_the_monsters_def(solid):
    assert atk_needed(HERO, orc(solid=solid)) == 6
    assert damage(HERO._replace(atk=5), orc(solid=solid)) is None
    assert damage(HERO._replace(atk=6), orc(solid=solid)) == 99 * 10


def test_a_mimic_cannot_be_hurt_without_more_atk_than_def():
    even = HERO._replace(atk=15)
    assert damage(even, orc(mimic=True)) is None
    assert atk_needed(even, orc(mimic=True)) == 16


def test_large_numbers_stay_exact():
    giant = Monster("giant", 10**9, 10**9, 0, blows=16, magic=True)
    assert damage(Hero(1, atk=1), giant) == (10**9 - 1) * 16 * 10**9
