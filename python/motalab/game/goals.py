"""Other goals than a game's own: one of its endings, a floor to reach, or a tile."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from motalab.game.errors import BadInputError
from motalab.game.game import Floor, Game, Passage
from motalab.game.position import Pos
from motalab.game.script import End, Expr, Holds, If, Op, Put, Script, Set, Travel, effects
from motalab.game.tiles import Kind, Look, Tile, Way

GOAL_MARK = " (goal)"
"""Ends the id of a tile that was copied to stand on a goal's cell."""


def endings(game: Game) -> list[str]:
    """The names of the game's endings."""
    names: list[str] = []
    for way in game.ways():
        names += [effect.ending for effect in effects(way.script) if isinstance(effect, End)]
        names += [way.ending] if way.ending else []
    return list(dict.fromkeys(names))


def with_goal(game: Game, goal: str) -> Game:
    """The game that is won by `goal`, with the HP of that moment as its score.

    `goal` is an ending's name, a floor's name or number, or a tile as "x,y" or "floor,x,y".
    A floor or open ground is reached by the first step onto it, an obstacle by removing it,
    and a tile that stays, such as a person, by touching it. Raises BadInputError.
    """
    text = goal.strip()
    known = endings(game)
    for ending in sorted(known, key=lambda name: name != text):
        if ending.casefold() == text.casefold():
            return _Aim(game, ending, set(), lambda _: False).game_with_goal()
    *floor_name, x, y = [part.strip() for part in f",,{text.strip('()')}".split(",")]
    if len(floor_name) in (2, 3) and all(re.fullmatch(r"[0-9]{1,9}", n) for n in (x, y)):
        floor = _floor(game, floor_name[2]) if len(floor_name) == 3 else game.start.floor
        if floor is not None:
            return _tile_goal(game, Pos(floor, int(x), int(y)))
    elif (floor := _floor(game, text)) is not None:
        return _floor_goal(game, floor)
    raise BadInputError(
        game.name,
        f"the goal {goal!r} is no ending ({', '.join(map(repr, known))}), "
        f"no floor (a name, or 0 to {len(game.floors) - 1}) and no tile (floor,x,y)",
    )


def _floor(game: Game, text: str) -> int | None:
    """A number is a floor's place in the game, as it is in positions, whatever floors are named."""
    if number := re.fullmatch(r"(?:floor *)?([0-9]{1,9})", text, re.IGNORECASE):
        return int(number[1]) if int(number[1]) < len(game.floors) else None
    names = [floor.name.casefold() for floor in game.floors]
    return names.index(text.casefold()) if text and text.casefold() in names else None


def _floor_goal(game: Game, floor: int) -> Game:
    if floor == game.start.floor:
        raise BadInputError(game.name, f"the hero starts on floor {floor}, so it is no goal")
    doors = {pos for pair in game.portals for pos in pair if pos.floor == floor}
    aim = _Aim(game, f"reach floor {floor}", doors, lambda pos: pos.floor == floor)
    return aim.game_with_goal()


def _tile_goal(game: Game, target: Pos) -> Game:
    if not game.contains(target):
        raise BadInputError(game.name, f"the goal {target} is off the map")
    if target == game.start:
        raise BadInputError(game.name, f"the hero starts on {target}, so it is no goal")
    return _Aim(game, f"reach {target}", {target}, target.__eq__).game_with_goal()


