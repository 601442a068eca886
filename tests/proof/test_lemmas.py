"""The checker's reductions against brute force. No JVM is involved."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from motalab.analysis import Rules, random_game
from motalab.game import Hero, Kind, Look, Monster, Passage, Pos, State, Tile, Way
from motalab.game.script import Put, Set
from motalab.game.tiles import WALL
from motalab.proof.chains import Chains
from motalab.proof.checker import model_of
from motalab.proof.cover import CoverIndex, Profile
from motalab.proof.enumeration import Enumeration
from motalab.proof.premises import harmful_stats, lemmas_apply

from tests.brute import brute_force
from tests.drawn import drawn
from tests.proof.odd_games import odd_game

BOSS = Monster("boss", 30, 20, 0)


def lowest_provable(model):
    """The lowest claim that the checker would let pass with a list that drops all it may."""
    index, pending, best = CoverIndex(), [model.start], 0
    while pending:
        node = pending.pop()
        best = max(best, model.score(node))
        if not model.is_over(node) and not index.covers(profile := model.profile(node)):
            index.add(profile)
            pending += [after for _, after in model.moves(node)]
    return best or None


def test_no_optimum_is_lost_in_odd_games():
    won = 0
    for seed in range(500):
        game = odd_game(seed)
        assert lemmas_apply(game)
        optimum = brute_force(game)
        assert lowest_provable(Chains(game)) == optimum, seed
        won += bool(optimum)
    assert 250 < won < 490


@pytest.mark.parametrize("rules", Rules)
def test_no_optimum_is_lost_from_the_start_or_the_middle_of_a_random_game(rules):
    for seed in range(25):
        game, values = random_game(seed, rules, objects=8), {}
        optimum = brute_force(game, values)
        assert lowest_provable(model_of(game)) == optimum, seed
        assert lowest_provable(Enumeration(game)) == optimum, seed
        state = Random(seed).choice([state for state in values if not state.ending])
        assert lowest_provable(model_of(state.as_game())) == values[state], seed


def test_the_index_finds_what_a_scan_finds():
    random = Random(0)

    def profile():
        totals = tuple(random.randrange(1 << random.randint(0, 5)) for _ in range(3))
        return Profile(random.randrange(2), random.randrange(16), totals)

    def covers(a, b):
        more = all(x >= y for x, y in zip(a.totals, b.totals, strict=True))
        return a.key == b.key and a.done | b.done == a.done and more

    index, listed, answers = CoverIndex(), [], []
    for _ in range(60):
        for asked in (profile() for _ in range(30)):
            answers.append(index.covers(asked))
            assert answers[-1] == any(covers(one, asked) for one in listed)
        listed.append(profile())
        index.add(listed[-1])
    assert 200 < sum(answers) < 1600


@pytest.mark.parametrize(
    "way",
    [
        Way(Kind.TALK, script=(Set("hp", 5),)),
        Way(Kind.TALK, needs="gold"),
        Way(Kind.TALK, cost=(("atk", 1),)),
        Way(Kind.TALK, ending="defeat"),
        Way(Kind.TALK, gain=(("purchases", 1),)),
        Way(Kind.TALK, price_step=1),
        Way(Kind.TALK, gain=(("hp", 1),), doubles=True),
        Way(Kind.BUY, gain=(("hp", 1),), stays=True),
        Way(Kind.BUY, cost=(("gold", 1),), gain=(("gold", 2),), stays=True),
    ],
    ids=range(9),
)
def test_a_way_outside_the_premises_rules_the_lemmas_out(way):
    game = drawn("x@B", monsters={"B": BOSS}, tiles={"x": Tile("x", Look.PERSON, (way,))})
    assert isinstance(model_of(game), Enumeration)


def test_drain_healing_fights_and_passages_rule_the_lemmas_out():
    game = drawn(".@B", monsters={"B": BOSS})
    assert lemmas_apply(game)
    for change in ({"drain": Fraction(1, 3)}, {"fixed": -5}):
        assert not lemmas_apply(replace(game, monsters={"B": replace(BOSS, **change)}))
    assert not lemmas_apply(replace(game, passages=(Passage(Pos(0, 2, 0), Pos(0, 0, 0)),)))


def test_a_stat_is_harmful_only_if_it_can_hurt_at_values_within_reach():
    counter = {"B": Monster("boss", 100, 10, 0, counter=True)}
    assert harmful_stats(drawn("a@B", hero=Hero(99, 18, 10), monsters=counter)) == {"B": set()}
    assert harmful_stats(drawn("a@B", hero=Hero(99, 29, 10), monsters=counter)) == {"B": {"atk"}}


def test_where_the_hero_idles_counts_if_an_event_can_wall_the_hero_in():
    # The spell pays once and walls off the middle, so it must be cast from the boss's side.
    wall = (Put(Pos(0, 1, 0), WALL), Set("hp", 500))
    spell = Way(Kind.TALK, cost=(("gold", 1),), stays=True, script=wall)
    sign = Tile("sign", Look.PERSON, (Way(Kind.TALK, stays=True),))
    parts = {"monsters": {"B": BOSS}, "tiles": {"s": sign}, "anywhere": (spell,)}
    game = drawn("@..B ##s#", hero=Hero(100, 10, 10, gold=1), **parts)
    state = State.start(game)
    for pos, kind in ((Pos(0, 2, 1), "talk"), (Pos(0, 2, 0), "talk"), (Pos(0, 3, 0), "fight")):
        state = state.play(state.find(pos, kind))
    assert lowest_provable(model_of(game)) == state.hero.hp == 480
