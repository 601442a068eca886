"""The maps as text, in the terminal and as SVG, with `mota show` and `mota convert`."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from motalab.cli.main import main
from motalab.formats import dump_game, fingerprint, load_game, own_floors
from motalab.formats.routes import parse_route
from motalab.formats.text_map import text_legend, text_map
from motalab.game import Hero, Pos, State
from motalab.report.map_svg import floor_svg, game_svg, tile_art, tile_svg

from tests.reference import ROOT, reference

LESSON = State.start(load_game("first-steps"))
TYPED = "2,3\n4,3\n3,2\n3,1\n"


@pytest.fixture
def mota(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, stdin=None: CliRunner().invoke(main, words, input=stdin)


def test_the_text_map_follows_play():
    state = LESSON.play(LESSON.find(Pos(0, 2, 3)))
    lines = text_map(state).splitlines()
    assert (lines[0], lines[4]) == ("y\\x 0 1 2 3 4 5 6", "  3 # a @ . s y #")
    assert "v = bat: 30 HP, 25 ATK, 0 DEF" in text_legend(LESSON)
    assert "bat" not in text_legend(state)


def test_the_legend_says_how_a_price_rises():
    picture = "".join(
        ElementTree.fromstring(game_svg(State.start(load_game("market-day")))).itertext()
    )
    assert "for 20 gold; 10 more after each purchase" in picture
    assert "purchase" not in game_svg(LESSON)


def test_every_open_cell_of_an_svg_gives_its_position():
    cells = ElementTree.fromstring(floor_svg(LESSON, 0)).findall(".//*[@data-x]")
    found = [Pos(*(int(cell.get(f"data-{n}")) for n in Pos._fields)) for cell in cells]
    assert found == [pos for pos, tile in LESSON.game.cells() if tile != "wall"]


def test_maps_share_one_set_of_sprites():
    sprites = {f"#{part.get('id')}" for part in ElementTree.fromstring(tile_art()).iter()}
    ours = [name for name in own_floors() if "/" not in name]
    for source in (*ours, reference("contest/test5.mt"), reference("tower24/project")):
        picture = ElementTree.fromstring(game_svg(State.start(load_game(source))))
        assert {use.get("href") for use in picture.findall(".//{*}use")} <= sprites
    assert " id=" not in floor_svg(LESSON, 0)


def test_a_route_is_numbered_and_marked_by_signs():
    route = parse_route(LESSON, TYPED).route
    picture = floor_svg(LESSON, 0, route, marks={1: "costly", 3: "losing"}, compact=True)
    badges = ElementTree.fromstring(picture).iterfind(".//g[rect][text]")
    assert [badge.find("text").text for badge in badges] == ["1 !", "2", "3 ✕", *"4567"]
    assert ">13 !<" in floor_svg(LESSON, 0, route, marks={13: "costly"}, first=13)


def test_a_tile_can_be_drawn_alone():
    uses = ElementTree.fromstring(tile_svg(LESSON, "K")).findall("use")
    assert [use.get("href") for use in uses] == ["#mota-blob", "#mota-crown"]
    assert ElementTree.fromstring(tile_svg(LESSON, "wall"))[0].get("class") == "mota-wall"


def test_names_stay_text(mota):
    name = r"<script>[red]&\u001b[2J"
    text = (ROOT / "floors" / "first-steps.toml").read_text(encoding="utf-8")
    Path("x.toml").write_text(text.replace("bat", name).replace('"potion"', f'"{name}"'))
    shown = mota("show", "x.toml").stdout
    assert "<script>[red]& [2J: +30 HP" in shown
    assert "\x1b" not in shown
    picture = ElementTree.fromstring(mota("show", "x.toml", "--svg", "-").stdout)
    assert picture.find(".//{*}script") is None
    assert "<script>[red]& [2J" in picture.itertext()


def test_show_draws_the_map_the_table_and_the_route(mota):
    result = mota("show", "first-steps", "-", stdin=TYPED)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert ["3", "▒▒a", "v", ".", "s", "y", "▒▒", "3", "▒▒2", "1", "•", "3", "4", "▒▒"] in rows
    assert ["K", "slime", "king", "1", "50", "20", "5", "0", "fatal:", "135", "boss"] in rows
    assert result.stdout.endswith("The route has 7 steps, and wins with 15 HP.\n")


def test_the_heros_level_is_a_number():
    game = replace(LESSON.game, hero=Hero(5, 2, level=1, bombs=1))
    assert "5 HP, 2 ATK, 0 DEF, level 1, a bomb" in game_svg(State.start(game))


def test_show_after_some_steps(mota):
    result = mota("show", "first-steps", "-", "--after", "2", "--json", stdin=TYPED)
    assert json.loads(result.stdout)["hero"]["atk"] == 15


def test_show_draws_an_illegal_route_as_far_as_it_goes(mota):
    result = mota("show", "first-steps", "-", stdin="2,3\n3,2\n")
    assert (result.exit_code, "Steps on floor 0" in result.stdout) == (1, True)
    assert "step 2 is illegal" in result.stderr


def test_show_lists_our_games_and_prints_warnings(mota):
    assert "market-day" in mota("show").stdout.split()
    assert (
        "the sword at (0,0,8) is worth 0" in mota("show", str(reference("towers/fate.txt"))).stderr
    )


@pytest.mark.parametrize(
    "line",
    [
        "show first-steps --floor 1",
        "show first-steps --after 1",
        "show first-steps --svg no/folder.svg",
        "convert first-steps out.xyz",
        "convert the-blessing out.txt",
    ],
)
def test_bad_requests_exit_2_and_write_nothing(mota, line):
    assert (mota(*line.split()).exit_code, list(Path().iterdir())) == (2, [])


def test_convert_there_and_back(mota):
    assert mota("convert", "three-storeys", "a.txt").exit_code == 0
    assert mota("convert", "a.txt", "b.toml").exit_code == 0
    assert fingerprint(load_game("b.toml")) == fingerprint(load_game("three-storeys"))
    assert mota("convert", "b.toml", "old.txt", "--to", "classic-2017").exit_code == 0
    assert "199" in Path("old.txt").read_text().split()
    assert mota("convert", "a.txt").stdout == dump_game(load_game("a.txt"), "toml")


def test_a_file_is_replaced_only_by_force(mota):
    Path("a.toml").write_text("mine")
    assert (mota("convert", "one-key", "a.toml").exit_code, Path("a.toml").read_text()) == (
        2,
        "mine",
    )
    assert mota("convert", "one-key", "a.toml", "--force", "--hp", "5").exit_code == 0
    assert load_game("a.toml").hero.hp == 5
