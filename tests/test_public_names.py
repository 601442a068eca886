import re

import motalab

from tests.reference import ROOT

PROMISED = """
Action BadInputError Choice Decision Episode EpisodeSettings Game IllegalActionError Limits
MotaError Player Recipe Solution State Status Step Verdict action_values dump_game dump_route
generate load_game load_route parse_game parse_route play_episode rate review solve value verify
"""


def test_the_public_names_are_those_promised():
    assert motalab.__all__ == PROMISED.split()
    assert [getattr(motalab, name).__name__ for name in motalab.__all__] == motalab.__all__
    assert not hasattr(motalab, "absent")


def test_the_manual_lists_each_name():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert set(motalab.__all__) - set(re.findall(r"`(\w+)", page)) == set()
