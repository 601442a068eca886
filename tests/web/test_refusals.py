"""What the server will not do."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from motalab.formats.text import MAX_BYTES
from motalab.game import BadInputError
from motalab.web import Access

from tests.scripted_server import KEY, Failure, ScriptedServer
from tests.web.served import FORK, fighting, new_run, serving

TOKEN = "a-token-of-enough-letters"
TYPED = "sk-typed-9876543210"


def stored_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_only_loopback_names_are_answered(lab):
    for host in ("localhost", "LOCALHOST:8400", "127.0.0.1:1", "[::1]:8400"):
        assert lab.get("/", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.example", "192.0.2.1", "["):
        for address in ("/", "/static/app.js", "/api/games"):
            answer = lab.get(address, headers={"Host": host})
            assert (answer.status_code, "Host" in answer.json()["error"]) == (403, True)


def test_a_foreign_origin_is_refused_before_anything_happens(lab):
    own, run = str(lab.base_url), new_run(players=["heuristic"])
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", f"{own}.other.example"):
        assert lab.post("/api/runs", json=run, headers={"Origin": origin}).status_code == 403
    assert not Path("results").exists()
    assert lab.post("/api/runs", json=run, headers={"Origin": own}).status_code == 200


def test_another_site_may_link_to_the_page_but_not_embed_it(lab):
    def fetched_as(kind):
        return lab.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": kind})

    assert [fetched_as(k).status_code for k in ("document", "iframe", "image")] == [200, 403, 403]


def test_any_address_but_loopback_needs_a_token():
    assert [Access.on(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    others = [Access.on(host) for host in ("0.0.0.0", "::", "192.0.2.1", "lab.example")]
    others.append(Access.on("127.0.0.1", names=["proxy.example"]))
    assert len({access.token for access in others if not access.admits("")}) == 5
    with pytest.raises(BadInputError, match="needs a token"):
        Access(hosts=frozenset({"lab.example"}))
    with pytest.raises(BadInputError, match="16 or more"):
        Access.on("0.0.0.0", "short")


def test_the_token_opens_the_lab_and_leaves_the_address():
    with serving(access=Access.on("0.0.0.0", TOKEN, ["lab.example"])) as lab:
        for address in ("/", "/static/app.js", "/api/games", "/?token=wrong", "/?token=%C3%A9"):
            assert lab.get(address).status_code == 401
        for host, status in (("lab.example", 200), ("192.0.2.1:80", 200), ("other.example", 403)):
            headers = {"Authorization": f"Bearer {TOKEN}", "Host": host}
            assert lab.get("/api/games", headers=headers).status_code == status
        opened = lab.get("/", params={"token": TOKEN})
        assert opened.headers["location"] == "/"
        assert "HttpOnly" in opened.headers["set-cookie"]
        assert lab.ask("/games")["shelves"]


def test_a_typed_key_stays_in_memory(lab, caplog, capfd):
    replies = [Failure(401, {"error": {"message": f"Incorrect API key: {KEY}"}})]
    with ScriptedServer(lambda r: replies.pop() if replies else fighting("rat")(r)) as service:
        lab.use(service)
        shown = [lab.run()]
        assert shown[0]["status"] == "idle"
        lab.ask("/runs/trial/resume", {})
        shown += [
            lab.settled("trial"),
            lab.ask("/endpoint"),
            lab.get("/api/runs/trial/report").text,
        ]
    assert shown[1]["status"] == "complete"
    assert service.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    shown.append(lab.ask("/endpoint", {"key": KEY}, 422, "PUT"))
    assert KEY not in f"{shown} {stored_files()} {caplog.text} {capfd.readouterr()}"
    with serving() as restarted:
        assert restarted.ask("/endpoint") == {"typed": False, "url": None, "has_key": False}


@pytest.mark.parametrize("key", ["", TYPED])
def test_the_environments_key_never_goes_to_a_typed_address(lab, monkeypatch, key):
    with ScriptedServer(fighting("rat")) as usual, ScriptedServer(fighting("rat")) as typed:
        for name, value in usual.environment.items():
            monkeypatch.setenv(name, value)
        lab.ask("/endpoint", {"url": typed.url, "key": key}, method="PUT")
        assert lab.run("typed")["status"] == "complete"
        assert not usual.requests
        assert KEY not in str(typed.requests)
        assert key in typed.requests[0].headers.get("authorization", "")
        assert lab.ask("/endpoint", method="DELETE")["url"] == usual.url
        lab.run("usual")
    assert usual.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_a_typed_key_does_not_follow_a_new_address(lab):
    with ScriptedServer(["unused"]) as first, ScriptedServer(["unused"]) as second:
        lab.use(first)
        assert not lab.ask("/endpoint", {"url": second.url}, method="PUT")["has_key"]


def test_no_player_class_is_loaded(lab, monkeypatch, tmp_path):
    Path("own_player.py").write_text("class Own: pass")
    monkeypatch.syspath_prepend(tmp_path)
    for player in ("own_player:Own", "own_player.py:Own", "human"):
        assert "mota run" in lab.ask("/runs", new_run(players=[player]), 403)
    lab.run(players=["heuristic"])
    manifest = Path("results/trial/run.json")
    fields = json.loads(manifest.read_text())
    fields["configurations"][0]["settings"]["player"] = "own_player:Own"
    manifest.write_text(json.dumps(fields))
    assert "mota run" in lab.ask("/runs/trial/resume", {}, 403)
    assert "own_player" not in sys.modules


def test_no_setting_names_a_file_or_a_command(lab):
    for field in ("settings", "positions", "starts", "best_known", "scheduler", "command"):
        assert field in lab.ask("/runs", new_run(**{field: "private.toml"}), 422)
    Path("private.toml").write_text('players = ["random"]')
    lab.ask("/runs", new_run(players=["random"], study="private.toml"), 404)
    assert "time_limit" in lab.ask("/runs", new_run(limits={"time_limit": 1e9}), 422)


def test_no_game_is_read_outside_the_folders(lab, tmp_path):
    private = tmp_path / "private.toml"
    private.write_text(FORK)
    Path("games/link.toml").symlink_to(private)
    assert lab.ask("/games")["shelves"][0]["games"] == [
        {"id": "games/fork.toml", "name": "fork.toml"}
    ]
    climbing = (f"{shelf}/../private.toml" for shelf in ("games", "floors", "runs", "uploads"))
    for game in (str(private), private.name, f"games/{private}", "games/link.toml", *climbing):
        lab.ask("/board/view", {"game": game}, 404)
        lab.ask("/editor/draft", status=404, game=game)
        lab.ask("/runs", new_run(players=["random"], games=[game]), 404)
    assert lab.get("/static/%2e%2e/app.py").status_code == 404


def test_no_run_is_read_or_made_outside_the_result_folder(lab, tmp_path):
    lab.run(players=["heuristic"])
    shutil.copytree("results/trial", "private")
    Path("results/link").symlink_to(tmp_path / "private")
    shutil.copytree("results/trial", "results/inner", ignore=shutil.ignore_patterns("episodes"))
    Path("results/inner/episodes").symlink_to(tmp_path / "private" / "episodes")
    assert [run["name"] for run in lab.ask("/runs")["runs"]] == ["trial"]
    before = stored_files()
    for name in ("link", "inner"):
        lab.ask(f"/runs/{name}/episodes/fork.heuristic.1", status=403)
    for name in ("..%2Fprivate", "%2e%2e", "trial:..", "trial/episodes/..%2Frun"):
        lab.ask(f"/runs/{name}", status=404)
    for name in ("../escaped", str(tmp_path / "escaped"), "..", ".hidden", "", "a\0b", "x" * 300):
        answer = lab.post("/api/runs", json=new_run(name, players=["random"]))
        assert answer.status_code in (400, 409), name
    assert stored_files() == before


def test_stored_results_are_never_overwritten(lab):
    lab.run(players=["heuristic"])
    before = stored_files()
    for player in ("heuristic", "random"):
        assert "new name" in lab.ask("/runs", new_run(players=[player]), 409)
    lab.ask("/runs/trial/resume", {})
    lab.settled("trial")
    assert stored_files() == before


def test_what_is_sent_has_a_size_limit(lab):
    block = b" " * 2**20
    for body in (block * (MAX_BYTES >> 20) + b" ", iter([block] * ((MAX_BYTES >> 20) + 1))):
        answer = lab.post("/api/games?name=big.txt", content=body)
        assert (answer.status_code, "limit of 8 MB" in answer.text) == (413, True)
    lab.ask("/board/verify", {"game": "games/fork.toml", "text": " " * MAX_BYTES}, 413)
    lab.ask("/board/view", {"game": "games/fork.toml", "moves": ["0.1.1"] * 20_001}, 422)


def test_malformed_requests_get_a_reason(lab):
    json_type = {"Content-Type": "application/json"}
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000, rb'{"game": "\ud800"}'):
        answer = lab.post("/api/board/view", content=body, headers=json_type)
        assert 400 <= answer.status_code < 500
        assert answer.json()["error"]
    for body in (b"", b"\x89PNG\x00\xff", FORK.replace("@", ".")):
        answer = lab.post("/api/games?name=mine.toml", content=body)
        assert (answer.status_code, "mine.toml" in answer.json()["error"]) == (400, True)
