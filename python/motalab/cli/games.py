"""How commands take a game: its options, and loading with warnings."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from motalab.cli.options import Command
from motalab.formats import GAME_FORMATS, game_warnings, load_game
from motalab.game import Game
from motalab.game.game import MAX_NUMBER


@dataclass(frozen=True, slots=True)
class Loader:
    """Loads games as the command line asks."""

    format: str | None = None
    hp: int | None = None
    goal: str | None = None

    def __call__(self, source: str | Path) -> Game:
        """`load_game`, with the game's warnings printed on standard error."""
        game = load_game(source, format=self.format, hp=self.hp, goal=self.goal)
        for warning in game_warnings(game):
            click.echo(f"warning: {source}: {warning}", err=True)
        return game


def game_options(command: Command) -> Command:
    """Add --format, --hp and --goal; the command receives them as `load`, a `Loader`."""

    @click.option(
        "--format",
        "game_format",
        type=click.Choice(GAME_FORMATS, case_sensitive=False),
        help="The game's format.  [default: told from the file]",
    )
    @click.option(
        "--hp", type=click.IntRange(1, MAX_NUMBER), metavar="N", help="Replace the starting HP."
    )
    @click.option("--goal", metavar="ENDING", help="The ending that wins, if there are several.")
    @functools.wraps(command)
    def with_loader(
        game_format: str | None, hp: int | None, goal: str | None, **others: Any
    ) -> None:
        command(load=Loader(game_format, hp, goal), **others)

    return with_loader
