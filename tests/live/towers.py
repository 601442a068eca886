"""The tiny tower, copies of it to change, and the real towers where they are at hand."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from motalab.cli.main import main
from motalab.formats.routes.h5route import pack_fields
from PIL import Image

TINY = Path(__file__).parent / "tiny_tower"
UPSTAIRS = "right right right right move:1:1 down down down right right"
"""Fights a slime, takes the key, opens the door, takes the gem, and climbs."""
WIN = f"{UPSTAIRS} up choices:0 right right right"
VARIABLE = "MOTALAB_TOWERS"


class Tiny:
    """The tiny tower in a scratch folder."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.folder = shutil.copytree(TINY, scratch / "tiny")
        self.tileset(64)

    def tileset(self, width):
        (self.folder / "project/tilesets").mkdir(exist_ok=True)
        Image.new("1", (width, 32)).save(self.folder / "project/tilesets/rocks.png")

    def append(self, name, code):
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{code}\n")
        return self

    def route(self, actions, file="route.h5route", **fields):
        route = "".join(f"({action})" for action in actions.split())
        text = pack_fields({"name": "tiny", "hard": "Easy", "seed": 1, "route": route, **fields})
        (path := self.scratch / file).write_text(text, encoding="utf-8")
        return path

    def verify(self, actions, *options, **fields):
        return answer("verify", self.folder, self.route(actions, **fields), *options)[0]


def mota(*words, stdin=None):
    return CliRunner().invoke(main, list(map(str, words)), input=stdin)


def answer(*words):
    """The JSON lines of a command that must not refuse its input."""
    result = mota(*words, "--json")
    assert result.exit_code in (0, 1), result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def solved(*words):
    result = mota("solve", *words, "--json")
    assert result.exit_code == 3, result.output
    return json.loads(result.stdout)


def refusal(*words):
    result = mota(*words)
    assert result.exit_code == 2, result.output
    return result.stderr


def real_tower(repository, commit, folder="."):
    """A checkout at $MOTALAB_TOWERS/OWNER/NAME@COMMIT, with the commit's first seven digits."""
    if VARIABLE not in os.environ:
        pytest.skip(f"real towers are not at hand: {VARIABLE} names no folder")
    path = Path(os.environ[VARIABLE]) / f"{repository}@{commit[:7]}" / folder
    if not path.is_dir():
        pytest.skip(f"the real tower is not at hand: {path}")
    return path
