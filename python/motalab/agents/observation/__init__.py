"""What a player is shown: typed facts, and their wording."""

from motalab.agents.observation.facts import Observation, observe
from motalab.agents.observation.notes import ANNOTATIONS
from motalab.agents.observation.text import render

__all__ = ["ANNOTATIONS", "Observation", "observe", "render"]
