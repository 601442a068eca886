"""A state as the page shows it."""

from motalab.formats.contents import live_ways
from motalab.game import Look, Route, State
from motalab.report import map_facts as facts
from motalab.report.map_svg import floor_svg
from motalab.web.searches import Json


def picture(state: State, floor: int | None, ahead: Route = (), first: int = 1) -> Json:
    """One floor with the steps `ahead`, numbered from `first`; by default, where play goes on."""
    game = state.game
    if floor is None or not 0 <= floor < len(game.floors):
        floor = (ahead[0] if ahead else state).pos.floor
    rows = game.floors[floor].rows
    return {
        "floor": floor,
        "floors": [facts.floor_title(state, number) for number in range(len(game.floors))],
        "size": (len(rows[0]), len(rows)),
        "svg": floor_svg(state, floor, ahead, first=first),
        "stairs": _stairs(state, floor),
        "pos": state.pos,
        "hero": _hero(state),
    }


def _stairs(state: State, floor: int) -> list[Json]:
    """The cells that lead to another floor."""
    game = state.game
    pairs = [*game.portals, *(pair[::-1] for pair in game.portals)]
    pairs += [
        (passage.source, passage.target)
        for passage in game.passages
        if state.tile(passage.source).look in (Look.UP, Look.DOWN)
    ]
    return [{"pos": a, "to": b.floor} for a, b in pairs if a.floor == floor != b.floor]


def _hero(state: State) -> dict[str, int]:
    """The numbers that matter in this game."""
    used = {stat for way in live_ways(state.game) for stat, _ in (*way.cost, *way.gain)}
    return {
        stat: number
        for stat, number in state.hero.as_dict().items()
        if (number or stat in ("hp", "atk", "def", *used)) and stat != "purchases"
    }
