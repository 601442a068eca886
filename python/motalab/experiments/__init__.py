"""Experiments: settings, running, stored results and statistics."""
