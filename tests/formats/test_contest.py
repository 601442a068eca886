"""The contest's maps and its routes of key presses."""

import pytest
from motalab.formats import dump_game, fingerprint, load_game, parse_game
from motalab.formats.routes import dump_route, load_route, parse_route
from motalab.game import BadInputError, Kind, Monster, Pos, State, Step
from motalab.game.tiles import shop_tile

from tests.drawn import HERO, drawn
from tests.reference import expected, reference

MAPS = {name: facts["record"] for name, facts in expected().items() if name.endswith(".mt")}
RAT = "30 20 0 100 0"  # costs 20 HP


def text_of(row, *, gold=0, tokens=0, tools="0 0", units="50 1 2 0", monster=RAT, portals=()):
    """A map whose top row begins with the hero's cell and then `row`. The rest is wall."""
    cells = [0, *row] + [100] * (224 - len(row))
    lines = ["0 1 2 3 4 5", f"100 10 10 0 0 0 0 {gold} {tokens} {tools} 0 0 0"]
    lines += [f"1 1 {len(portals)}", units]
    lines += (" ".join(map(str, cells[at : at + 15])) for at in range(0, 225, 15))
    return "\n".join([*lines, monster, *portals])


def play(row, keys, **settings):
    return parse_route(parse_game(text_of([*row, 63], **settings), "x.mt"), keys, "x.in")


@pytest.mark.parametrize("name", MAPS)
def test_a_published_route_scores_its_record_and_is_written_back(name):
    game = load_game(reference(name))
    played = load_route(game, reference(name).with_suffix(".in"))
    assert (played.hp, played.idle_keys) == (MAPS[name], 0)
    again = parse_route(game, dump_route(game, played.route, "contest"))
    assert (again.route, again.idle_keys) == (played.route, 0)
    assert fingerprint(parse_game(dump_game(game, "contest"), "no-extension")) == fingerprint(game)


def test_the_second_route_of_t1():
    game = load_game(reference("contest/t1.mt"))
    assert load_route(game, reference("contest/t1bad.in")).hp == 545


def test_flags_combine_and_items_scale():
    game = parse_game(text_of([128, 43, 18, 63], monster="30 20 1 7 242"), "x.mt")
    specials = {"blows": 3, "magic": True, "solid": True, "first_strike": True}
    assert game.monsters["128"] == Monster("monster 128", 30, 20, 1, 7, **specials)
    ways = [tile.ways for _, tile in State.start(game).remaining()]
    assert [way.kind for way in ways[0]] == [Kind.FIGHT]
    assert (ways[1][0].gain, ways[2][0].gain) == ((("hp", 400),), (("def", 8),))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (text_of([0]), "there is no flag"),
        (text_of([63, 64]), "line 5: tile 64 is not defined"),
        (text_of([63, 129]), "line 5: tile 129 is monster kind 1, but the table has 1 kinds"),
        (text_of([63], monster="1 1 1 1 256"), "line 20: the flags 256"),
        (text_of([63], portals=["0 225"]), "line 21: the portal's cell 225 is off the map"),
        (text_of([63], portals=["0 2", "3 0"]), "line 22: cell 0 is the end of two portals"),
        (text_of([63, 60, 60], tokens=50), "line 2: 52 tokens would double a gain of 2 past"),
        (text_of([63])[:-9], "line 20: the file ends too early"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_maps(text, problem):
    with pytest.raises(BadInputError) as refusal:
        parse_game(text, "x.mt")
    (found,) = refusal.value.problems
    assert found.startswith(problem)


@pytest.mark.parametrize(
    ("row", "keys", "settings", "kinds", "idle"),
    [
        ([], "hkjgpbsal", {}, ["item"], 8),
        ([96], "ll", {}, [], 2),
        ([128], "ll", {"monster": "30 60 0 0 0"}, [], 2),  # exactly lethal
        ([99], "lpll", {"tools": "1 0"}, ["dig", "item"], 1),
        ([99], "pjl", {"tools": "1 0"}, [], 2),  # a step at a wall disarms
        ([99], "phl", {"tools": "1 0"}, ["dig"], 1),  # a step off the edge does not
        ([128], "bl", {"tools": "1 1"}, ["bomb"], 0),
        ([128], "bpl", {"tools": "1 1"}, ["fight"], 0),  # the last one armed counts
        ([128], "bl", {"tools": "0 1", "monster": "30 20 0 0 128"}, ["fight"], 0),
        ([32], "lsaaa", {"gold": 200}, ["buy", "buy"], 1),  # armed, it never uses the gem
        ([32], "ldd", {"gold": 200}, ["gem"], 1),
        ([32], "lmd", {}, [], 1),  # a unit of 0 wastes the gem
        ([], "sma", {"gold": 100}, [], 1),  # and the gold
        ([100, 128], "g", {"portals": ["2 0"]}, ["fight"], 0),
        ([0], "l?l", {}, ["item"], 1),
        ([0], "l\r\nl\r\n", {}, ["item"], 0),
    ],
)
def test_keys_follow_the_contests_rules(row, keys, settings, kinds, idle):
    played = play(row, keys, **settings)
    assert ([step.kind for step in played.route], played.idle_keys) == (kinds, idle)
    assert played.illegal is None


def test_the_score_is_the_hp_when_the_keys_end():
    assert play([63, 40, 128], "ll").hp == 150
    assert play([63, 40, 128], "lll").hp == 130
    assert play([40], "l").hp is None


@pytest.mark.parametrize("text", ["LLL", "best route\nlll", '[{"x":1,"y":0}]'])
def test_text_that_is_not_keys_is_refused(text):
    with pytest.raises(BadInputError, match=r"line 1: .* is not one of the keys"):
        play([], text)


def test_more_keys_than_the_judge_reads_are_refused():
    with pytest.raises(BadInputError, match="the limit is 1,048,576"):
        play([], "h" * (2**20 + 1))


def test_the_writer_disarms_the_shop_before_a_white_gem():
    game = parse_game(text_of([100, 63], gold=100).replace("\n0 100 63", "\n32 100 63"), "x.mt")
    route = (Step("buy", Pos(0, 0, 0), 100, "atk"), Step("gem", Pos(0, 0, 0), 100, "def"))
    assert parse_route(game, dump_route(game, route, "contest")).route == route


def test_what_keys_cannot_play_is_refused():
    market = drawn("@a$", hero=HERO._replace(gold=100), tiles={"$": shop_tile(100, 0, {"atk": 1})})
    route = (Step("item", Pos(0, 1, 0), 100), Step("buy", Pos(0, 2, 0), 100, "atk"))
    with pytest.raises(BadInputError, match="cannot play step 2, buy"):
        dump_route(market, route, "contest")
    with pytest.raises(BadInputError, match="events"):
        parse_route(load_game("the-blessing"), "hjkl")


def test_the_map_writer_refuses_other_rules():
    with pytest.raises(BadInputError, match="won by taking a flag"):
        dump_game(load_game("first-steps"), "contest")
