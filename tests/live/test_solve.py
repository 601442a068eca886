"""Solving towers in their own engine. On the tiny tower a search ends by itself, not by time."""

import json
import re
from threading import Event

import motalab
import pytest
from motalab.live.engine import _stand_in
from motalab.live.session import LiveSession

from tests.live.towers import WIN, answer, mota, refusal, solved

SLIME_BEFORE_GEM = "right right right right down move:1:1 down down down"
"""Fights the second slime for 21 HP, and only then takes the gem, after which it costs 14."""


def test_a_win_is_found_and_saved_but_never_called_optimal(tiny):
    out = tiny.scratch / "best.h5route"
    found = solved(tiny.folder, "--route-out", out)
    # The slimes cost 18 and 0, the golem 4 after two purchases of DEF, and the tonic gives 50.
    assert (found["status"], found["upper_bound"], found["stopped"]) == ("found", None, "partial")
    assert found["hp"] == found["route"][-1]["hp"] == 128
    assert answer("verify", tiny.folder, out)[0]["hp"] == 128


def test_the_seed_reaches_the_search(tiny, monkeypatch):
    seeds, start = [], LiveSession.start_search
    monkeypatch.setattr(LiveSession, "start_search", lambda *a: seeds.append(a[2]) or start(*a))
    assert solved(tiny.folder, "--seed", -(2**70) - 1)["hp"] == 128
    assert seeds == [-(2**70) - 1]


def test_a_win_is_improved_and_the_changes_add_up(tiny):
    found = solved(tiny.folder, "--improve", tiny.route(WIN))
    assert found["given_hp"] == tiny.verify(WIN)["hp"] < found["hp"]
    assert sum(change["hp"] for change in found["changes"]) == found["hp"] - found["given_hp"]


def test_an_unfinished_route_is_reordered_to_the_same_point(tiny):
    route = tiny.route(SLIME_BEFORE_GEM)
    old = answer("verify", tiny.folder, route)[0]["hero"]
    result = mota("solve", tiny.folder, "--improve", route, "--route-out", route)
    assert "take the 红宝石 at F1 (1,3) before the 史莱姆 at F1 (4,2): +7 HP" in result.stdout
    # The tonic is left where it lies: taking it would not be the same point of the game.
    assert answer("verify", tiny.folder, route)[0]["hero"] == {**old, "hp": old["hp"] + 7}


def test_a_route_that_cannot_be_improved_is_given_back(tiny):
    found = solved(tiny.folder, "--improve", tiny.route("right right"))
    assert (found["status"], found["hp"], found["changes"]) == ("unknown", 82, [])


def test_with_no_win_it_says_what_stops_it(tiny):
    result = mota("solve", tiny.folder, "--hp", 10)
    assert "no win found" in result.stdout
    ways = "史莱姆 at F1 (3,1) needs 19 HP, and the hero has 10", "黄门 at F1 (1,2) needs 1 黄钥匙"
    assert any(f"on the way to 顶层, the {way}" in result.stdout for way in ways)
    assert "unwinnable" not in result.stdout


def test_a_goal_and_a_later_start(tiny):
    start, out = tiny.route(SLIME_BEFORE_GEM), tiny.scratch / "on.h5route"
    found = solved(tiny.folder, "--from", start, "--goal", "F2", "--route-out", out)
    assert (found["status"], found["hero"]["floor"], found["hp"]) == ("found", "F2", 61 + 50)
    assert answer("verify", tiny.folder, out)[0]["hero"] == found["hero"]


def test_a_better_route_in_the_output_file_stays(tiny):
    out = tiny.route(WIN, "out.h5route")
    before = out.read_text()
    solved(tiny.folder, "--improve", tiny.route(SLIME_BEFORE_GEM), "--route-out", out)
    assert out.read_text() == before


def test_a_route_that_holds_only_in_the_search_is_not_shown(tiny):
    """This plugin lets the hero live only in a game that was loaded from a save."""
    tiny.append(
        "libs/core.js",
        """const load = core.loadData;
        core.loadData = (...all) => { functions_tiny.loaded = true; load(...all); };""",
    ).append(
        "project/functions.js",
        """const after = functions_tiny.afterBattle;
        functions_tiny.afterBattle = (id, ...rest) => {
          after(id, ...rest);
          if (id === "golem" && !functions_tiny.loaded) core.events.lose("trap");
        };""",
    )
    assert solved(tiny.folder)["status"] == "unknown"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--route-out", "route.json"), "only as a .h5route"),
        (("--proof", "proof.json"), "nothing is proven"),
    ],
)
def test_files_that_a_tower_cannot_have_are_refused(tiny, options, message):
    assert message in refusal("solve", tiny.folder, options[0], tiny.scratch / options[1])


def test_an_illegal_route_is_not_improved(tiny):
    assert "step 2" in refusal("solve", tiny.folder, "--improve", tiny.route("right item:tonic"))


def test_a_search_can_be_cancelled(tiny):
    (cancel := Event()).set()
    found = motalab.solve_tower(
        motalab.open_tower(tiny.folder), improve=tiny.route(WIN), cancel=cancel
    )
    assert (found.stopped, found.played) == ("interrupt", found.given)


def test_the_modules_of_the_page_share_no_name():
    """They are joined into one script, where a second function would replace the first."""
    names = re.findall(r"^(?:async )?(?:function|class|const|let) (\w+)", _stand_in(), re.MULTILINE)
    assert len(names) == len(set(names)) > 100


def test_a_review_names_the_step_that_costs_less_in_a_better_order(tiny):
    result = mota("analyse", tiny.folder, tiny.route(SLIME_BEFORE_GEM), "--json")
    review = json.loads(result.stdout)
    assert (result.exit_code, review["optimum"], review["final_hp"]) == (3, None, 61)
    losses = [(s["x"], s["y"], s["least_loss"]) for s in review["steps"] if s["better"]]
    assert losses == [(4, 2, 7)]
