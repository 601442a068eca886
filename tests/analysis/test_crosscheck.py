import shlex
import sys
from collections import Counter
from pathlib import Path

import psutil
import pytest
from motalab.analysis import verify
from motalab.analysis.crosscheck import crosscheck, is_plain, random_floors
from motalab.analysis.shrinking import objects, shrink
from motalab.formats import dump_game, fingerprint, load_game
from motalab.formats.routes import load_route

from tests.analysis.greedy_solver import greedy
from tests.analysis.judged import LIMITS, mota, records
from tests.brute import brute_force
from tests.reference import ROOT

GAME = load_game("first-steps", hp=150)
GREEDY = shlex.join([sys.executable, str(Path(__file__).with_name("greedy_solver.py"))])


def python(program, *words):
    return shlex.join([sys.executable, "-S", "-c", program, *words])


@pytest.mark.parametrize(
    ("command", "fault", "words"),
    [
        (python("print(65)"), None, "the optimum is 65"),
        (python("print('2,3\\n4,3\\n3,2\\n3,1')"), None, "no route scores more"),
        (GREEDY, "suboptimal", "first loss: slime"),
        (python("print(66)"), "misreported", "no route scores more than 65"),
        (python("print(-1)"), "false-no-solution", "can be won"),
        (python("print('No solution!')"), "false-no-solution", "can be won"),
        (python("print('3,2')"), "illegal", "needs a yellow key"),
        (python("print('2,3')"), "unfinished", "without winning"),
        (python("print(65); 1 / 0"), "crash", "exited with code 1: ZeroDivisionError"),
        (python("pass"), "unreadable", "it is empty"),
        (python("while True: print('x' * 99999)"), "flood", "more than 8 MB"),
    ],
    ids=range(11),
)
def test_each_kind_of_answer_is_judged(command, fault, words):
    check = crosscheck(command, GAME, LIMITS)
    assert check.fault == fault and words in check.judgement.reason
    assert check.judgement.optimum == 65


def test_a_hang_is_a_result_and_its_children_are_ended():
    check = crosscheck("sh -c 'sleep 60 & echo $!; wait'", GAME, LIMITS, seconds=1.5)
    assert (check.fault, check.judgement.verdict) == ("hang", "no-answer")
    try:
        child = psutil.Process(int(check.run.output))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass


@pytest.mark.parametrize("command", ["cat", "cat {}"])
def test_the_game_arrives_on_standard_input_or_as_a_file(command):
    assert crosscheck(command, GAME, LIMITS).run.output == dump_game(GAME, "classic")


def test_no_shell_reads_the_command():
    assert crosscheck("echo $HOME; true", GAME, LIMITS).run.output == "$HOME; true\n"


def test_a_command_that_cannot_start_is_bad_input():
    done = mota("crosscheck", "--solver", "no-such-solver", "first-steps")
    assert done.exit_code == 2 and "no-such-solver: it cannot be run" in done.stderr


def test_random_floors_are_seeded_and_cover_every_rule():
    games = list(random_floors(60))
    assert [*map(fingerprint, random_floors(2, seed=5))] == [*map(fingerprint, games[5:7])]
    seen = Counter()
    for game in games:
        seen["stairs"] += bool(game.portals)
        for way in (way for pos in objects(game) for way in game.legend[game.tile_id(pos)].ways):
            seen.update((way.kind, stat) for stat, _ in way.gain or way.cost)
            seen.update(game.monsters[way.monster].specials() if way.monster else ())
    specials = ["first strike", "magic", "solid", "break armour", "counter", "purify", "mimic"]
    wanted = ["stairs", "2 blows", "3 blows", "4 blows", *specials]
    wanted += [(kind, stat) for kind in ("item", "buy") for stat in ("hp", "atk", "def", "mdef")]
    wanted += [(kind, c) for kind in ("item", "door") for c in ("yellow", "blue", "red", "green")]
    assert [rule for rule in wanted if not seen[rule]] == []


def test_shrinking_keeps_the_fault_and_drops_the_rest():
    def fails(game):
        end, _ = greedy(game)
        return end.won and end.hero.hp < brute_force(game)

    game = next(game for game in random_floors(60) if len(objects(game)) == 8 and fails(game))
    small = shrink(game, fails, 60)
    assert fails(small) and len(objects(small)) <= 4


def test_the_command_saves_a_small_bug_report_and_ends_with_a_table(tmp_path):
    done = mota("crosscheck", "--solver", "echo none", "first-steps", "--out", tmp_path)
    assert done.exit_code == 1
    assert done.stdout.split()[-6:] == ["suboptimal", "1", "1", "all", "1", "1"]
    folder = tmp_path / "false-no-solution-plain"
    game = load_game(folder / "floor.txt")
    assert len(objects(game)) < len(objects(GAME))
    assert verify(load_route(game, folder / "best.json"), LIMITS).verdict == "optimal"
    assert (folder / "theirs.txt").read_text() == "none\n"


def test_a_game_that_the_format_cannot_hold_does_not_stop_the_rest(tmp_path):
    games = ("lighthouse", "first-steps", "--random", 2, "--shrink-time", 0, "--out", tmp_path)
    code, lines = records("crosscheck", "--solver", "echo 15", *games)
    assert (code, [line["verdict"] for line in lines[:2]]) == (2, [None, "optimal"])
    assert [line["file"] for line in lines[2:]] == ["random:plain-0", "random:classic-1"]


def test_the_stored_bug_reports_still_show_their_faults():
    sizes = {}
    for floor in (ROOT / "results" / "crosscheck").glob("*/floor.txt"):
        game = load_game(floor)
        judgement = verify(load_route(game, floor.with_name("theirs.txt")), LIMITS)
        assert floor.with_name("verdict.txt").read_text().startswith(judgement.verdict)
        assert judgement.optimum == brute_force(game)
        sizes[judgement.verdict, is_plain(game)] = len(objects(game))
    assert sizes["suboptimal", True] <= 12
