import pytest
from motalab.agents import EpisodeSettings, play_episode
from motalab.analysis import random_game
from motalab.game import Hero, Pos
from motalab.solver import solve

from tests.agents.scenes import MONSTERS, crossroads, decided, floor, market, scripted
from tests.drawn import drawn
from tests.scripted_server import Answer, following

PLAN = "NEXT: fight (5,1); fight (2,3)\nFINAL_CHOICE: 2"
PLAYED = [("player", 1, 1), ("plan", 5, 1), ("plan", 2, 3)]


@pytest.mark.parametrize("mode", ["commit-3", "long-plan", "long-plan-open", "single-call"])
def test_plan_steps_are_not_calls(mode):
    episode, (request,) = scripted(crossroads(), [PLAN], mode=mode)
    assert (decided(episode), episode.clean, episode.decisions) == (PLAYED, True, 1)
    assert (episode.plans[0].broken_at, episode.plans[0].decisions) == (None, 2)
    reach = {"commit-3": "the next 2", "long-plan-open": "as far as you can"}
    assert reach.get(mode, "to the end of the floor") in request.prompt


def test_commit_k_plays_k_steps_and_reactive_one():
    script = [PLAN, "FINAL_CHOICE: (2,3)"]
    assert decided(scripted(crossroads(), script, mode="commit-2")[0])[1:] == [
        ("plan", 5, 1),
        ("player", 2, 3),
    ]
    assert decided(scripted(crossroads(), script)[0]) == [("player", 1, 1), ("player", 2, 3)]


@pytest.mark.parametrize(
    "answer",
    [
        f"<think>NEXT: fight (3,1)</think>{PLAN}",
        f"Let me think about what comes next: a lot.\n\nThe rat is cheap.\n{PLAN}",
        Answer(PLAN, {"reasoning_content": "NEXT: fight (3,1)"}),
    ],
)
def test_a_plan_line_after_reasoning_is_kept(answer):
    assert decided(scripted(crossroads(), [answer], mode="commit-3")[0]) == PLAYED


def test_a_plan_in_free_spelling_is_played():
    answer = "**Final choice:** 2\n\n**Next:**\n1. Attack the wolf at 5, 1\n2. boss @ [2,3]"
    assert decided(scripted(crossroads(), [answer], mode="commit-3")[0]) == PLAYED


def test_the_chosen_action_repeated_as_the_first_step_uses_no_place_in_the_plan():
    answer = PLAN.replace("NEXT:", "NEXT: fight (1,1);")
    assert decided(scripted(crossroads(), [answer], mode="commit-3")[0]) == PLAYED


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("fight (0,2)", "ATK to hurt it"),
        ("fight (3,1)", "the fight costs 450 HP"),
        ("door (4,3)", "dead end"),
        ("fight (4,4)", "out of reach"),
        ("fight (1,1)", "already been cleared"),
        ("fight (40,40)", "off the map"),
        ("buy atk", "not on offer"),
    ],
)
def test_a_step_that_cannot_be_played_ends_the_plan_and_the_model_is_asked(step, reason):
    script = [f"NEXT: fight (5,1); {step}; fight (2,3)\nFINAL_CHOICE: 2", "FINAL_CHOICE: (2,3)"]
    episode, _ = scripted(crossroads(), script, mode="long-plan", blunders="substitute")
    assert decided(episode) == [*PLAYED[:2], ("player", 2, 3)]
    (plan,), (ended,) = episode.plans, episode.interventions("plan-ended")
    assert (plan.broken_at, plan.decisions, episode.clean) == (2, 1, True)
    assert reason in plan.reason
    assert reason in ended.reason


def test_a_step_that_an_assist_takes_first_is_passed_over():
    answer = "NEXT: fight (5,1); item (1,0); item (5,0); fight (2,3)\nFINAL_CHOICE: 2"
    assert decided(scripted(crossroads(), [answer], mode="long-plan")[0]) == PLAYED


def test_the_plan_of_a_blunder_is_dropped_with_it():
    script = ["NEXT: fight (2,3)\nFINAL_CHOICE: 4", "FINAL_CHOICE: (2,3)"]
    episode, _ = scripted(crossroads(), script, mode="long-plan", blunders="substitute")
    assert episode.turns[0].by == "substitute"
    assert not episode.plans


def test_a_plan_buys():
    episode, _ = scripted(market(), ["NEXT: buy def; buy hp\nFINAL_CHOICE: 3"], mode="long-plan")
    assert [step.option for step in episode.route] == ["def", "def", "hp", ""]


