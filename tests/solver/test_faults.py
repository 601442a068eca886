"""Games outside the classic rules on which a shortcut or the engine is easy to get wrong."""

from dataclasses import replace
from pathlib import Path

import pytest
from motalab import IllegalActionError, Limits, State, load_game, parse_route, solve, verify
from motalab.analysis import random_game
from motalab.formats import fingerprint, parse_game
from motalab.game import Pos
from motalab.game.goals import with_goal
from motalab.proof import Certificate, check_proof
from motalab.proof.premises import Premises
from motalab.solver.certificate import prove

from tests.agreement.mirror import mirrored
from tests.brute import brute_force
from tests.solver.agreement import assert_agrees

FAULTS = Path(__file__).parents[1] / "games" / "faults"
OPTIMA = [
    ("mixed-shops-hp", None, 50),
    ("anywhere-put-wrong-cell", None, 20),
    ("goal-passage-item", "1", 60),
    ("goal-nested-end", "0,3,0", 10),
    ("passage-holds-engine", None, 10),
    ("side-of-event", None, 20),
    ("crash-anywhere-shadowed", None, 20),
]


def fault(name, goal=None):
    return load_game(FAULTS / f"{name}.toml", goal=goal)


def game_of(text):
    boss = "K = { hp = 1, atk = 0, def = 0, boss = true }"
    return parse_game(f"version = 1\n{text}\n{boss}", "game.toml")


@pytest.mark.parametrize(("name", "goal", "optimum"), OPTIMA)
def test_the_true_optimum_is_found_and_certified(name, goal, optimum):
    game = fault(name, goal)
    assert_agrees(game, optimum)
    assert_agrees(mirrored(game), optimum, [set()])
    _, text = prove(game)
    assert check_proof(game, Certificate.parse(text), fingerprint(game)).hp == optimum


def test_dead_ends_whose_monsters_differ_are_taken_in_one_order():
    found = solve(fault("dead-ends"), Limits(threads=1))
    assert (found.proven, found.hp, found.states) == (True, 1_276_513, 33)


@pytest.mark.parametrize(
    "teacher", ["{ hp = 1, atk = 0, def = 0, exp = 1 }", "{ gain = { exp = 1 } }"]
)
def test_a_level_up_is_capped_before_the_item_behind_it_raises_the_cap(teacher):
    game = game_of(f"""
        numbers = ["most"]
        hp_max = "most"
        hero = {{ hp = 50, atk = 1, def = 0, most = 60 }}
        levels = [{{ exp = 1, gain = {{ hp = 40 }} }}]
        floors = [{{ map = "@ t c K" }}]
        [legend]
        t = {teacher}
        c = {{ gain = {{ most = 20 }} }}""")
    assert_agrees(game, 60)


@pytest.mark.parametrize("currency", ["yellow", "gold"])
def test_a_door_is_opened_before_a_script_takes_more_than_is_left(currency):
    """The door pays nothing, and the gem makes the guard behind it harmless."""
    game = game_of(f"""
        hero = {{ hp = 50, atk = 1, def = 0, {currency} = 1 }}
        floors = [{{ map = "t @ d m K" }}]
        [legend]
        t = {{ ways = [{{ kind = "item", gain = {{ def = 9 }}, script = "{currency} -= 1" }}] }}
        d = {{ ways = [{{ kind = "door", cost = {{ {currency} = 1 }} }}] }}
        m = {{ hp = 3, atk = 9, def = 0 }}""")
    assert_agrees(game, 50)
    _, text = prove(game)
    assert check_proof(game, Certificate.parse(text), fingerprint(game)).hp == 50
    assert not Premises(game).is_inert(game.legend["d"])


def test_a_hero_in_debt_can_pay_a_price_of_zero():
    game = game_of("""hero = { hp = 10, atk = 1 }
        floors = [{ map = "@ t s K" }]
        [legend]
        t = { ways = [{ kind = "item", script = "gold -= 3" }] }
        s = { price = 0, step = 1, sells = { hp = 5 } }""")
    assert_agrees(game, 15)
    start = State.start(game)
    assert solve(start.play(start.actions()[0])).hp == 15


