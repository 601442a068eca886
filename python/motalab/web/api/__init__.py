"""The routes that the page calls, a module for each view."""
