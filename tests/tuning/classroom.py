"""Floors with one choice, a pupil that follows a rule only if it is told to, and its teacher."""

import re

from motalab.experiments.tuning import TuningSettings, prepare_tuning, tune

from tests.scripted_server import ScriptedServer

FLOOR = '''version = 1
hero = {{ hp = {hp}, atk = 10, def = 10 }}
[[floors]]
map = """
# @ . #
# {left} {right} #
# . . #
# K # #
"""
[legend]
w = {{ name = "dire wolf", hp = 20, atk = 40, def = 0 }}
r = {{ name = "rat", hp = 20, atk = 20, def = 0 }}
t = {{ name = "troll", hp = 20, atk = 100, def = 0 }}
K = {{ name = "boss", hp = 20, atk = 30, def = 0, boss = true }}
'''
"""The boss costs 20, and lies behind either of two: the rat costs 10, the wolf 30, the troll 90."""

SEED = "Play well.\nLook at every action."
GOOD = "Play well.\nLook at every action, and take the cheapest fight."
BAD = "Play well.\nTake the dearest fight."
IDLE = "Play with care.\nLook at every action."
FORBIDDEN = "Take the cheapest fight, which is the rat at (2,1)."


def write_floors(folder):
    """In `a` the pupil's habit, the first action, is a mistake; in `b` it happens to be right."""
    floors = {"train/a": (100, "w", "r"), "train/b": (100, "r", "t")}
    floors |= {"unseen/c": (80, "w", "r"), "unseen/d": (105, "t", "r")}
    for name, (hp, left, right) in floors.items():
        (path := folder / f"{name}.toml").parent.mkdir(exist_ok=True)
        path.write_text(FLOOR.format(hp=hp, left=left, right=right))


def pupil(request):
    """It goes for the boss if it can. Otherwise it takes the first action, unless told better."""
    actions = request.actions
    damage = {n: int(re.search(r"damage (\d+)", line)[1]) for n, line in actions.items()}
    number = min(actions)
    if "cheapest fight" in request.system:
        number = min(damage, key=damage.get)
    elif "dearest fight" in request.system:
        number = max(damage, key=damage.get)
    number = next((n for n, line in actions.items() if ": boss" in line), number)
    return f"I looked at {len(actions)} actions.\nFINAL_CHOICE: {number}"


def answer(prompt):
    return f"<diagnosis>\nIt pays too much.\n</diagnosis>\n<prompt>\n{prompt}\n</prompt>"


def school(*proposals, player=pupil):
    """A server whose teacher makes these proposals in turn, and repeats the last."""

    def script(request):
        if request.model != "teacher":
            return player(request)
        proposal = proposals[min(len(lessons(server)), len(proposals)) - 1]
        return answer(proposal) if isinstance(proposal, str) else proposal

    server = ScriptedServer(script)
    return server


def lessons(server):
    """The requests that the teacher got."""
    return [request for request in server.requests if request.model == "teacher"]


def settings(**fields):
    usual = {"name": "trial", "model": "pupil", "teacher": "teacher", "prompt": SEED}
    usual |= {"games": ["train"], "held_out": ["unseen"], "limits": {"threads": 1}}
    usual |= {"models": {name: {"backoff": 0, "retries": 0} for name in ("pupil", "teacher")}}
    return TuningSettings().changed(**usual).changed(**fields)


def tuned(server, **fields):
    """A tuning that has been played to its end."""
    tuning = prepare_tuning(settings(**fields))
    progress = tune(tuning, endpoint=server.endpoint)
    assert progress.complete, progress.stopped
    return tuning


def fates(tuning, loop="elitist"):
    return [iteration.fate.value for iteration in tuning.iterations(loop)]
