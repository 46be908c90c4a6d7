"""The formulas of a lesson that cannot be typeset, and why."""

from functools import lru_cache

from ssl_core.scenes.macros import expanded, fault_of_macros, with_macros_expanded
from ssl_core.scenes.markup import pieces
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.slides import formulas
from ssl_core.text import InputError, Text

from .formula import fault, typeset
from .theme import LIGHT


def page_faults(lesson: Lesson, scene: Scene, language: str) -> list[Text]:
    """The first page answers for the lesson's title, summary and macros too."""
    is_first = scene is lesson.scenes[0]
    found = []
    if is_first and (error := fault_of_macros(lesson.macros)):
        found.append(Text("The lesson's macros cannot be read. {why}", why=error.text))
    for words in filter(None, (*scene.words, *(lesson.title, lesson.summary) * is_first)):
        found += faults_in(lesson.as_written(words, language), lesson.macros_for(words), words == scene.slide)
    return list({str(each): each for each in found}.values())


@lru_cache(maxsize=2048)
def faults_in(written: str, macros: str, is_slide: bool) -> tuple[Text, ...]:
    if "$" not in written and "\\" not in written:
        return ()
    shown, found = with_macros_expanded(written, macros), []
    lines = [] if is_slide else [(source, True) for source, is_formula in pieces(shown) if is_formula]
    for latex, inline in formulas(shown) if is_slide else lines:
        try:
            expanded(latex, macros)  # If its macros could not be written out, this says why.
            typeset(latex, LIGHT.ink, inline)
        except InputError as error:
            found.append(fault(latex, error))
    return tuple(found)
