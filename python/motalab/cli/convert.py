"""`mota convert`: write a game in another format."""

from pathlib import Path

import click

from motalab.cli.games import Loader, force_option, game_options, save
from motalab.formats import dump_game
from motalab.formats.games import EXTENSIONS, FILE_FORMATS, format_of


@click.command()
@click.argument("game_file", metavar="GAME")
@click.argument("out", default="-", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--to",
    type=click.Choice(sorted(FILE_FORMATS), case_sensitive=False),
    help="The format to write.  [default: by the extension of OUT; toml on standard output]",
)
@force_option
@game_options
def command(game_file: str, out: Path, to: str | None, force: bool, load: Loader) -> None:
    """Write GAME in another format, to the file OUT or to standard output.

    Our own format (.toml) holds any game. The classic (.txt) and the contest format (.mt) refuse,
    with the reasons, a game that would not play the same. A .txt file gets the 2018
    numbering, unless --to is classic-2017.
    """
    to = to or ("toml" if str(out) == "-" else format_of(out))
    if to is None:
        raise click.UsageError(f"give --to, or end the name of OUT in one of {EXTENSIONS}")
    save(out, dump_game(load(game_file), to), force=force)