@dataclass(frozen=True, slots=True)
class _Aim:
    """Rewrites a game so that `ending` is reached on `cells`, and by a trip that `arrives`."""

    game: Game
    ending: str
    cells: set[Pos]
    arrives: Callable[[Pos], bool]

    def game_with_goal(self) -> Game:
        game = self.game
        if self.ending == game.goal:
            return game
        legend = {tile_id: self._tile(tile) for tile_id, tile in game.legend.items()}
        puts = [e for way in game.ways() for e in effects(way.script) if isinstance(e, Put)]
        held = {game.tile_id(pos) for pos in self.cells}
        held |= {put.tile for put in puts if put.pos in self.cells}
        legend |= {tile_id + GOAL_MARK: self._target(legend[tile_id]) for tile_id in sorted(held)}
        rows = [[list(row) for row in floor.rows] for floor in game.floors]
        for pos in self.cells:
            rows[pos.floor][pos.y][pos.x] += GOAL_MARK
        for passage in game.passages:
            enters = self.arrives(passage.target) and not self.arrives(passage.source)
            if enters and not self._has_trip(passage, puts):
                floor, x, y = passage.source
                old = legend[rows[floor][y][x]]
                rows[floor][y][x] = f"{passage.source} to {passage.target}{GOAL_MARK}"
                trip = self._way(Way(Kind.REACH, needs=passage.needs, ending=self.ending))
                legend[rows[floor][y][x]] = replace(old, ways=(*old.ways, trip))
        aimed = replace(
            game,
            floors=tuple(
                Floor(tuple(map(tuple, floor)), old.name)
                for floor, old in zip(rows, game.floors, strict=True)
            ),
            legend=legend,
            passages=tuple(
                replace(passage, needs=self._expr(passage.needs))
                for passage in game.passages
                if not self.arrives(passage.target)
            ),
            anywhere=tuple(map(self._way, game.anywhere)),
            goal=self.ending,
            play_on=False,
        )
        if self.ending not in endings(aimed):
            raise BadInputError(game.name, f"no move of the game can {self.ending}")
        return aimed

    def _has_trip(self, passage: Passage, puts: list[Put]) -> bool:
        held = [
            self.game.tile_id(passage.source),
            *(p.tile for p in puts if p.pos == passage.source),
        ]
        ways = (way for tile_id in held for way in self.game.legend[tile_id].ways)
        return any(Travel(passage.target) in effects(way.script) for way in ways)

    def _target(self, tile: Tile) -> Tile:
        removals = [way for way in tile.ways if not way.stays]
        if tile.passable or (tile.ways and not removals):
            look = Look.GOAL if tile.look == Look.ROAD else tile.look
            name = "goal" if tile.look == Look.ROAD else tile.name
            return Tile(name, look, (Way(Kind.REACH, ending=self.ending),))
        ways = (
            way if way.stays else replace(way, ending=self.ending, script=self._ends(way.script))
            for way in tile.ways
        )
        return replace(tile, ways=tuple(ways))

    def _ends(self, script: Script) -> Script:
        """The script with the goal in place of each ending."""
        return tuple(
            If(e.condition, self._ends(e.then), self._ends(e.otherwise))
            if isinstance(e, If)
            else End(self.ending)
            if isinstance(e, End)
            else e
            for e in script
        )

    def _tile(self, tile: Tile) -> Tile:
        return replace(tile, ways=tuple(map(self._way, tile.ways)))

    def _way(self, way: Way) -> Way:
        ending = None if self._is_passed(way.ending) else way.ending
        return replace(
            way, needs=self._expr(way.needs), ending=ending, script=self._script(way.script)
        )

    def _is_passed(self, ending: str | None) -> bool:
        """An old goal after which play went on must not now end the game."""
        return self.game.play_on and ending == self.game.goal

    def _script(self, script: Script) -> Script:
        result: Script = ()
        for effect in script:
            match effect:
                case If(test, then, otherwise):
                    result += (If(self._expr(test), self._script(then), self._script(otherwise)),)
                case Set(name, value):
                    result += (Set(name, self._expr(value)),)
                case Put(pos, tile) if pos in self.cells:
                    result += (Put(pos, tile + GOAL_MARK),)
                case Travel(pos) if self.arrives(pos):
                    return (*result, effect, End(self.ending))
                case End(ending) if self._is_passed(ending):
                    break
                case _:
                    result += (effect,)
        return result

    def _expr(self, expr: Expr) -> Expr:
        if isinstance(expr, Op):
            return Op(expr.symbol, self._expr(expr.left), self._expr(expr.right))
        if isinstance(expr, Holds) and expr.pos in self.cells:
            marked = Holds(expr.pos, expr.tile + GOAL_MARK)
            return marked if self._may_hold(expr) else expr
        return expr

    def _may_hold(self, test: Holds) -> bool:
        put = Put(test.pos, test.tile)
        placed = any(put in effects(way.script) for way in self.game.ways())
        return placed or self.game.tile_id(test.pos) == test.tile
