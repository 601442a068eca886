"""Solves real towers and improves their greedy routes, into results/tower-solving.md.

    MOTALAB_TOWERS=FOLDER python benchmarks/tower_solving.py REFERENCE [PART...]

A PART is `improve`, `solve`, `classic` or `whole`, or one row as `improve:mono2`; by default all,
which take up to an hour. Rows that are not run keep their figures from the `.json` beside the page.
REFERENCE and FOLDER are as for `towers.py`.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from threading import Event

import machine
import psutil
from browser_replay import replay_in_browser
from commands import table
from motalab import Limits, TowerSolution, open_tower, solve_tower
from motalab.formats.routes.h5route import pack_fields, unpack
from motalab.live.recordings import load_recording, parse_recording
from motalab.live.tower import LiveTower
from playwright.sync_api import Error as BrowserError

PAGE = Path(__file__).resolve().parents[1] / "results" / "tower-solving.md"
FIGURES = PAGE.with_suffix(".json")
IN_BROWSER = ("mono2", "xinxin2", "fifty-floor")
CLASSIC, FIRST_BOSS = "fifty-floor", ("MT10", "骷髅队长")
Row = list[object]


def search(
    tower: LiveTower,
    seconds: float,
    improve: Path | None = None,
    is_enough: Callable[[TowerSolution], bool] = lambda _: False,
) -> tuple[TowerSolution, Row]:
    """The result, with its seconds by the clock and of the processor."""
    enough = Event()

    def watch(found: TowerSolution) -> None:
        if found.played and is_enough(found):
            enough.set()

    before = _processor_seconds()
    found = solve_tower(tower, Limits(seconds), improve=improve, on_progress=watch, cancel=enough)
    return found, [round(found.seconds), round(_processor_seconds() - before)]


def _processor_seconds() -> float:
    return sum(psutil.Process().cpu_times()[:4])


def in_browser(tower: LiveTower, found: TowerSolution) -> str:
    """Whether the unmodified game plays the replay to the same hero and bag."""
    assert found.replay
    assert found.played
    route, end = parse_recording(found.replay, "the route"), found.played.end
    try:
        seen = replay_in_browser(tower.files, route)
    except BrowserError as error:
        print(error, file=sys.stderr)
        return "its page does not load"
    hero, bag = end.hero.model_dump(by_alias=True), {item.id: item.count for item in end.bag}
    if seen["hero"].items() <= hero.items() and seen["bag"] == bag and not seen["left"]:
        return "same"
    print(seen, hero, bag, file=sys.stderr)
    return "**differs**"


def improve_row(name: str, path: Path, greedy: Path) -> Row:
    """The greedy route before and after a minute."""
    found, seconds = search(tower := open_tower(path), 60, greedy)
    assert found.given
    assert found.played
    browser = in_browser(tower, found) if name in IN_BROWSER else ""
    hps = f"{found.given.end.hero.hp:,}", f"{found.hp:,}"
    return [*hps, f"{found.given.actions:,}", f"{found.played.actions:,}", *seconds, browser]


def solve_row(name: str, path: Path, greedy: Path) -> Row:
    """Until it passes the greedy route, or for a minute if that route wins."""
    old = (tower := open_tower(path)).play(load_recording(greedy), journal=True)

    def new_floors(found: TowerSolution) -> list[str]:
        return [it for it in (found.played.floors if found.played else ()) if it not in old.floors]

    if old.end.won:
        found, seconds = search(tower, 60)
    else:
        found, seconds = search(tower, 300, None, lambda it: bool(it.hp or new_floors(it)))
    browser = in_browser(tower, found) if name in IN_BROWSER and found.played else ""
    return [_outcome(found), ", ".join(new_floors(found)), *seconds, browser]


def _outcome(found: TowerSolution) -> str:
    if found.played is None:
        return "no route"
    if ending := found.played.end.ending:
        return f"wins with {found.hp:,} HP ({ending.reason})"
    return f"reaches {found.played.floors[-1]}"


def classic_row(path: Path, greedy: Path, *, whole: bool, declines: bool) -> Row:
    """To the first boss or the `whole` game, from the start or after it `declines` to be healed."""

    def is_enough(found: TowerSolution) -> bool:
        assert found.played
        fights = [(it.hero.floor, it.name) for it in found.played.journal if it.kind == "fight"]
        return found.played.end.won or (not whole and FIRST_BOSS in fights)

    fields, actions = unpack(greedy.read_text(encoding="utf-8"), str(greedy))
    opening = "".join(f"({it})" for it in actions[: actions.index("choices:1") + 1])
    with tempfile.TemporaryDirectory() as folder:
        (start := Path(folder, "no.h5route")).write_text(pack_fields({**fields, "route": opening}))
        tower = open_tower(path, start=start if declines else None)
    found, spent = search(tower, 1800 if whole else 120, None, is_enough)
    met = "yes" if found.played and is_enough(found) else "**no**"
    return [met, _outcome(found), *spent, in_browser(tower, found)]


def jobs(root: Path, reference: Path) -> Iterator[tuple[str, Callable[[], Row]]]:
    """Each row's key, and what measures it."""
    routes = json.loads((reference / "expected.json").read_text(encoding="utf-8"))
    towers = {
        name: (
            root / f"{it['repo']}@{it['commit'][:7]}" / it["folder"],
            reference / f"{name}.h5route",
        )
        for name, it in routes.items()
        if not name.endswith(("-published", "-improved"))
    }
    for part, measure in (("improve", improve_row), ("solve", solve_row)):
        for name, files in towers.items():
            yield f"{part}:{name}", partial(measure, name, *files)
    classic = partial(classic_row, *towers[CLASSIC])
    yield (
        "classic:the boss of floor 10, mode declined",
        partial(classic, whole=False, declines=True),
    )
    yield "classic:a win", partial(classic, whole=True, declines=False)
    yield "whole:a win, mode declined", partial(classic, whole=True, declines=True)


