"""The towers that tests play, and copies of the lighthouse to change."""

import json
import shutil
from functools import cache

from motalab.formats import load_game

from tests.reference import ROOT, reference

LIGHTHOUSE = ROOT / "floors" / "lighthouse"


@cache
def tower24():
    return load_game(reference("tower24/project"))


@cache
def lighthouse():
    return load_game(LIGHTHOUSE)


class Copy:
    """The lighthouse in a scratch folder."""

    def __init__(self, folder):
        self.folder = shutil.copytree(LIGHTHOUSE, folder / "copy")

    def edit(self, name, change):
        """Call `change` on the data of one file, and save it."""
        path = self.folder / name
        head, _, body = path.read_text(encoding="utf-8").partition("=")
        change(data := json.loads(body))
        path.write_text(f"{head}=\n{json.dumps(data)}", encoding="utf-8")
        return self

    def keeper(self, *commands):
        """Give the keeper, who stands in reach at Shore (5,1), another event."""
        return self.edit("floors/Shore.js", lambda floor: floor["events"].update({"5,1": commands}))

    def load(self, **options):
        return load_game(self.folder, **options)


def set_value(name, value, operator="="):
    return {"type": "setValue", "name": name, "operator": operator, "value": value}
