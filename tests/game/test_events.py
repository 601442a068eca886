"""Scripts, passages and the walks between actions."""

import pytest
from motalab.game import (
    BadInputError,
    IllegalActionError,
    Kind,
    Look,
    Monster,
    Passage,
    Pos,
    State,
    Tile,
    Way,
)
from motalab.game.script import End, Holds, If, Op, Put, Rewrite, Set, Travel
from motalab.game.walk import walk

from tests.drawn import HERO, drawn


def at(x, y=0, floor=0):
    return Pos(floor, x, y)


def start(*maps, script=(), way=None, **fields):
    """`P` is a person who runs `script`."""
    person = Tile("person", Look.PERSON, (Way(Kind.TALK, script=script, **(way or {})),))
    return State.start(drawn(*maps, tiles={"P": person}, **fields))


def take(state, *places):
    for pos in places:
        state = state.play(state.find(pos))
    return state


def offered(state):
    return [action.pos for action in state.actions()]


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        (Op("//", Op("*", "atk", 4), 3), 13),
        (Op("//", -7, 2), -4),
        (Op("//", 7, 0), 0),
        (Op("-", "hp", "def"), 90),
        (Op("and", 5, 7), 1),
        (Op("or", 0, "unset"), 0),
        (Op(">=", "met", 3), 1),
        (Holds(at(1), "a"), 1),
        (Holds(at(1), "road"), 0),
    ],
    ids=str,
)
def test_expressions(expr, value):
    assert start("@a", flags={"met": 3}).scene().value(expr) == value


def test_effects_run_in_order_after_the_gain():
    script = (Set("atk", Op("*", "atk", 2)), Set("def", "atk"))
    hero = take(start("@P", script=script, way={"gain": (("atk", 1),)}), at(1)).hero
    assert (hero.atk, hero.def_) == (22, 22)


def test_a_branch_reads_the_moment_of_the_visit():
    state = start("P@a", script=(If(Holds(at(2), "road"), (Set("gold", 1),), (Set("gold", 2),)),))
    assert take(state, at(2), at(0)).hero.gold == 1
    assert take(state, at(0), at(2)).hero.gold == 2


def test_a_condition_holds_a_way_back():
    state = start("P@a", way={"needs": Op(">", "atk", 10)})
    with pytest.raises(IllegalActionError, match="condition"):
        take(state, at(0))
    assert offered(take(state, at(2))) == [at(0)]


def test_an_event_that_would_change_nothing_is_not_offered():
    state = start("@P", script=(Set("met", 1),), way={"stays": True})
    assert offered(state) == [at(1)]
    assert offered(take(state, at(1))) == []


def test_put_opens_closes_and_refills():
    assert offered(take(start("P@#a", script=(Put(at(2), "road"),)), at(0))) == [at(3)]
    assert offered(take(start("P@.a", script=(Put(at(2), "wall"),)), at(0))) == []
    refilled = take(start("P@a", script=(Put(at(2), "a"),)), at(2), at(0), at(2))
    assert refilled.hero.atk == 12


def test_rewrite_changes_every_monster_of_a_kind():
    monsters = {"r": Monster("rat", 30, 20, 0)}
    state = start("P@rr", script=(Rewrite("r", "atk", 15),), monsters=monsters)
    assert take(state, at(2), at(3)).hero.hp == 100 - 2 * 20
    assert take(state, at(0), at(2), at(3)).hero.hp == 100 - 2 * 10


def test_travel_leaves_the_old_area_behind():
    after = take(start("a@P", ".d", script=(Travel(at(0, floor=1)),)), at(2))
    assert (after.pos, offered(after)) == (at(0, floor=1), [at(1, floor=1)])


def test_an_ending_skips_the_rest_of_the_script():
    after = take(start("@P", script=(If(1, (End("win"),)), Set("hp", 1))), at(1))
    assert (after.won, after.hero.hp) == (True, HERO.hp)


def test_an_event_that_kills_is_not_legal():
    state = start("@P", script=(Set("hp", 0), End("win")))
    assert offered(state) == []
    with pytest.raises(IllegalActionError, match="kills"):
        take(state, at(1))


def test_a_script_may_not_compute_past_what_is_exact():
    state = start("@P", script=(Set("hp", Op("*", 10**9, 10**9)),))
    with pytest.raises(BadInputError, match=r"2\^53"):
        take(state, at(1))


THERE = Passage(at(2), at(1, floor=1))
BACK = Passage(at(0, floor=1), at(1))


def test_passages_are_free_walking_only_with_a_way_back():
    assert offered(start(".@#", "#.a", passages=(THERE,))) == []
    assert offered(start(".@#", "#.a", passages=(THERE, BACK))) == [at(2, floor=1)]


def test_a_flag_opens_a_passage():
    locked = Passage(THERE.source, THERE.target, "open")
    state = start("P@#", "#.a", script=(Set("open", 1),), passages=(locked, BACK))
    assert offered(state) == [at(0)]
    assert offered(take(state, at(0))) == [at(2, floor=1)]


def test_a_walk_is_shortest_and_goes_round_what_is_not_cleared():
    state = start("@ad ...")
    assert walk(state, at(0), [at(2)]) == [at(0, 1), at(1, 1), at(2, 1), at(2)]
    assert walk(take(state, at(1)), at(0), [at(2)]) == [at(1), at(2)]
    assert walk(state, at(0), [at(0)]) == []
    with pytest.raises(IllegalActionError, match="out of reach"):
        walk(start("@ad"), at(0), [at(2)])


def test_a_walk_uses_portals_and_passages():
    goal = at(2, floor=1)
    by_portal = start(".@#", "#.a", portals=((at(0), at(1, floor=1)),))
    assert walk(by_portal, at(1), [goal]) == [at(0), at(1, floor=1), goal]
    by_passage = start(".@#", "#.a", passages=(THERE, BACK))
    assert walk(by_passage, at(1), [goal]) == [at(2), goal]
