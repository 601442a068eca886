"""The lab in a browser: a FastAPI server, and the page that it ships."""

from motalab.web.app import create_app
from motalab.web.guards import Access

__all__ = ["Access", "create_app"]
