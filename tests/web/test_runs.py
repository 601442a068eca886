"""Runs, replays and tunings, through the server."""

import threading
from pathlib import Path

from motalab.experiments import Run, ready_experiments

from tests.scripted_server import Answer, ScriptedServer
from tests.web.served import MARKUP, PATIENCE, fighting, new_run, until


def first_episode(lab, name="trial", **filters):
    return lab.ask(f"/runs/{name}/episodes", **filters)["episodes"][0]


def test_a_stopped_run_resumes_and_pays_for_no_call_twice(lab):
    go = threading.Event()
    with ScriptedServer(lambda r: go.wait(PATIENCE) and fighting("rat")(r)) as service:
        lab.use(service)
        lab.ask("/runs", new_run(repeats=3, limits={"concurrency": 1}))
        until(lambda: service.requests)
        assert "playing already" in lab.ask("/runs/trial/resume", {}, 409)
        lab.ask("/work/trial/stop", {})
        assert lab.ask("/runs/trial")["status"] == "stopping"
        go.set()
        assert lab.settled("trial")["finished"] < 3
        assert len(service.requests) == 1
        lab.ask("/runs/trial/resume", {})
        end = lab.settled("trial")
    assert (end["status"], end["finished"], end["calls"]) == ("complete", 3, len(service.requests))
    assert [result.hp for result in Run.open("results/trial").results()] == [70] * 3


def test_a_model_needs_an_endpoint_before_a_folder_is_made(lab):
    assert "no model endpoint" in lab.ask("/runs", new_run(), 400)
    assert lab.ask("/runs") == {"runs": []}


def test_a_ready_experiment_keeps_its_conditions(lab):
    studies = {study["name"]: study for study in lab.ask("/studies")["studies"]}
    assert studies.keys() == ready_experiments().keys()
    assert all(study["games"] for study in studies.values())
    with ScriptedServer(fighting("rat")) as service:
        lab.use(service)
        run = lab.run(study="history")
    assert run["finished"] == len(studies["history"]["conditions"]) > 1


def test_a_replay_shows_who_chose_and_what_it_lost(lab):
    with ScriptedServer(fighting("wolf")) as service:
        lab.use(service)
        lab.run(players=["llm:scripted", "optimal"])
    ours, best = (first_episode(lab, player=p)["id"] for p in ("llm:scripted", "optimal"))
    episode = lab.ask(f"/runs/trial/episodes/{ours}")
    assert episode["review"]["values"] == [70, 50, 50]
    assert (episode["line"][0]["name"], episode["line"][0]["by"]) == ("wolf", "player")
    (call,) = lab.ask(f"/runs/trial/episodes/{ours}/turns/1")["calls"]
    assert call["message"] == service.requests[0].prompt
    assert [e["id"] for e in lab.ask(f"/runs/trial/episodes/{ours}/rivals")["episodes"]] == [best]
    for other, turn in ((best, 1), (ours, None)):
        pair = {"run": "trial", "episode": ours, "other_run": "trial", "other": other}
        assert lab.ask("/difference", **pair) == {"turn": turn}


def test_an_answer_full_of_html_stays_text(lab):
    def script(request):
        return Answer(f"{MARKUP}\n{fighting('troll')(request)}", {"reasoning_content": MARKUP})

    with ScriptedServer(script) as service:
        lab.use(service)
        lab.run()
    turn = lab.get(f"/api/runs/trial/episodes/{first_episode(lab)['id']}/turns/1")
    assert turn.headers["content-type"] == "application/json"
    assert turn.headers["x-content-type-options"] == "nosniff"
    assert turn.json()["calls"][0]["reply"]["reasoning"] == MARKUP
    report = lab.get("/api/runs/trial/report")
    assert report.headers["content-security-policy"].startswith("sandbox;")
    assert "&lt;script&gt;window.ran" in report.text
    assert "<script>window.ran" not in report.text


def test_episodes_come_in_pages_and_a_damaged_run_hides_no_other(lab):
    lab.run(players=["heuristic"], repeats=52)
    last = lab.ask("/runs/trial/episodes", page=9)
    assert (last["count"], last["page"], len(last["episodes"])) == (52, 2, 2)
    assert lab.ask("/runs/trial/episodes", outcome="lost")["count"] == 0
    Path("results/damaged").mkdir()
    Path("results/damaged/run.json").write_text("{")
    runs = {run["name"]: run for run in lab.ask("/runs")["runs"]}
    assert "not valid JSON" in runs["damaged"]["problem"]
    assert runs["trial"]["finished"] == 52
