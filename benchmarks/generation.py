"""How fast tight floors are made, and how tight they are: `python benchmarks/generation.py`."""

import resource
import tempfile
from pathlib import Path
from statistics import median

import click
from commands import mota, table
from machine import describe
from motalab.agents import EpisodeSettings, play_episode
from motalab.formats import load_game

ROOT = Path(__file__).resolve().parent.parent
COUNT, SEED = 100, 7
PLAYS = {"random": 20, "heuristic": 1}
"""On each floor. Their seeds are not those of the plays that the generator itself makes."""


def verdict(met: bool) -> str:
    return "met" if met else "not met"


def main() -> None:
    """Write results/generation.md."""
    with tempfile.TemporaryDirectory() as out:
        made, seconds = mota("generate", "--count", COUNT, "--seed", SEED, "--out", out)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        games = [load_game(floor["file"]) for floor in made]
    wins = {
        player: sum(
            play_episode(game, EpisodeSettings(player=player), seed=seed).won
            for game in games
            for seed in range(plays)
        )
        for player, plays in PLAYS.items()
    }
    rate = {player: wins[player] / (plays * len(games)) for player, plays in PLAYS.items()}
    rows: list[list[object]] = [
        ["Seconds", f"{seconds:.1f}", "under 120", verdict(seconds < 120)],
        ["CPU seconds", f"{used.ru_utime + used.ru_stime:.1f}", "", ""],
    ]
    for player, target, met in (
        ("random", "under 1%", rate["random"] < 0.01),
        ("heuristic", "at most 10%", rate["heuristic"] <= 0.1),
    ):
        share = f"{wins[player]}/{PLAYS[player] * len(games):,} ({rate[player]:.2%})"
        rows.append([f"Wins of `{player}`", share, target, verdict(met)])
    optima, starts = ([floor[key] for floor in made] for key in ("optimum", "start_hp"))
    page = f"""# Generating tight floors

Command: `python benchmarks/generation.py`

Machine: {describe()}

`mota generate --count {COUNT} --seed {SEED}` makes {len(made)} tight floors of 11 × 11, each with
a proven optimum. The time runs from the start of Python to the last file.

{table(["Measure", "Result", "Target", "Verdict"], rows)}

The optima run from {min(optima)} to {max(optima)} HP, with a median of {median(optima):g}.
The median starting HP is {median(starts):g}.

The generator drops each draft that the heuristic wins, so that rate holds by construction. It also
drops a draft if any of 500 random plays wins it; the random plays above are new ones.
"""
    (ROOT / "results" / "generation.md").write_text(page, encoding="utf-8")
    click.echo(page)


if __name__ == "__main__":
    main()