def test_a_debt_need_not_be_repaid():
    """A position after a script has taken more gold than the hero had."""
    game = random_game(285, "classic")
    game = replace(game, hero=game.hero.plus((("gold", -30),)))
    assert_agrees(game, brute_force(game))


def test_a_stat_below_zero_can_lower_the_damage():
    found = solve(fault("ledger-negative-def"), Limits(threads=1))
    assert (found.proven, found.hp) == (True, 56)


def test_the_annealer_survives_a_target_that_its_plan_never_reaches():
    assert solve(fault("crash-annealer-hasten"), Limits(seconds=2, threads=1)).hp


def test_two_rising_prices_buy_more_than_either():
    game = game_of("""hero = { hp = 10, atk = 1, gold = 14 }
        floors = [{ map = "A B @ K" }]
        [legend]
        A = { price = 1, step = 9, sells = { hp = 10 } }
        B = { price = 5, step = 1, sells = { hp = 10 } }""")
    assert_agrees(game, 40)


def test_a_route_through_a_passage_that_has_closed_is_illegal():
    played = parse_route(fault("passage-holds-engine"), "0,0\n5,0")
    assert (verify(played).verdict, played.illegal.step) == ("illegal", 2)


def test_a_step_with_no_side_is_taken_from_the_first_side_in_reading_order():
    game = fault("side-of-event")
    assert parse_route(game, '[{"x": 1, "y": 0}, {"x": 3, "y": 0}]').illegal.step == 2
    sided = '[{"x": 1, "y": 0, "stat": "from 0,2,0"}, {"x": 3, "y": 0}]'
    assert parse_route(game, sided).hp == 20


def test_a_side_must_be_in_the_open_area():
    with pytest.raises(IllegalActionError, match="not on offer"):
        State.start(fault("side-of-event")).find(Pos(0, 1, 0), option="from 0,3,1")


def test_a_tile_does_not_hide_a_way_of_the_same_name_that_is_on_offer_anywhere():
    game = game_of("""hero = { hp = 10, atk = 1, gold = 1 }
        start = [0, 0, 0]
        floors = [{ map = "A K" }]
        [[anywhere]]
        kind = "buy"
        option = "hp"
        cost = { gold = 1 }
        gain = { hp = 9 }
        stays = true
        [legend]
        A = { price = 1, sells = { hp = 1 } }""")
    assert_agrees(game, 19)


def test_a_passage_leads_to_a_goal_only_if_it_lands_on_open_ground():
    game = game_of("""hero = { hp = 10, atk = 1 }
        passages = [{ from = [0, 1, 0], to = [1, 0, 0] }]
        floors = [{ map = "@ #" }, { map = "K ." }]
        [legend]""")
    assert_agrees(with_goal(game, "1"), None)


def test_a_game_that_was_lost_by_another_ending_stays_lost():
    game = with_goal(
        game_of('hero = { hp = 9, atk = 1 }\nfloors = [{ map = "@ K ." }]\n[legend]'), "2,0"
    )
    start = State.start(game)
    assert solve(start.play(start.actions()[0])).status == "unwinnable"


def test_a_gain_doubles_with_the_tokens_that_its_cost_leaves():
    game = game_of("""hero = { hp = 10, atk = 1, tokens = 3 }
        floors = [{ map = "P @ K" }]
        [legend]
        P.ways = [{ kind = "talk", cost = { tokens = 1 }, gain = { hp = 5 }, doubles = true }]""")
    assert_agrees(game, 30)


def test_a_large_game_with_zones_gets_a_route_and_the_annealer_takes_it_up():
    game = random_game(3, "classic", objects=120)
    zoned = {k: replace(m, traits=(("zone", 3),)) for k, m in list(game.monsters.items())[:2]}
    game = replace(game, hero=game.hero._replace(hp=2 * game.hero.hp))
    game = replace(game, monsters={**game.monsters, **zoned})
    found = solve(game, Limits(600, threads=1, iterations=100_000))
    assert found.hp and any(step.kind == "walk" for step in found.route)
