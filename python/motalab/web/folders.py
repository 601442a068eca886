"""The page reads nothing outside the folders that the server was given."""

import os
from collections.abc import Iterator
from pathlib import Path

from fastapi import HTTPException

from motalab.formats.text import quoted


def stays_inside(root: Path, path: Path) -> bool:
    """Whether `path`, and every link below it, leads to a place within `root`."""
    real = os.path.realpath(root)
    places = (str(path), *_links(path))
    return all(Path(os.path.realpath(place)).is_relative_to(real) for place in places)


def _links(folder: Path | str) -> Iterator[str]:
    if os.path.isdir(folder):  # noqa: PTH112 - it never raises
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    yield entry.path
                elif entry.is_dir():
                    yield from _links(entry.path)


def subfolders(root: Path) -> dict[str, Path]:
    """The folders in `root` by name, hidden ones aside."""
    return {path.name: path for path in root.glob("[!.]*") if path.is_dir()}


def stamp(folder: Path) -> tuple[tuple[str, int, int], ...]:
    """A value that changes whenever a JSON file at the top of `folder` does."""
    found = ((path.name, path.stat()) for path in sorted(folder.glob("*.json*")))
    return tuple((name, status.st_size, status.st_mtime_ns) for name, status in found)


def last_changed(folder: Path) -> int:
    """When `stamp` last changed, in seconds since 1970."""
    return max((changed for _, _, changed in stamp(folder)), default=0) // 10**9


def tuning_of(root: Path, name: str) -> str | None:
    """The page calls a run inside a tuning `TUNING:RUN`."""
    tuning, stored = name.rpartition(":")[0], subfolders(root)
    return tuning if tuning in stored and name not in stored else None


def subfolder(root: Path, name: str) -> Path:
    """The folder that the page names. The name is looked up, and never joined to a path."""
    if tuning := tuning_of(root, name):
        return subfolder(subfolder(root, tuning) / "runs", name.rpartition(":")[2])
    if (folder := subfolders(root).get(name)) is None:
        raise HTTPException(404, f"no results are stored under the name {quoted(name)}")
    if not stays_inside(root, folder):
        raise HTTPException(403, f"{quoted(name)} holds a link out of the result folder")
    return folder
