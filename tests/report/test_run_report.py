import csv
import io
import re
from html.parser import HTMLParser

import pytest
from motalab.experiments import gather
from motalab.report import exports
from motalab.report.episode_cards import cards
from motalab.report.run_page import html_report

from tests.experiments.helpers import MODEL, played
from tests.scripted_server import Answer, Failure, ScriptedServer, first_action

MARKUP = "=1+1 <script>alert(1)</script> | $x^$ \x1b[31m"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def table(evidence, title):
    (found,) = (table for table in exports.tables(evidence) if table.title == title)
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


@pytest.fixture(scope="module")
def modelled(tmp_path_factory):
    """Three episodes of a model that writes markup and plans badly. The last ends in an error."""

    def script(request):
        turn = re.match(r"Turn \d+", request.observation)[0]
        starts.append(turn)
        if starts.count(starts[0]) > 2:
            return Failure(400, {"error": {"message": MARKUP}})
        thought = {"reasoning_content": f"Thinking at {turn}: {MARKUP}"}
        return Answer(f"NEXT: fight (0,0)\n{first_action(request)}", thought)

    starts = []
    conditions = {MARKUP[:-6]: {"mode": "commit-3"}}
    fields = {"games": ["pick-your-fights"], "repeats": 3, "limits": {"concurrency": 1}}
    with ScriptedServer(script) as server:
        root = tmp_path_factory.mktemp("modelled")
        return gather([played(root, server, **MODEL, **fields, conditions=conditions)])


@pytest.fixture(scope="module")
def baselines(tmp_path_factory):
    fields = {"games": ["pick-your-fights", "three-storeys"], "players": ["random", "optimal"]}
    return gather([played(tmp_path_factory.mktemp("baselines"), **fields, repeats=15)])


def test_the_page_stands_alone_and_shows_the_reasoning_at_each_slip_as_text(modelled):
    page = Page(html_report(modelled))
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert all(link.startswith("#") for link in page.links)
    slips = modelled.results[0].slips
    assert slips
    for slip in slips:
        assert f"Thinking at Turn {slip.turn}: {MARKUP}" in page.text
        assert slip.better in page.text


def test_text_stays_text_in_csv_markdown_and_latex(modelled):
    *_, row = csv.DictReader(io.StringIO(exports.csv_text(exports.episode_rows(modelled))))
    assert row["condition"].startswith("'=1+1")
    assert "<script>" in row["reason"]
    markdown = exports.markdown_report(modelled)
    assert not re.search(r"(?<!\\)[<$]|\x1b", markdown)
    assert r"\| \$x" in markdown
    latex = exports.latex_report(modelled)
    assert r"=1+1 $<$script$>$alert(1)$<$/script$>$ $|$ \$x\textasciicircum{}\$" in latex
    assert r"95\% interval" in latex


def test_errors_stand_apart_from_losses(modelled):
    (row,) = table(modelled, "Players")
    assert (row["Wins"][-2:], row["Errors"]) == ("/2", "1")
    assert "alert(1)" in table(modelled, "Errors")[0]["Reason"]


def test_plans_are_shown_with_where_they_break(modelled):
    (row,) = table(modelled, "Where plans break")
    assert (row["Clean"], row["Breaks at step"]) == ("0%", "1")
    (row,) = table(modelled, "Calls against wins")
    assert (row["Mode"], row["Calls / episode"]) == ("commit-3", str(modelled.results[0].calls))


def test_the_commonest_losing_decision_comes_first(baselines):
    losing = [(r.game, r.losing_slip.move) for r in baselines.results if r.losing_slip]
    most = max(map(losing.count, losing))
    row = table(baselines, "Where games were lost")[0]
    assert losing.count((row["Game"], row["Move"])) == most > 1
    assert row["Lost here"].startswith(f"{most}/")


def test_a_tower_has_its_highest_floors_and_final_stats(baselines):
    random, optimal = table(baselines, "Towers")
    assert sum(map(int, re.findall(r"×(\d+)", random["Highest floor"]))) == 15
    assert optimal["HP"] == str(baselines.games["three-storeys"].optimum)
    assert "Gap to best known" not in optimal


def test_a_large_run_draws_a_stated_selection_from_every_game_and_player(baselines):
    drawn = cards(baselines, 6)
    assert len(drawn) == 6
    assert len({(card.result.game, card.player) for card in drawn}) == 4
    assert [card.twins for card in drawn if card.player == "optimal"] == [14, 14]
    assert "Of 60 episodes to draw, 6 are shown" in html_report(baselines, 6)


def test_a_curve_falls_from_the_optimum_to_the_score(baselines):
    for card in cards(baselines, 8):
        assert card.curve.at(0) == baselines.games[card.result.game].optimum
        assert card.curve.at(card.curve.turns) == (card.result.hp if card.result.won else 0)
