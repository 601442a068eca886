"""An observation in words."""

from collections.abc import Iterable, Mapping
from textwrap import indent

from motalab.agents.events import Turn
from motalab.agents.observation.facts import Observation
from motalab.agents.observation.notes import BESIDE_ACTION, Note
from motalab.agents.observation.view import gains, listing, place
from motalab.agents.options import Option
from motalab.agents.settings import Condition
from motalab.formats.text_map import text_legend, text_map
from motalab.game import KEYS, Action, Game, Hero, Kind, State


def render(observation: Observation) -> str:
    """The text that a model reads."""
    state = observation.state
    lines = [
        f"Turn {observation.turn} of {observation.turn_limit}",
        f"Hero at {place(state.game, state.pos)}: {hero_words(state.hero)}",
    ]
    if state.won:
        lines.append("The goal is reached. You may stop, and score your HP, or play on for more.")
    if observation.condition == Condition.MAP_ONLY:
        return "\n".join((*lines, "", text_map(state), "", text_legend(state), *_sales(state)))
    if observation.condition == Condition.ANNOTATED:
        lines.append(f"Monsters left: {observation.monsters}")
        if observation.recent:
            lines.append(f"Last turns: {turns_words(state.game, observation.recent)}")
    lines.append(f"Items left: {_items(observation) or 'none'}")
    lines += (note.words() for note in observation.notes.values())
    lines += ("", "Actions:")
    lines += (listed_words(listed.option, listed.notes) for listed in observation.actions)
    return "\n".join(lines)


def hero_words(hero: Hero) -> str:
    """The hero's stats, keys and whatever else it holds."""
    held = hero.as_dict()
    stats = ", ".join(f"{stat.upper()} {held.pop(stat)}" for stat in ("hp", "atk", "def", "mdef"))
    keys = ", ".join(f"{n} {colour}" for colour in KEYS if (n := held.pop(colour)))
    others = "".join(f", {stat} {n}" for stat, n in held.items() if n)
    return f"{stats}{others}; keys: {keys or 'none'}"


def turns_words(game: Game, turns: Iterable[Turn]) -> str:
    """Turns as a plan would name them, each with the HP that it left."""
    return "; ".join(
        " ".join(filter(None, (t.kind, t.option, place(game, t.pos), f"to {t.step.hp} HP")))
        for t in turns
    )


def action_words(state: State, action: Action) -> str:
    """What an action is, and what it costs and gives."""
    way = action.way
    where = f" {state.tile(action.pos).name} {place(state.game, action.pos)}"
    if way in state.game.anywhere:
        where = ""
    title = f"{way.kind}{' ' + way.option if way.option else ''}{':' if where else ''}{where}"
    facts: list[str] = []
    if monster := state.monster(action):
        loss = state.damage(action)
        facts += monster.specials()
        facts.append("impossible" if loss is None else f"damage {loss}")
    if cost := state.cost(way):
        facts.append(f"uses {listing(cost)}")
    if gain := state.gain(way):
        facts.append(f"gives {gains(gain)}")
    if way.ending == state.game.goal:
        facts.append("wins the game" if state.game.play_on else "ends the game")
    return f"{title} - {', '.join(facts)}" if facts else title


def listed_words(option: Option, notes: Mapping[str, Note]) -> str:
    """A numbered action with its annotations."""
    beside = [note.words() for name, note in notes.items() if name in BESIDE_ACTION]
    below = [note.words() for name, note in notes.items() if name not in BESIDE_ACTION]
    first = "; ".join((f"{option.number}. {action_words(option.state, option.action)}", *beside))
    return "\n".join((first, *(indent(text, "   ") for text in below)))


def _items(observation: Observation) -> str:
    places: dict[str, list[str]] = {}
    for pos, tile in observation.items:
        what = gains(observation.state.gain(tile.ways[0])) or tile.name
        places.setdefault(what, []).append(place(observation.state.game, pos))
    return "; ".join(f"{what} at {' '.join(where)}" for what, where in places.items())


def _sales(state: State) -> list[str]:
    """What is sold everywhere, which no map can show."""
    ways = (way for way in state.game.anywhere if way.kind == Kind.BUY)
    return [f"Anywhere: {action_words(state, Action(state.pos, way))}" for way in ways]
