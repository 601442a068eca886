"""Items, doors, fights, shops, tools and endings, each on a tiny drawn map."""

import pickle
from math import perm

import pytest
from motalab.game import (
    KEYS,
    Hero,
    IllegalActionError,
    IllegalStepError,
    Kind,
    Look,
    Monster,
    Pos,
    State,
    Step,
    Tile,
    Way,
    final_state,
)
from motalab.game import tiles as t

from tests.drawn import HERO, drawn

RAT = Monster("rat", hp=30, atk=20, def_=0, gold=7, exp=2)  # costs the usual hero 20 HP
SHOP = t.shop_tile(10, 5, {"hp": 100, "atk": 2, "def": 0})


def start(*maps, **fields):
    fields.setdefault("monsters", {"r": RAT, "B": RAT})
    return State.start(drawn(*maps, **fields))


def take(state, x, kind=None, option=None, *, y=0, floor=0, fatal=False):
    return state.play(state.find(Pos(floor, x, y), kind, option), fatal=fatal)


def columns(state):
    return [action.pos.x for action in state.actions()]


def perft(state, depth):
    """The number of legal sequences of `depth` actions."""
    return sum(perft(state.apply(a), depth - 1) for a in state.actions()) if depth else 1


def test_an_item_blocks_the_way_until_it_is_taken():
    state = start("@.ah")
    assert columns(state) == [2]
    after = take(state, 2)
    assert (after.hero.atk, columns(after)) == (11, [3])
    assert state.hero.atk == 10


def test_walking_is_not_diagonal_and_does_not_wrap_round_an_edge_or_a_floor():
    assert start("#.@ a## ##.", "aaa").actions() == []
    assert start("@# #a").actions() == []


@pytest.mark.parametrize("colour", KEYS)
def test_a_door_uses_a_key_of_its_colour(colour):
    tiles = {"D": t.door_tile(colour)}
    others = HERO._replace(**{key: 1 for key in KEYS if key != colour})
    with pytest.raises(IllegalActionError, match=f"needs a {colour} key"):
        take(start("@D", hero=others, tiles=tiles), 1)
    assert take(start("@D", hero=others._replace(**{colour: 1}), tiles=tiles), 1).hero == others


def test_a_fight_takes_hp_and_gives_loot():
    assert take(start("@r"), 1).hero == HERO._replace(hp=80, gold=7, exp=2)


def test_damage_must_be_below_the_hp():
    assert take(start("@r", hero=HERO._replace(hp=21)), 1).hero.hp == 1
    lethal = start("@B", hero=HERO._replace(hp=20))
    assert lethal.actions() == []
    with pytest.raises(IllegalActionError, match="costs 20 HP"):
        take(lethal, 1)
    dead = take(lethal, 1, fatal=True)
    assert (dead.over, dead.won, dead.hero.gold) == (True, False, 0)


def test_beating_the_boss_ends_the_game_at_once():
    won = take(start("h@Bh"), 2)
    assert (won.won, won.over, won.hero.hp, won.actions()) == (True, True, 80, [])


def test_an_ending_that_is_not_the_goal_just_ends_the_game():
    ended = take(start("@B", goal="another"), 1)
    assert (ended.won, ended.over) == (False, True)


def test_play_may_go_on_after_a_flag():
    flag = Tile("flag", Look.GOAL, (Way(Kind.ITEM, ending=t.WIN),))
    won = take(start("@Fh", tiles={"F": flag}, play_on=True), 1)
    assert (won.won, won.over) == (True, False)
    better = take(won, 2)
    assert (better.won, better.hero.hp) == (True, 150)


def test_every_purchase_raises_the_price_of_all_offers():
    state = start("@$", hero=HERO._replace(gold=44), tiles={"$": SHOP})
    assert [action.way.option for action in state.actions()] == ["hp", "atk"]
    state = take(take(state, 1, "buy", "hp"), 1, "buy", "atk")
    assert state.hero == HERO._replace(hp=200, atk=12, gold=44 - 10 - 15, purchases=2)
    with pytest.raises(IllegalActionError, match="needs 20 gold"):
        take(state, 1, "buy", "atk")


def test_a_shop_is_open_ground_but_must_be_reached():
    assert columns(start("@$a", tiles={"$": SHOP})) == [2]
    assert columns(start("@r$", hero=HERO._replace(gold=99), tiles={"$": SHOP})) == [1]


