"""Where commands print: results on standard output, all else on standard error."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console


def console(*, stderr: bool = False) -> "Console":
    """A rich console that takes strings as plain text, never as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(record: Mapping[str, object]) -> None:
    """Print one line of `--json` output."""
    click.echo(json.dumps(record))
