"""How long a text is for a model, without its tokenizer."""

import re

MAX_TOKENS = 12_000
"""Of one request's observation, with all that is added to it."""

_PIECE = re.compile(rb" ?(?:[a-z]{1,5}|[A-Z][a-z]{0,2})| +|.", re.DOTALL)


def tokens(text: str) -> int:
    """A high estimate: each digit and mark is a token, and so is each short run of letters."""
    return len(_PIECE.findall(text.encode()))
