from tests.experiments.helpers import json_lines, mota, played

GAMES = ["pick-your-fights", "thin-blood"]


def test_a_clear_difference_is_called_one():
    run = played(games=GAMES, players=["optimal", "random"], repeats=8)
    lost = sum(not result.won for result in run.results())
    (found,) = json_lines("compare", "random", "optimal")
    assert (found["rates"]["pairs"], found["rates"]["b_higher"]) == (16, lost)
    assert found["rates"]["p"] == 2 / 2**lost
    assert found["rates"]["difference"]["high"] < 0
    assert found["conclusion"] == "optimal wins more often on these games."


def test_repeats_of_the_same_moves_are_no_evidence():
    played(games=["thin-blood"], players=["optimal", "heuristic"], repeats=10)
    printed = mota("compare", "optimal", "heuristic").stdout
    assert "1 pair cannot tell the win rates apart" in printed
    assert "each game is counted once" in printed


def test_two_runs_are_paired_by_the_content_of_their_games():
    played(name="a", games=GAMES, players=["random", "optimal"], repeats=2)
    played(name="b", games=GAMES[:1], players=["random"], repeats=3, seed=1)
    played(name="c", games=GAMES[:1], hp=999)
    (found,) = json_lines("compare", "a:random", "results/b")
    assert (found["rates"]["pairs"], found["unpaired"]) == (2, 3)
    assert "no game in common" in mota("compare", "b", "c", code=2).stderr
    assert "name one of random, optimal" in mota("compare", "a", "b", code=2).stderr
    assert "it has no 'serch'" in mota("compare", "serch", "random", "--in", "a", code=2).stderr


def test_one_name_with_other_settings_is_not_pooled():
    played(name="a")
    played(name="b", games=["first-steps"])
    played(name="c", games=["labyrinth"], settings={"turn_limit": 2})
    played(name="d", hp=999)
    rows = json_lines("report", "a", "b", "c", "d")
    assert [row["condition"] for row in rows] == ["default", "default", "c", "d"]
    assert len({row["game"] for row in rows}) == 4
