"""Answers a wish about an offer, by running and drawing in this process. Qt must have been started."""

import hashlib
import math
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache

from ssl_core.scenes.markup import as_plain, escaped

from ..export.deck import page_of, title_of
from ..export.page.questions import kinds_data
from ..export.page.scenes import WebScene
from ..export.page.vectors import Vectors
from ..export.page.words import Words
from ..i18n import say, speaking, tr
from ..models.timeline import setup_title
from .films import LiveFilm, edited_film, lesson_film
from .form import algorithms_for, form_of, guides_for
from .limits import MOST_POINTS
from .offer import Offer
from .pictures import class_data, layout_for, picture, shapes_of, view_data
from .wishes import Wish

_MOST_STEPS = 60
"""So many are recorded, beside the stops. Any other comes on demand."""


class Artist:
    """It keeps its last films, so that the next step of a run costs only the drawing."""

    def __init__(self) -> None:
        self._lesson_films = LRUCache[str, LiveFilm](8)
        self._edited_films = LRUCache[tuple[str, str], LiveFilm](16)

    def answer(self, offer: Offer, wish: Wish, seconds: float = math.inf) -> dict[str, Any]:
        """Raises a `Refusal`, or `TimeoutError` if the run needs more than `seconds` of the processor."""
        offer.check(wish)
        with speaking(offer.language):
            film = self._film(offer, wish, time.thread_time() + seconds)
            return {"page": _page, "picture": _picture, "recording": _recording}[wish.ask](offer, film, wish)

    def _film(self, offer: Offer, wish: Wish, deadline: float) -> LiveFilm:
        if (original := self._lesson_films.get(offer.version)) is None:
            original = self._lesson_films[offer.version] = lesson_film(offer, deadline)
        if not wish.edits:
            return original
        key = offer.version, repr(wish.edits)
        if (film := self._edited_films.get(key)) is None:
            film = self._edited_films[key] = edited_film(offer, original, wish.edits, deadline)
        return film


def lesson_reply(title: str, offers: Sequence[Offer]) -> dict[str, Any]:
    words = Words(prefix="t")
    with speaking(offers[0].language):
        titles = [_title(offer, number) for number, offer in enumerate(offers, start=1)]
        pages = [
            {"title": words.line(name), "edition": offer.edition, "version": offer.version}
            for name, offer in zip(titles, offers, strict=True)
        ]
        heading = words.line(title or titles[0])
    return {"title": as_plain(title or titles[0]), "heading": heading, "pages": pages, "letters": words.definitions()}


def _title(offer: Offer, number: int) -> str:
    """It must not wait for the page's run."""
    scene = offer.scene
    names = [setup.algorithm for setup in scene.setups] if len(scene) else []
    titles = {guide.name: tr(guide.title) for guide in guides_for(scene)}
    by_algorithm = " · ".join(dict.fromkeys(titles.get(name, name) for name in names))
    return title_of(scene.title, scene.slide, by_algorithm, number)


def _web_scene(offer: Offer, film: LiveFilm, wish: Wish, words: Words) -> WebScene:
    # Practice would tell which points come next.
    return WebScene(page_of(film, wish.page + 1), _MOST_STEPS, words, with_practice=offer.last is None)


def _page(offer: Offer, film: LiveFilm, wish: Wish) -> dict[str, Any]:
    scene, theme = film.scene, film.options.look.theme
    words = Words(prefix=f"p{hashlib.sha256(repr((offer.version, wish.edits)).encode()).hexdigest()[:6]}-")
    web_scene = _web_scene(offer, film, wish, words)
    if offer.is_locked and film.runs and len(scene) <= MOST_POINTS and film.last in web_scene.data["questions"]:
        web_scene.data["questions"][film.last] |= kinds_data(film.stage(film.last).shots[0])
    is_open = not (offer.is_recording or offer.is_locked)
    names = scene.classes if scene.target is None else [tr("labeled")]
    return {
        "edition": offer.edition,
        "version": offer.version,
        "section": web_scene.section(wish.page + 1, with_poster=False),
        "letters": words.definitions(),
        "scene": web_scene.data | {"length": len(film.timeline)},
        "shapes": shapes_of(film),
        "can": {"change": is_open, "move": is_open and scene.is_planar, "look": is_open},
        "classes": [class_data(name, slot, theme) for slot, name in enumerate(names) if is_open],
        "placesLabels": scene.target is None or scene.is_curve,  # Only on a curve does a place give a value.
        "algorithms": algorithms_for(offer.scene) if is_open else [],
        "isCut": film.last < film.length - 1,
    }


def _picture(offer: Offer, film: LiveFilm, wish: Wish) -> dict[str, Any]:
    reply, scene = picture(film, wish), film.scene
    positions, inside = reply.pop("positions"), reply.pop("inside")
    shown = slice(None if len(scene) <= MOST_POINTS else 0)
    return reply | {
        "heading": _heading(film),
        "points": np.nan_to_num(positions[shown]).tolist(),
        "labels": (scene.labels if scene.target is None else scene.is_labeled - 1)[shown].tolist(),
        "setup": None if offer.is_recording else form_of(scene, film.runs, inside),
    }


def _heading(film: LiveFilm) -> str | None:
    """Only of a page that is named after its algorithms, since an edit may choose another."""
    setups = film.scene.setups
    names = " · ".join(map(say, film.titles or [setup_title(setup, setups) for setup in setups]))
    return names if title_of(film.options.heading, film.options.slide, names, 1) == escaped(names) else None


def _recording(offer: Offer, film: LiveFilm, wish: Wish) -> dict[str, Any]:
    vectors, layout = Vectors(), layout_for(film, wish.shape)
    views = [list(map(view_data, plots)) for plots in _web_scene(offer, film, wish, Words()).draw_in(layout, vectors)]
    return {"vectors": vectors.packed(), "layout": layout.data | {"views": views}}
