"""An exact solver and agent test bench for Magic Tower."""
