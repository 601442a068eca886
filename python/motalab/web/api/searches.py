"""Watching and stopping a search."""

import asyncio

from fastapi import APIRouter

from motalab.web.lab import TheLab
from motalab.web.searches import Json

router = APIRouter(prefix="/searches")

_NAP = 0.01
_NAPS = 25


@router.get("/{key}")
async def watch(lab: TheLab, key: str) -> Json:
    """What the search has found: once it ends, or after a quarter of a second."""
    search = lab.searches.get(key)
    for _ in range(_NAPS):
        if not search.done:
            await asyncio.sleep(_NAP)
    return search.as_dict()


@router.post("/{key}/stop")
async def stop(lab: TheLab, key: str) -> Json:
    """Ask it to end with what it has."""
    search = lab.searches.get(key)
    search.cancel.set()
    return search.as_dict()
