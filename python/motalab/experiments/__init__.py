"""Experiments: settings, running, stored results and statistics."""

from motalab.experiments.comparison import Comparison, compare, select
from motalab.experiments.evidence import Evidence, gather
from motalab.experiments.folder import Run, list_runs
from motalab.experiments.preparing import prepare
from motalab.experiments.ready import ready_experiments
from motalab.experiments.results import Result
from motalab.experiments.running import Progress, execute
from motalab.experiments.settings import Experiment, RunLimits, load_experiment
from motalab.experiments.summary import Summary

__all__ = [
    "Comparison",
    "Evidence",
    "Experiment",
    "Progress",
    "Result",
    "Run",
    "RunLimits",
    "Summary",
    "compare",
    "execute",
    "gather",
    "list_runs",
    "load_experiment",
    "prepare",
    "ready_experiments",
    "select",
]
