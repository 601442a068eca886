"""Times didppy, a general exact solver, beside ours, into results/general-solver.md.

python benchmarks/general_solver.py
"""

import json
import time
from importlib.metadata import version
from pathlib import Path

import click
import didppy as dp
from commands import mota, table
from didp_model import build
from machine import describe
from motalab import Game, load_game

ROOT = Path(__file__).resolve().parents[1]
GAMES = ("floors/hand03.txt", "floors/complex.txt", "towers/fate-2017.txt")
SETUPS = [(solver, by_sets) for by_sets in (False, True) for solver in (dp.CAASDy, dp.CABS)]


def fastest(game: Game, optimum: int, limit: float) -> tuple[str, int, float] | None:
    """The set-up that proves the optimum soonest, its states and its seconds."""
    best = None
    for solver, by_sets in SETUPS:
        model, lossless = build(game, set_dominance=by_sets)
        began = time.perf_counter()
        found = solver(model, time_limit=limit, quiet=True).search()
        seconds = time.perf_counter() - began
        if found.is_infeasible or (found.is_optimal and lossless - found.cost != optimum):
            raise RuntimeError(f"{game.name}: the model's optimum is not {optimum}")
        if found.is_optimal and seconds < limit:
            name = f"`{solver.__name__}`{' with set dominance' if by_sets else ''}"
            best, limit = (name, found.expanded, seconds), seconds
    return best


def measure(file: Path, optimum: int, limit: float) -> list[object]:
    """One row of the table."""
    (ours,), _ = mota("bench", file)
    if ours["hp"] != optimum:
        raise RuntimeError(f"{file.stem}: {ours['hp']} HP, not {optimum}")
    row: list[object] = [f"`{file.stem}`", optimum, f"{ours['states']:,}", f"{ours['seconds']:.4f}"]
    if (best := fastest(load_game(file), optimum, limit)) is None:
        return [*row, "no proof", "", f"over {limit:g}", f"over {limit / ours['seconds']:,.1f}"]
    name, states, seconds = best
    return [*row, name, f"{states:,}", f"{seconds:.3f}", f"{seconds / ours['seconds']:,.1f}"]


@click.command(help=__doc__)
@click.option("--time-limit", default=20.0, help="Seconds for each of didppy's searches.")
@click.option("--reference", type=Path, default=ROOT.parent / "shared" / "reference")
def main(time_limit: float, reference: Path) -> None:
    expected = json.loads((reference / "expected.json").read_text(encoding="utf-8"))
    rows = [measure(reference / name, expected[name]["optimum"], time_limit) for name in GAMES]
    head = ["Game", "Optimum", "Our states", "Our s", "Its best set-up", "Its states", "Its s"]
    page = f"""# Beside a general exact solver

Made by `python benchmarks/general_solver.py --time-limit {time_limit:g}` on {describe()}.

didppy {version("didppy")} solves dynamic programs. Its [model](../benchmarks/didp_model.py) gets
merged rooms, our state of untouched nodes, dominance on HP, stats and keys, forced free fights,
and the potions left as a bound. It runs with `CAASDy` and with `CABS`, each with and without
dominance between sets, and the fastest proof is shown. That time is of the search alone. Ours is
the `seconds` of `mota bench`, which also builds the graph and replays the route. Both use one
thread, and each proof gives the known optimum.

{table([*head, "Its time over ours"], rows)}
"""
    (ROOT / "results" / "general-solver.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
