"""Runs `mota` as a user would, and times the whole command."""

import json
import subprocess
import sys
import time
from typing import Any


def mota(*words: object) -> tuple[list[dict[str, Any]], float]:
    """The command's `--json` records, and its wall time from the start of Python to its exit."""
    command = [sys.executable, "-m", "motalab", *map(str, words), "--json"]
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - began
    if done.returncode not in (0, 1):
        raise RuntimeError(f"mota {words[0]} exited with {done.returncode}: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()], seconds


def table(head: list[str], rows: list[list[object]]) -> str:
    """A Markdown table whose first column holds words, and the others numbers."""
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
