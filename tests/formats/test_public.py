"""`mota get`, against a server on loopback that holds the reference copies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from click.testing import CliRunner
from motalab.cli.main import main
from motalab.formats import fingerprint, load_game
from motalab.formats.public import public_games

from tests.reference import expected, reference

PUBLIC = {facts["url"]: (name, facts) for name, facts in expected().items() if "url" in facts}


def path_of(name):
    return urlsplit(public_games([name])[0].url).path


@pytest.fixture
def files():
    served = {}
    for url, (name, _) in PUBLIC.items():
        path, local = urlsplit(url).path, reference(name)
        if local.is_dir():
            parts = local.rglob("*.js")
            served |= {
                path + part.relative_to(local).as_posix(): part.read_bytes() for part in parts
            }
        else:
            served[path] = local.read_bytes().replace(b"\t", b" ")  # the bytes may differ
        if local.suffix == ".mt":
            served[path[:-2] + "in"] = local.with_suffix(".in").read_bytes()
    return served


@pytest.fixture
def get(files, tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(unquote(self.path))
            self.send_response(404 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *args):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        options = ["--mirror", f"http://127.0.0.1:{server.server_port}", "--out", str(tmp_path)]
        yield lambda *names: CliRunner().invoke(main, ["get", *names, *options])
        server.shutdown()


def test_the_list_agrees_with_the_reference():
    listed = CliRunner().invoke(main, ["get", "--json"]).stdout.splitlines()
    games = {game["url"]: game for game in map(json.loads, listed)}
    assert games.keys() == PUBLIC.keys()
    for url, (name, facts) in PUBLIC.items():
        assert games[url]["fingerprint"] == fingerprint(load_game(reference(name))), name
        assert games[url]["unwinnable"] == (facts.get("optimum", 0) is None)
        for score in ("optimum", "best_known", "record"):
            assert games[url][score] == facts.get(score)
    assert "fifty-2017" in CliRunner().invoke(main, ["get"]).stdout


def test_files_routes_and_the_project_arrive(get, tmp_path):
    result = get("published", "t2", "tower24")
    assert (result.exit_code, result.stderr) == (0, "")
    arrived = {path.name for path in tmp_path.iterdir()}
    assert arrived == {g.file for g in public_games(["published"])} | {"t2.mt", "t2.in", "tower24"}
    assert len(load_game(tmp_path / "tower24").floors) == 27


def test_what_is_there_is_kept(get, files, tmp_path):
    get("simple")
    files.clear()
    assert get("simple").exit_code == 0
    (tmp_path / "simple.txt").write_text("my notes")
    result = get("simple")
    assert (result.exit_code, (tmp_path / "simple.txt").read_text()) == (2, "my notes")
    assert "is in the way" in result.stderr


def test_a_wrong_download_is_not_kept(get, files, tmp_path):
    files[path_of("simple")] = files[path_of("complex")]
    files[path_of("t2")[:-2] + "in"] = b"hjkl"
    result = get("simple", "t2")
    assert (result.exit_code, [path.name for path in tmp_path.iterdir()]) == (2, ["t2.mt"])
    assert "a different game" in result.stderr
    assert "does not score 112" in result.stderr


def test_a_server_fault_spares_the_other_games(get, files, tmp_path):
    del files[path_of("simple")]
    result = get("simple", "hand01")
    assert (result.exit_code, [path.name for path in tmp_path.iterdir()]) == (3, ["hand01.txt"])
    assert "the server answered 404" in result.stderr


def test_an_unknown_name_downloads_nothing(get, tmp_path):
    assert (get("simple", "nothing").exit_code, list(tmp_path.iterdir())) == (2, [])
