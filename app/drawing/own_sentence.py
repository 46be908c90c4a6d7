"""A lecturer's sentence, in the form of a step's, so that all that shows the one shows the other."""

import html
from collections.abc import Sequence
from functools import lru_cache

from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import Text, Translate

from .spans import markup_spans


class OwnSentence(Text):
    """Its words are never a template. A formula becomes letters with subscripts and superscripts."""

    def render(self, translate: Translate = str, class_names: Sequence[str] = (), rich: bool = False) -> str:
        return _rendered(self.template, rich)


def own_sentences(lesson: Lesson, scene: Scene, language: str) -> dict[int, Text]:
    """By step. A language that has no words for a stop keeps the algorithm's."""
    shown = {step: lesson.in_language(words, language).strip() for step, words in scene.fitting_sentences.items()}
    return {step: OwnSentence(" ".join(words.split())) for step, words in shown.items() if words}


@lru_cache(maxsize=256)
def _rendered(words: str, rich: bool) -> str:
    spans = markup_spans(words)
    if not rich:
        return "".join("^" * (span.script == "sup") + span.words for span in spans)
    escaped = ((html.escape(span.words), span.script) for span in spans)
    return "".join(f"<{tag}>{part}</{tag}>" if tag else part for part, tag in escaped)