def test_the_shop_that_is_everywhere_doubles_with_each_token():
    anywhere = t.shop_tile(100, 0, {"atk": 3}, doubles=True).ways
    state = start("@", hero=HERO._replace(gold=200, tokens=2), anywhere=anywhere)
    state = take(take(state, 0, "buy", "atk"), 0, "buy", "atk")
    assert (state.hero.atk, state.hero.gold, state.actions()) == (10 + 2 * 12, 0, [])


def test_a_bomb_removes_a_monster_without_damage_or_gold():
    tiles = {"r": t.monster_tile("r", "rat", bombable=True)}
    state = start("B@r", hero=HERO._replace(bombs=1), tiles=tiles)
    assert take(state, 2, "bomb").hero == HERO
    with pytest.raises(IllegalActionError, match="allows no 'bomb'"):
        take(state, 0, "bomb")


def test_a_pickaxe_removes_one_weak_wall():
    state = start("#@%%", hero=HERO._replace(pickaxes=1), tiles={"%": t.weak_wall_tile()})
    assert columns(state) == [2]
    assert take(state, 2).actions() == []


def test_a_white_gem_is_open_ground_and_gives_one_choice():
    state = start("@wa", tiles={"w": t.white_gem_tile("white gem", {"atk": 4, "def": 5})})
    assert columns(state) == [1, 1, 2]
    with pytest.raises(IllegalActionError, match="which of atk, def"):
        take(state, 1)
    after = take(state, 1, "gem", "def")
    assert (after.hero.def_, columns(after)) == (15, [2])


def test_a_portal_joins_floors_both_ways_even_under_a_monster():
    portals = ((Pos(1, 0, 0), Pos(0, 1, 0)),)
    state = start("@.", "ra", portals=portals)
    assert [action.pos for action in state.actions()] == [Pos(1, 0, 0)]
    assert take(take(state, 0, floor=1), 1, floor=1).hero.atk == 11


@pytest.mark.parametrize(
    ("x", "reason"), [(9, "off the map"), (0, "only wall"), (4, "out of reach"), (2, "already")]
)
def test_a_refusal_names_its_cause(x, reason):
    with pytest.raises(IllegalActionError, match=reason):
        take(take(start("#@ara"), 2), x)


def test_two_orders_lead_to_one_state():
    state = start("a@d")
    one, other = take(take(state, 0), 2), take(take(state, 2), 0)
    assert one.pos != other.pos
    assert len({one, other}) == 1


def test_a_state_goes_on_alike_as_a_game_and_after_pickling():
    state = take(start("h@arB"), 2)
    for copy in (State.start(state.as_game()), pickle.loads(pickle.dumps(state))):
        assert (copy.hero, copy.actions()) == (state.hero, state.actions())


def test_replay_says_where_a_route_breaks():
    state, gem = start("@arB"), Step("item", Pos(0, 1, 0), 100)
    assert final_state(state, [gem, Step("fight", Pos(0, 2, 0), 80)]).hero.hp == 80
    with pytest.raises(IllegalStepError, match="step 2: it leaves 80 HP, not 81"):
        final_state(state, [gem, Step("fight", Pos(0, 2, 0), 81)])
    with pytest.raises(IllegalStepError, match=r"step 2: .* out of reach"):
        final_state(state, [gem, Step("fight", Pos(0, 3, 0), 80)])


@pytest.mark.parametrize(
    ("picture", "hero", "counts"),
    [
        ("#a# d@h #y#", HERO, [perm(4, depth) for depth in range(1, 6)]),
        ("aaa@ddd", HERO, [2, 4, 8, 14, 20, 20]),  # two queues of three, interleaved
        ("#y# Y@Y", HERO, [1, 2, 0]),  # one key opens either door, never both
        ("#a# B@d", HERO, [3, 4, 2]),  # nothing follows the boss
        ("#r# r@r", Hero(41, 10, 10), [3, 6, 0]),  # HP for two fights
        ("@$", HERO._replace(gold=45), [2, 4, 8, 0]),  # 10 + 15 + 20 gold, two offers
    ],
)
def test_perft(picture, hero, counts):
    state = start(picture, hero=hero, tiles={"$": SHOP})
    assert [perft(state, depth) for depth in range(1, len(counts) + 1)] == counts
