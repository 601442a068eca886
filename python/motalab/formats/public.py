"""Other people's games, which are downloaded from their pinned addresses and never shipped."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit

from motalab.formats.fingerprints import fingerprint
from motalab.formats.games import load_game
from motalab.formats.routes import load_route
from motalab.formats.text import quoted
from motalab.game import BadInputError, MotaError

_SECONDS = 30


class DownloadError(MotaError):
    """A server that could not be reached, or that did not give the file."""


@dataclass(frozen=True, slots=True)
class PublicGame:
    """An entry of `public.toml`."""

    name: str
    group: str
    credit: str
    url: str  # of a file; or of a folder, if there are `parts`
    fingerprint: str
    optimum: int | None = None
    unwinnable: bool = False
    best_known: int | None = None
    record: int | None = None  # published with the game
    parts: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        """The name of its file or folder once it is downloaded."""
        return self.name if self.parts else self.name + Path(self.url).suffix

    @property
    def route_file(self) -> str | None:
        """The name of the published route, which a contest map has beside it."""
        return f"{self.name}.in" if self.url.endswith(".mt") else None


def public_games(names: Iterable[str] = ("all",)) -> list[PublicGame]:
    """The games with these names or in these groups. Raises BadInputError for an unknown name."""
    text = Path(__file__).with_name("public.toml").read_text(encoding="utf-8")
    games = [
        PublicGame(
            **{**entry, "url": group["url"] + entry["url"], "parts": tuple(entry.get("parts", ()))},
            group=key,
            credit=group["credit"],
        )
        for key, group in tomllib.loads(text).items()
        for entry in group["games"]
    ]
    chosen = []
    for name in names:
        if not (found := [g for g in games if name.lower() in (g.name, g.file, g.group, "all")]):
            raise BadInputError(quoted(name), "no public game has this name: `mota get` lists them")
        chosen += found
    return list(dict.fromkeys(chosen))


def get_game(game: PublicGame, folder: Path, *, mirror: str | None = None) -> Path:
    """Download `game` into `folder`, with its route if it has one, and return its path.

    What is already there is checked and kept. `mirror` replaces the scheme and host of the
    address. Raises DownloadError, or BadInputError if a file is not what it should be.
    """
    url = game.url if mirror is None else mirror.rstrip("/") + urlsplit(game.url).path
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / game.file
    with TemporaryDirectory(dir=folder, prefix=".download-") as work:
        if target.exists():
            _check_game(game, target, f"{target} is in the way")
        else:
            fresh = Path(work, game.file)
            for part in game.parts or ("",):
                _download(url + part, fresh / part)
            _check_game(game, fresh, f"the download of {url} is wrong")
            fresh.rename(target)
        if game.route_file and not (folder / game.route_file).exists():
            route = Path(work, game.route_file)
            _download(url.removesuffix(".mt") + ".in", route)
            if load_route(load_game(target), route).hp != game.record:
                raise BadInputError(game.route_file, f"the download does not score {game.record}")
            route.rename(folder / game.route_file)
    return target


def _check_game(game: PublicGame, path: Path, fault: str) -> None:
    try:
        if fingerprint(load_game(path)) == game.fingerprint:
            return
        cause = "it holds a different game"
    except BadInputError as error:
        cause = f"it holds no game ({error.problems[0]})"
    raise BadInputError(game.name, f"{fault}: {cause}")


def _download(url: str, target: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")  # it would ask for a hash, but bytes are not compared
    downloader = pooch.HTTPDownloader(timeout=_SECONDS)
    try:
        pooch.retrieve(
            quote(url, safe=":/%@[]"), None, target.name, target.parent, None, downloader
        )
    except OSError as error:  # which every error of the HTTP library is
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the server answered {status}" if status else error.strerror or "no connection"
        raise DownloadError(f"{url} could not be downloaded: {cause}") from error
