"""Other people's games and routes, which stay outside the repository."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared" / "reference"


def reference(name):
    """The path of a reference file. Without the data a test is skipped, or fails in CI."""
    if not REFERENCE.is_dir():
        reason = "the reference data is not in ../shared/reference"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return REFERENCE / name


def expected():
    """The right answers, by file name."""
    return json.loads(reference("expected.json").read_text(encoding="utf-8"))
