"""Random episodes, played, reviewed and reported: `python benchmarks/episodes.py [REFERENCE]`."""

import math
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click
import psutil
from machine import describe
from motalab.experiments import Run

ROOT = Path(__file__).resolve().parent.parent
TARGET_SECONDS = 60


@dataclass(frozen=True)
class Measure:
    """One `mota run`, from the start of Python to the written report."""

    episodes: int
    turns: int
    seconds: float
    cpu_seconds: float
    memory: int
    page: int

    def row(self) -> str:
        each = 1000 * self.seconds / self.episodes
        return (
            f"| {self.episodes:,} | {self.turns:,} | {self.seconds:.1f} | {self.cpu_seconds:.1f} "
            f"| {each:.1f} | {self.memory / 1e6:,.0f} | {self.page / 1e6:.1f} |"
        )


def measure(floors: list[Path], episodes: int) -> Measure:
    """Play at least `episodes` episodes, the same number on each floor."""
    repeats = math.ceil(episodes / len(floors))
    with tempfile.TemporaryDirectory() as root:
        command = [sys.executable, "-m", "motalab", "run", *map(str, floors), "-p", "random"]
        command += ["--repeats", str(repeats), "--results", root, "--name", "random"]
        began, cpu, memory = time.perf_counter(), _children_cpu(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.1)
        seconds, cpu = time.perf_counter() - began, _children_cpu() - cpu
        if process.returncode:
            raise click.ClickException(f"`mota run` exited with {process.returncode}")
        run = Run.open(Path(root, "random"))
        results = run.results()
        if any(result.reviewed < (result.turns or 0) for result in results):
            raise click.ClickException("some turns were left without an exact value")
        turns = sum(result.turns or 0 for result in results)
        page = (run.folder / "report.html").stat().st_size
    return Measure(len(results), turns, seconds, cpu, memory, page)


def _children_cpu() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


@click.command()
@click.argument(
    "reference",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=ROOT.parent / "shared" / "reference",
)
def main(reference: Path) -> None:
    """Write results/episodes.md."""
    floors = [p for p in sorted((reference / "floors").glob("*.txt")) if p.stem != "complex"]
    small, large = measure(floors, 1000), measure(floors, 10_000)
    verdict = "met" if small.seconds < TARGET_SECONDS else "not met"
    page = f"""# Cost of a run

Command: `python benchmarks/episodes.py`

Machine: {describe()}

`mota run --player random` on the {len(floors)} single reference floors other than `complex`.
The time runs from the start of Python to the written report. It covers solving each floor,
playing and logging each episode, and finding the exact value after every turn.

| Episodes | Turns | Seconds | CPU seconds | ms an episode | Peak memory, MB | Page, MB |
|---:|---:|---:|---:|---:|---:|---:|
{small.row()}
{large.row()}

The target of {TARGET_SECONDS} s for 1,000 episodes is {verdict}.
{large.episodes / small.episodes:.1f} times the episodes take \
{large.seconds / small.seconds:.1f} times as long.
"""
    (ROOT / "results").mkdir(exist_ok=True)
    (ROOT / "results" / "episodes.md").write_text(page, encoding="utf-8")
    click.echo(page)


if __name__ == "__main__":
    main()
