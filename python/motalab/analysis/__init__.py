"""Verdicts on routes, the values of states, and cross-checks of other solvers."""
