import json

import pytest
from motalab.analysis import verify
from motalab.formats import load_game
from motalab.formats.routes import dump_route, parse_route
from motalab.game import Hero, Monster, State, final_state
from motalab.game.tiles import shop_tile
from motalab.solver import solve

from tests.analysis.judged import BAT_FIRST, LIMITS, SLIME_FIRST, mota, records
from tests.drawn import drawn
from tests.reference import ROOT, reference


def judged(route, *flags, game="first-steps"):
    code, (record,) = records("verify", game, "-", *flags, stdin=route)
    return code, record


def test_the_best_route_is_optimal():
    code, record = judged(BAT_FIRST)
    wanted = {"verdict": "optimal", "hp": 15, "optimum": 15, "gap": 0, "step": None}
    assert code == 0 and record.items() >= wanted.items()
    assert (record["pickups"], len(record["route"])) == ("auto", 7)


def test_a_suboptimal_route_comes_with_its_first_loss_and_a_better_route():
    code, record = judged(SLIME_FIRST, "--hp", 150)
    wanted = {"verdict": "suboptimal", "hp": 45, "optimum": 65, "gap": 20, "step": 1}
    assert code == 1 and record.items() >= wanted.items()
    assert "first loss: slime at (0,4,3); better: bat at (0,2,3)" in record["reason"]
    assert judged(json.dumps(record["better"]), "--hp", 150)[1]["verdict"] == "optimal"
    text = mota("verify", "first-steps", "-", "--hp", 150, stdin=SLIME_FIRST).stdout
    assert text.startswith("suboptimal at step 1") and "An optimal route:" in text


@pytest.mark.parametrize(
    ("route", "step", "reason"),
    [
        ("3,2", 1, "yellow door at (0,3,2): needs a yellow key; the hero has none"),
        ("2,3\n3,1", 2, "slime king at (0,3,1): the slime king is out of reach"),
        ("2,3\n2,3", 2, "(0,2,3): it has already been cleared"),
        ("0,0", 1, "(0,0,0): there is nothing to take, only wall"),
        ("-1,99", 1, "(0,-1,99): it is off the map"),
        (SLIME_FIRST, 4, "slime king at (0,3,1): the fight costs 60 HP; the hero has 55"),
        (BAT_FIRST + "3,3", 5, "(0,3,3): the game is already over"),
    ],
)
def test_a_refusal_names_the_step_the_tile_and_the_cause(route, step, reason):
    code, record = judged(route)
    assert (code, record["verdict"], record["hp"]) == (1, "illegal", None)
    assert (record["step"], record["reason"]) == (step, reason)


def test_a_route_that_stops_short_is_unfinished():
    code, record = judged("2,3")
    assert (code, record["verdict"], record["hp"], record["optimum"]) == (1, "unfinished", None, 15)


def test_a_wrong_figure_is_misreported():
    code, record = judged(BAT_FIRST, "--claim", 16)
    assert (code, record["verdict"], record["hp"]) == (1, "misreported", 15)
    _, record = judged('[{"x": 2, "y": 3, "hp": 61}]')
    assert (record["verdict"], record["step"]) == ("misreported", 1)
    assert "it leaves 60 HP, not the stated 61" in record["reason"]


@pytest.mark.parametrize(
    ("hp", "claim", "verdict"),
    [
        (100, 15, "optimal"),
        (100, 14, "suboptimal"),
        (100, 16, "misreported"),
        (100, "none", "suboptimal"),
        (85, "none", "optimal"),
        (85, 1, "misreported"),
    ],
)
def test_a_bare_claim_is_judged_against_the_optimum(hp, claim, verdict):
    code, (record,) = records("verify", "first-steps", "--hp", hp, "--claim", claim)
    assert (code, record["verdict"]) == (int(verdict != "optimal"), verdict)


def test_without_a_search_even_the_best_route_is_only_unproven():
    code, record = judged(BAT_FIRST, "--no-solve")
    assert (code, record["verdict"], record["hp"], record["optimum"]) == (0, "unproven", 15, None)


def test_at_a_limit_a_record_is_not_called_optimal():
    game = reference("contest/test5.mt")
    code, (record,) = records("verify", game, game.with_suffix(".in"), "--time-limit", 0.01)
    assert (code, record["verdict"]) in ((3, "unproven"), (1, "suboptimal"))
    assert (record["hp"], record["optimum"], record["idle_keys"]) == (451170, None, 0)


def test_keys_that_did_nothing_are_counted():
    game = reference("contest/tylh-klxj.mt")
    keys = "ggg" + game.with_suffix(".in").read_text()
    text = mota("verify", game, "-", "--no-solve", stdin=keys).stdout
    assert "score: 369" in text and "keys that did nothing: 3" in text


def test_many_routes_make_a_table_and_a_bad_file_does_not_stop_the_rest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"bat": BAT_FIRST, "blank": "", "slime": SLIME_FIRST}.items():
        (tmp_path / name).write_text(text)
    command = ("verify", "first-steps", "bat", "blank", "slime", "--hp", 150)
    code, lines = records(*command)
    assert (code, [line["verdict"] for line in lines]) == (2, ["optimal", None, "suboptimal"])
    done = mota(*command)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["slime", "suboptimal", "auto", "45", "65", "20"] in rows
    assert "blank: it is empty" in done.stderr


def test_a_route_of_20000_steps_is_judged_and_its_one_bad_step_found():
    tiles = {"$": shop_tile(1, 0, {"hp": 2, "mdef": 1})}
    boss = {"B": Monster("boss", 10, 0, 0)}
    game = drawn("$@B", hero=Hero(1, 10, 10, gold=19_999), monsters=boss, tiles=tiles)
    steps = ["0,0 hp"] * 19_999 + ["2,0"]
    steps[19_990] = "0,0 mdef"
    judgement = verify(parse_route(game, "\n".join(steps)), LIMITS)
    assert (judgement.hp, judgement.gap, judgement.step) == (39_997, 2, 19_991)


def test_a_route_is_judged_from_a_mid_game_state():
    game = load_game("first-steps", hp=150)
    state = final_state(State.start(game), parse_route(game, "4,3").route)
    judgement = verify(parse_route(state, "2,3\n3,2\n3,1"), LIMITS)
    assert (judgement.verdict, judgement.optimum) == ("optimal", 45)


def test_the_stored_sample_is_optimal():
    sample = ROOT / "tests" / "samples" / "route-v1.json"
    assert records("verify", "three-storeys", sample)[1][0]["verdict"] == "optimal"


@pytest.mark.parametrize("name", ["market-day", "demolition", "less-is-more", "lighthouse"])
def test_what_the_solver_writes_reads_back_as_optimal(name):
    game = load_game(name)
    route = solve(game, LIMITS).route
    judgement = verify(parse_route(game, dump_route(game, route)), LIMITS)
    assert (judgement.verdict, judgement.route) == ("optimal", route)
