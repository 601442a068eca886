"""How far the built-in players get in the 24-floor tower: `python benchmarks/tower_players.py`."""

import sys
import time
from pathlib import Path

from machine import describe
from motalab.agents import EpisodeSettings, play_episode
from motalab.formats import load_game
from motalab.game import Game

ROOT = Path(__file__).resolve().parent.parent


def row(tower: Game, player: str) -> str:
    """One episode with the default settings. These players use no chance."""
    began = time.process_time()
    episode = play_episode(tower, EpisodeSettings(player=player))
    seconds, hero, floor = time.process_time() - began, episode.hero, episode.highest_floor
    return (
        f"| `{player}` | {episode.outcome} | {floor} ({tower.floors[floor].name}) | {hero.hp:,} "
        f"| {hero.atk:,} | {hero.def_:,} | {len(episode.turns):,} "
        f"| {seconds:.1f} |"
    )


def main() -> None:
    """Write results/tower-players.md."""
    reference = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared" / "reference"
    tower = load_game(reference / "tower24" / "project")
    page = f"""# The built-in players in the 24-floor tower

Command: `python benchmarks/tower_players.py`

Machine: {describe()}

One episode each, with the default settings. Both players repeat exactly, and neither uses the
solver. Floors count the tower's {len(tower.floors)} maps from 0; the last is the basement, which
holds the final boss. In King Wai Siu's thesis the heuristic reached floor 8, and the best model
floor 18.

| Player | Outcome | Highest floor | HP | ATK | DEF | Turns | CPU seconds |
|---|---|---|---:|---:|---:|---:|---:|
{row(tower, "heuristic")}
{row(tower, "search")}
"""
    (ROOT / "results" / "tower-players.md").write_text(page, encoding="utf-8")
    print(page)


if __name__ == "__main__":
    main()
