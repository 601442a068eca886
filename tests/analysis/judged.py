"""What the tests of judging share."""

import json

from click.testing import CliRunner
from motalab.cli.main import main
from motalab.solver import Limits

LIMITS = Limits(threads=1, memory=2**29)

# Routes on first-steps. With 150 HP they score 65 and 45; with its own 100, the second one dies.
BAT_FIRST = "2,3\n4,3\n3,2\n3,1\n"
SLIME_FIRST = "4,3\n2,3\n3,2\n3,1\n"


def mota(*words, stdin=None):
    """Run a command that searches, in this process."""
    words = [*map(str, words), "--threads", "1", "--memory", "512M"]
    return CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)


def records(*words, stdin=None):
    """The exit code, and the JSON lines."""
    done = mota(*words, "--json", stdin=stdin)
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]
