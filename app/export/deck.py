"""A lesson as the writers of whole lessons see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssl_core.pacing import Stop

from .film import Film


@dataclass(frozen=True)
class Page:
    """`title` and `notes` are in the deck's language, with their formulas between dollar signs."""

    film: Film
    stops: Sequence[Stop]
    title: str
    notes: str


@dataclass(frozen=True)
class Deck:
    title: str
    language: str
    pages: Sequence[Page]
