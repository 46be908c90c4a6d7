"""A lesson's pages, exactly as students may have them."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ssl_core.runs.running import Run
from ssl_core.scenes.editing import with_words
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import Text

from .limits import MOST_POINTS, Refusal
from .own_runs import without_own_code
from .wishes import Wish


@dataclass(frozen=True, eq=False)
class Offer:
    """One page. Its words are in `language` already, and it has no notes."""

    scene: Scene
    language: str = "en"
    runs: Sequence[Run] | None = None
    """The finished runs of a scene with the user's own code, which no request may run."""
    last: int | None = None
    """The last step that may be seen of any run, while a question at that step awaits its answer."""
    is_locked: bool = False
    """The class is answering a question on it, so it takes no edits and tells no reasons."""
    runs_own_code: bool = False
    """Only in the user's own notebook."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """A notebook's keywords for `make_film`."""
    version: str = field(init=False, default_factory=lambda: secrets.token_hex(8))
    """Each offer has its own, so it names what is cached."""

    @cached_property
    def edition(self) -> str:
        """What a student's edits refer to. It is the same on every server, and after a restart."""
        return hashlib.sha256(self.scene.run_key.encode()).hexdigest()[:10]

    @property
    def has_own_code(self) -> bool:
        return any(setup.is_own for setup in self.scene.setups)

    @property
    def is_recording(self) -> bool:
        """Students can only step through it."""
        is_barred = self.has_own_code and not self.runs_own_code
        return is_barred or self.scene.is_only_slide or len(self.scene) > MOST_POINTS

    def check(self, wish: Wish) -> None:
        if wish.ask != "page" and self.scene.is_only_slide:
            raise Refusal(400, Text("This page has no picture."))
        if wish.edits or wish.why is not None or isinstance(wish.inside, str):
            if self.is_recording:
                raise Refusal(403, Text("This page is a recording, and cannot be changed."))
            if self.is_locked:
                raise Refusal(403, Text("The class is answering a question on this page. You can go on after that."))


def offers_of(lesson: Lesson, language: str, runs_of: Callable[[Scene], Iterable[Run]] | None = None) -> list[Offer]:
    """One for each page. `runs_of` is asked only for the scenes that have the user's own code."""
    shown, offers = lesson.for_students(), []
    for own, scene in zip(lesson.scenes, shown.scenes, strict=True):
        offer = Offer(with_words(scene, lambda words: shown.in_language(words, language)), language)
        if offer.has_own_code and runs_of and len(scene):
            offer = replace(offer, runs=[without_own_code(run) for run in runs_of(own)])
        offers.append(offer)
    return offers
