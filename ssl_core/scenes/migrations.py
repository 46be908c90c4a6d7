"""What a lesson that was saved in an older format needs, so that it looks and runs as it did."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ssl_core.params import is_auto
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.space import space_of
from ssl_core.text import InputError

DEFAULTS_OF_FORMAT_2: dict[str, dict[str, Any]] = {
    "label-propagation": {"alpha": 0.99},
    "mean-teacher": {"decay": 0.9, "ramp": 0.1},
}
"""By algorithm, each default that gives another run today. A file leaves out the parameters that have their default."""
_DEFAULTS_BEYOND_THE_PLANE: dict[str, dict[str, Any]] = {
    "harmonic": {"class_mass": "plain"},
    "lapsvm": {"power": 1},
    "lds": {"cost": 1.0},
    "tsvm": {"start": "predicted"},
}
"""The same for the defaults that give another run only with more than two features."""
_MOST_POINTS_OF_LDS = 3000
_MOST_FULL_FEATURES = 64


def migrated(lesson: Lesson, version: int) -> Lesson:
    if version < 2:
        lesson = _with_plain_dollars(lesson)
    if version < 3:
        lesson = replace(lesson, scenes=tuple(map(_with_old_defaults, lesson.scenes)))
    return lesson


def _with_plain_dollars(lesson: Lesson) -> Lesson:
    """Format 1 had no formulas."""

    def plain_scene(scene: Scene) -> Scene:
        questions = tuple(replace(q, prompt=escaped(q.prompt), answer=escaped(q.answer)) for q in scene.questions)
        return replace(scene, title=escaped(scene.title), notes=escaped(scene.notes), questions=questions)

    books = {code: {escaped(k): escaped(v) for k, v in book.items()} for code, book in lesson.translations.items()}
    return replace(
        lesson,
        scenes=tuple(map(plain_scene, lesson.scenes)),
        title=escaped(lesson.title),
        summary=escaped(lesson.summary),
        translations=books,
    )


def _old_rho(scene: Scene, setup: Setup) -> dict[str, float]:
    """In format 2, LDS took ρ from the neighbors with any number of features, and not only in the plane."""
    if setup.algorithm == "lds" and "rho" not in setup.params and 1 < len(scene) <= _MOST_POINTS_OF_LDS:
        with suppress(InputError):  # Such data had no run to keep.
            if (X := space_of(scene, True, setup.standardize).X).shape[1] > 2:
                from ssl_core.solvers.paths import rho_by_neighbors  # It loads SciPy.

                return {"rho": rho_by_neighbors(X)}
    return {}


def _old_rules(scene: Scene, setup: Setup) -> dict[str, Any]:
    """What "auto" came to in format 2, for the parameters whose rule is another today beyond the plane."""
    one_hot = setup.algorithm != "naive-bayes"
    width = sum(len(feature.categories) if one_hot and feature.categories else 1 for feature in scene.features)
    if width <= 2 or scene.only_view:
        return {}
    match setup.algorithm:
        case "co-training":
            old: dict[str, Any] = {"differ_by": "sufficient-views"}
        case "naive-bayes":
            old = {"smoothing": 1.0} if setup.params.get("model") == "multinomial" else {}
        case "gaussian-mixture" | "mixture-of-experts":
            old = {"covariance": "full" if width <= _MOST_FULL_FEATURES else "diagonal"}
        case _:
            old = _DEFAULTS_BEYOND_THE_PLANE.get(setup.algorithm, {})
    return {name: value for name, value in old.items() if is_auto(setup.params.get(name))}


def _with_old_defaults(scene: Scene) -> Scene:
    """The parameters are part of a run's key, so the questions and stops get the key that the same run has now."""
    setups = tuple(
        replace(
            setup,
            params={
                **DEFAULTS_OF_FORMAT_2.get(setup.algorithm, {}),
                **_old_rho(scene, setup),
                **setup.params,
                **_old_rules(scene, setup),
            },
        )
        for setup in scene.setups
    )
    if setups == scene.setups:
        return scene
    renewed = replace(scene, setups=setups)
    new_words = dict(zip(scene.run_key.split(), renewed.run_key.split(), strict=True))

    def rekeyed(key: str) -> str:
        return " ".join(new_words.get(word, word) for word in key.split())

    questions = tuple(replace(question, run=rekeyed(question.run)) for question in scene.questions)
    return replace(renewed, questions=questions, stops_run=rekeyed(scene.stops_run))
