"""Rating floors, generating tight ones, and mining positions where the choice matters."""

from motalab.design.generation import Generated, Recipe, generate
from motalab.design.mining import Mined, mine_positions
from motalab.design.position_file import dump_positions, load_positions
from motalab.design.positions import Answer, Position, score_position
from motalab.design.rating import Rating, rate

__all__ = [
    "Answer",
    "Generated",
    "Mined",
    "Position",
    "Rating",
    "Recipe",
    "dump_positions",
    "generate",
    "load_positions",
    "mine_positions",
    "rate",
    "score_position",
]