def test_single_call_leaves_the_rest_to_the_heuristic():
    episode, requests = scripted(crossroads(), ["FINAL_CHOICE: 2"], mode="single-call")
    assert (len(requests), episode.won, episode.clean) == (1, True, False)
    assert {by for by, *_ in decided(episode)[1:]} == {"fallback"}


def test_single_call_asks_once_a_floor_in_a_tower():
    stairs = ((Pos(0, 3, 0), Pos(1, 0, 1)),)
    hero = Hero(500, 10, 10)
    game = drawn("w@r.", "rwww .rwB", hero=hero, monsters=MONSTERS, portals=stairs)
    script = ["NEXT: fight (1,1,1)\nFINAL_CHOICE: 2", "FINAL_CHOICE: (1,2,1)"]
    episode, requests = scripted(game, script, mode="single-call")
    assert [by for by, *_ in decided(episode)[:4]] == ["player", "plan", "player", "fallback"]
    assert len(requests) == 2


@pytest.mark.parametrize("mode", ["long-plan", "single-call"])
def test_a_model_that_plans_the_optimal_route_wins_complex_in_one_call(mode):
    game = floor("complex")
    steps = [f"{s.kind} ({s.pos.x},{s.pos.y})" for s in solve(game).route if s.kind != "item"]
    answer = f"NEXT: {'; '.join(steps)}\nFINAL_CHOICE: {steps[0]}"
    episode, requests = scripted(game, [answer], mode=mode)
    assert (episode.hp, episode.clean, len(requests)) == (68, True, 1)


@pytest.mark.parametrize("settings", [{"mode": "commit-3"}, {"condition": "map-only"}])
def test_any_route_can_be_said_in_a_plan_or_on_the_map(settings):
    for seed in range(12):
        game = random_game(seed, "all")
        best = play_episode(game, EpisodeSettings(player="search"))
        if best.won:
            episode, _ = scripted(game, following(game, best.route), blunders="play", **settings)
            assert (episode.route, episode.clean) == (best.route, True), game.name


@pytest.mark.parametrize(
    "first",
    [
        "PLAN: fight (3,1) at last\nFINAL_CHOICE: 2",
        Answer("FINAL_CHOICE: 2", {"reasoning": "Hm.\n**Plan:** fight (3,1) at last\nSo."}),
    ],
)
def test_plan_memory_is_shown_with_its_age_and_never_played(first):
    script = [first, "FINAL_CHOICE: 5", "FINAL_CHOICE: 2"]
    episode, (one, two, three) = scripted(crossroads(), script, plan_memory=True)
    assert "Your plan" not in one.prompt
    assert "2 turn(s) ago, which you may keep or change: fight (3,1) at last\n" in two.prompt
    assert "Since then: fight (1,1) to 95 HP; item (1,0) to 95 HP\n" in two.prompt
    assert "4 turn(s) ago" in three.prompt
    assert {by for by, *_ in decided(episode)} == {"player"}


def test_simulate_shows_a_result_and_plays_nothing():
    script = [
        "SIMULATE: fight (1,1); fight (5,1); fight (2,3)",
        "simulate: fight (5,1), fight (3,1)",
        "SIMULATE: fight (1,1)\nFINAL_CHOICE: 3",
    ]
    episode, (_, won, broken) = scripted(crossroads(), script, mode="simulate")
    assert "fight (2,3) [20 HP]\nIt wins with 95 HP." in won.prompt
    assert "breaks at step 2" in broken.prompt
    assert "It leaves HP 120" in broken.prompt
    assert (decided(episode), len(episode.calls)) == ([("player", 2, 3)], 3)


def test_simulations_are_bounded():
    script = ["SIMULATE: fight (1,1)"] * 5 + ["3"]
    episode, _ = scripted(crossroads(), script, mode="simulate")
    assert [call.purpose for call in episode.calls] == ["decide", *["simulate"] * 4, "repair"]


@pytest.mark.parametrize("assists", [(), EpisodeSettings().assists])
def test_priced_plans_differ_and_the_chosen_one_scores_its_price(assists):
    settings = {"mode": "priced-plans", "assists": assists}
    episode, (request,) = scripted(crossroads(), ["FINAL_CHOICE: 2"], **settings)
    offers = [line for line in request.prompt.split("\n") if line.startswith("- With action")]
    assert [line[14] for line in offers] == ["2", "3", "6"]
    assert offers[0].endswith("It wins with 95 HP.")
    assert offers[1].endswith("It wins with 70 HP.")
    assert (episode.hp, episode.clean) == (95, True)
