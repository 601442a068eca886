import json
from functools import cache
from itertools import product
from random import Random

from motalab.analysis import Rules, Values, action_values, random_game, review, value
from motalab.formats import load_game
from motalab.formats.routes import parse_route
from motalab.game import State, Step, final_state
from motalab.solver import Limits

from tests.analysis.judged import LIMITS, SLIME_FIRST, mota, records
from tests.brute import brute_force
from tests.reference import reference

VALUES = Values(LIMITS)


@cache
def floor(name):
    return load_game(reference(f"floors/{name}.txt"))


def episodes():
    return json.loads(reference("episodes.json").read_text(encoding="utf-8"))


def played(episode):
    steps = [
        {"x": a["x"], "y": a["y"], "kind": a["kind"], "hp": a["hp_after"]}
        for a in episode["actions"]
    ]
    return parse_route(floor(episode["floor"]), json.dumps(steps))


def test_every_recorded_episode_replays_with_its_hp():
    for episode in episodes():
        route, outcome = played(episode), episode["outcome"]
        assert (route.end.hero.hp, route.misreported) == (episode["final_hp"], None), episode["id"]
        assert (route.end.won, route.fatal) == (outcome == "win", outcome == "died"), episode["id"]
        assert bool(route.illegal) == route.fatal, episode["id"]


def test_values_and_losing_steps_equal_those_of_the_thesis():
    valued = [episode for episode in episodes() if "start_value" in episode]
    assert len(valued) == 4
    for episode in valued:
        route = played(episode)
        result = review(route.start, route.route, values=VALUES)
        assert result.exact and result.optimum == episode["start_value"], episode["id"]
        assert result.losing_step == episode["losing_turn"], episode["id"]
        ours = {row.step.pos: row.value for row in result.steps}
        theirs = {
            (0, a["x"], a["y"]): a["value_after"] for a in episode["actions"] if "value_after" in a
        }
        assert ours.items() >= theirs.items(), episode["id"]


def test_a_review_of_random_play_agrees_with_brute_force():
    """Random play leaves items and free fights, so it passes states that the search never would."""
    gaps = lost = 0
    for rules, seed in product(Rules, range(20)):
        random, truth = Random(seed), {}
        game = random_game(seed, rules, objects=7)
        brute_force(game, truth)
        states, route = [State.start(game)], []
        while (actions := states[-1].actions()) and not states[-1].won:
            action = random.choice(actions)
            states.append(states[-1].apply(action))
            route.append(Step.of(action, states[-1]))
        result = review(game, tuple(route), LIMITS)
        values = [truth[state] for state in states]
        assert result.exact and [result.optimum, *(row.value for row in result.steps)] == values
        for before, row in zip(states, result.steps, strict=False):
            assert row.loss == (truth[before] or 0) - (row.value or 0)
            assert bool(row.better) == bool(row.loss)
            assert not row.better or truth[final_state(before, [row.better])] == truth[before]
        assert result.losing_step == (values.index(None) or None if None in values else None)
        if result.hp:
            assert sum(row.loss for row in (*result.steps, result.stop) if row) == result.gap
        gaps, lost = gaps + bool(result.gap), lost + bool(result.losing_step)
    assert gaps > 20 and lost > 2


def test_the_values_of_a_state_and_of_all_its_actions_agree_with_brute_force():
    for seed in range(10):
        truth = {}
        brute_force(random_game(seed, Rules.ALL, objects=7), truth)
        state = Random(seed).choice([state for state in truth if state.actions()])
        assert value(state, LIMITS).hp == truth[state]
        found = {action: each.hp for action, each in action_values(state, LIMITS).items()}
        assert found == {action: truth[state.apply(action)] for action in state.actions()}


def test_a_best_route_never_repeats_a_stair_that_has_been_climbed():
    start, values = State.start(load_game("lighthouse")), Values(LIMITS)
    best = values.of(start)
    assert best.route[0].kind == "stairs"
    upstairs = final_state(start, best.route[:1])
    assert values.later(upstairs, best).route == best.route[1:]


def test_past_a_limit_no_value_is_called_exact():
    game = load_game(reference("contest/gen2.mt"))
    start = State.start(game)
    action = start.actions()[0]
    result = review(game, (Step.of(action, start.apply(action)),), Limits(0.01, 2**29, 1))
    assert (result.exact, result.optimum, result.steps[0].loss) == (False, None, None)


def test_the_command_reviews_a_game_that_ends_in_a_fatal_fight():
    code, (record,) = records("analyze", "first-steps", "-", stdin=SLIME_FIRST)
    assert (code, record["optimum"], record["hp"], record["losing_step"]) == (0, 15, None, 1)
    first, last = record["steps"][0], record["steps"][-1]
    assert (first["value"], first["loss"], first["better"]["x"], last["hp"]) == (None, 15, 2, -5)
    text = mota("analyse", "first-steps", "-", stdin=SLIME_FIRST).stdout
    assert "The route ends in a fatal fight.\nStep 1 lost the game." in text


def test_the_command_reviews_an_illegal_route_up_to_its_flaw():
    code, (record,) = records("analyse", "first-steps", "-", stdin="2,3\n3,2")
    assert (code, record["step"], len(record["steps"])) == (1, 2, 2)