def write_page(figures: dict[str, Row]) -> None:
    def rows(*parts: str) -> list[Row]:
        keys = [key.split(":") for key in figures]
        return [[name, *figures[f"{part}:{name}"]] for part, name in keys if part in parts]

    times = ["Seconds", "Processor seconds"]
    improved = ["Tower", "HP before", "HP after", "Actions before", "Actions after", *times]
    PAGE.write_text(
        f"""# Solving real towers

`benchmarks/tower_solving.py` on {machine.describe()}.

Each row is one run, and runs vary. Limits go by the clock. Two rows ran at a time, so a row's
processor seconds, which include the sandboxes, say how much work it got. A new game of the tower's
own engine has played every route. *Same* means that the unmodified game in Chromium plays it to the
same floor, cell, HP, ATK, DEF, MDEF, gold and bag; a blank was not tried.

## Improving a greedy route

`solve --improve` for up to 60 s. Only the route of `white-island` wins; the others end at the same
point of the game as before.

{table([*improved, "In Chromium"], rows("improve"))}

## From the start

`solve` for up to 300 s, stopped at a win or at a floor that the greedy route does not reach.
`white-island` gets 60 s. The search takes whatever help a tower offers in play.

{table(["Tower", "Result", "New floors", *times, "In Chromium"], rows("solve"))}

## The classic 50 floors

`{CLASSIC}` offers a mode in which fights heal, and from the start the search takes it. Two runs
begin after it is declined. The run to the boss has 120 s, and those for a win 1,800 s.

{table(["Aim", "Met", "Result", *times, "In Chromium"], rows("classic", "whole"))}
""",
        encoding="utf-8",
    )


def main() -> None:
    if "MOTALAB_TOWERS" not in os.environ or len(sys.argv) < 2:
        sys.exit(f"skipped: it needs MOTALAB_TOWERS and the reference routes\n\n{__doc__}")
    every = dict(jobs(Path(os.environ["MOTALAB_TOWERS"]), Path(sys.argv[1])))
    for key, measure in every.items():
        if sys.argv[2:] and not {key, key.partition(":")[0]} & set(sys.argv[2:]):
            continue
        row = measure()
        print(time.strftime("%X"), key, row, file=sys.stderr, flush=True)
        known = json.loads(FIGURES.read_text(encoding="utf-8")) if FIGURES.exists() else {}
        figures = {it: row if it == key else known[it] for it in every if it == key or it in known}
        FIGURES.write_text(json.dumps(figures, ensure_ascii=False) + "\n", encoding="utf-8")
        write_page(figures)


if __name__ == "__main__":
    main()
