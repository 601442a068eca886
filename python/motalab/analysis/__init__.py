"""Verdicts on routes, the values of states, and cross-checks of other solvers."""

from motalab.analysis.random_floors import Rules, random_game
from motalab.analysis.reviews import Review, ReviewedStep, review
from motalab.analysis.values import Value, Values, action_values, value
from motalab.analysis.verdicts import Judgement, Verdict, verify, verify_all

__all__ = [
    "Judgement",
    "Review",
    "ReviewedStep",
    "Rules",
    "Value",
    "Values",
    "Verdict",
    "action_values",
    "random_game",
    "review",
    "value",
    "verify",
    "verify_all",
]
