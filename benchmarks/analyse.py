"""Times `mota analyse` on the recorded games of `complex` and `hand03`, into results/analyse.md.

python benchmarks/analyse.py [REFERENCE]
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from commands import mota, table
from machine import describe

ROOT = Path(__file__).resolve().parents[1]
FLOORS = ("complex", "hand03")
RUNS = 3


def measure(reference: Path, episode: dict[str, Any], route: Path) -> list[object]:
    """One row of the table."""
    route.write_text("".join(f"{a['x']},{a['y']}\n" for a in episode["actions"]), encoding="utf-8")
    game = reference / "floors" / f"{episode['floor']}.txt"
    runs = [mota("analyse", game, route) for _ in range(RUNS)]
    (review,), _ = runs[0]
    if not review["exact"] or review["final_hp"] != episode["final_hp"]:
        raise RuntimeError(f"{episode['id']}: the review is not exact, or ends with another HP")
    losses = sum(bool(step["loss"]) for step in review["steps"])
    seconds = statistics.median(seconds for _, seconds in runs)
    return [f"`{episode['id']}`", len(review["steps"]), losses, f"{seconds:.2f}"]


def main() -> None:
    reference = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared" / "reference"
    episodes = json.loads((reference / "episodes.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        route = Path(folder, "route.txt")
        rows = [measure(reference, each, route) for each in episodes if each["floor"] in FLOORS]
    (ROOT / "results" / "analyse.md").write_text(
        f"""# The time of a game review

Made by `python benchmarks/analyse.py` on {describe()}.

Each time is the median of {RUNS} whole `mota analyse` commands, with the start of Python and of
the JVM. Every value in every review is proven. The games were recorded by King Wai Siu (CC BY 4.0).

{table(["Episode", "Steps", "Steps that lost HP", "Seconds"], rows)}
""",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
