"""Projects of mota-js, the engine that the Magic Tower community builds with."""

from motalab.formats.motajs.reader import read_project

__all__ = ["read_project"]
