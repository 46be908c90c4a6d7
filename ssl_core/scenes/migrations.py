"""What a lesson that was saved in an older format needs, so that it looks and runs as it did."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ssl_core.params import is_auto
from ssl_core.scenes.old_markup import slide_as_markdown, words_as_markdown
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.space import space_of
from ssl_core.text import InputError

_MOST_POINTS_OF_LDS = 3000
_MOST_FULL_FEATURES = 64


def migrated(lesson: Lesson, version: int) -> Lesson:
    if version < 2:  # It had no formulas.
        lesson = _reworded(lesson, lambda words: words.replace("$", "\\$"), str)
    if version < 3:
        lesson = _reworded(lesson, words_as_markdown, slide_as_markdown)
        lesson = replace(lesson, scenes=tuple(map(_with_old_defaults, lesson.scenes)))
    return lesson


def _reworded(lesson: Lesson, change_words: Callable[[str], str], change_slide: Callable[[str], str]) -> Lesson:
    """In every language."""
    slides = {scene.slide for scene in lesson.scenes}
    books = {
        code: {change_words(key): change_words(words) for key, words in book.items() if key not in slides}
        for code, book in lesson.translations.items()
    }
    meanings: dict[str, dict[str, str]] = {}

    def changed(old: str, change: Callable[[str], str] = change_words) -> str:
        new = change(old)
        translated = {code: change(book[old]) for code, book in lesson.translations.items() if old in book}
        while new and meanings.setdefault(new, translated) != translated:  # Each keeps its own translation.
            new += " "
        for code, words in translated.items():
            books[code][new] = words
        return new

    def changed_scene(scene: Scene) -> Scene:
        questions = tuple(replace(q, prompt=changed(q.prompt), answer=changed(q.answer)) for q in scene.questions)
        title, notes, slide = changed(scene.title), changed(scene.notes), changed(scene.slide, change_slide)
        return replace(scene, title=title, notes=notes, slide=slide, questions=questions)

    scenes = tuple(map(changed_scene, lesson.scenes))
    return replace(
        lesson, scenes=scenes, title=changed(lesson.title), summary=changed(lesson.summary), translations=books
    )


def _defaults_of_format_2(scene: Scene, setup: Setup) -> dict[str, Any]:
    """What a parameter that was left out or "auto" came to, wherever that gives another run today."""
    one_hot = setup.algorithm != "naive-bayes"
    width = sum(len(feature.categories) if one_hot and feature.categories else 1 for feature in scene.features)
    match setup.algorithm:
        case "label-propagation":
            return {"alpha": 0.99}
        case "mean-teacher":
            return {"decay": 0.9, "ramp": 0.1}
        case _ if width <= 2 or scene.is_reduced:  # In the plane, the other defaults are as they were.
            return {}
        case "tsvm":
            return {"start": "predicted"}
        case "harmonic":
            return {"class_mass": "plain"}
        case "lapsvm":
            return {"power": 1}
        case "lds":
            return {"cost": 1.0} | _rho_by_neighbors(scene, setup)
        case "co-training":
            return {"differ_by": "sufficient-views"}
        case "naive-bayes" if setup.params.get("model") == "multinomial":
            return {"smoothing": 1.0}
        case "gaussian-mixture" | "mixture-of-experts":
            return {"covariance": "full" if width <= _MOST_FULL_FEATURES else "diagonal"}
    return {}


def _rho_by_neighbors(scene: Scene, setup: Setup) -> dict[str, float]:
    if is_auto(setup.params.get("rho")) and 1 < len(scene) <= _MOST_POINTS_OF_LDS:
        from ssl_core.solvers.paths import rho_by_neighbors  # It loads SciPy.

        with suppress(InputError):  # Such data had no run to keep.
            return {"rho": rho_by_neighbors(space_of(scene, True, setup.standardize).X)}
    return {}


def _with_old_defaults(scene: Scene) -> Scene:
    """The parameters are part of a run's key, so the questions and stops get the key that the same run has now."""

    def filled(setup: Setup) -> Setup:
        old = _defaults_of_format_2(scene, setup).items()
        return replace(setup, params={**setup.params, **{k: v for k, v in old if is_auto(setup.params.get(k))}})

    setups = tuple(map(filled, scene.setups))
    if setups == scene.setups:
        return scene
    renewed = replace(scene, setups=setups)
    new_words = dict(zip(scene.run_key.split(), renewed.run_key.split(), strict=True))

    def rekeyed(key: str) -> str:
        return " ".join(new_words.get(word, word) for word in key.split())

    questions = tuple(replace(question, run=rekeyed(question.run)) for question in scene.questions)
    return replace(renewed, questions=questions, stops_run=rekeyed(scene.stops_run))
