"""The optimum by trying every legal action, with no shortcut. For small games only."""

from motalab.game import State


def brute_force(game_or_state, values=None):
    """The best score that can still be reached; None if there is no win.

    `values` is filled with the value of every state that can be reached, and may be shared
    between calls. Play must not be able to return to an earlier state.
    """
    values = {} if values is None else values

    def value(state):
        if state not in values:
            scores = [value(state.apply(action)) for action in state.actions()]
            scores.append(state.hero.hp if state.won else None)
            values[state] = max((score for score in scores if score is not None), default=None)
        return values[state]

    return value(State.start(game_or_state))
