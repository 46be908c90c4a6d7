"""The algorithm and its parameters: what the page's form shows, and what a student may choose in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ssl_core.algorithms import catalog
from ssl_core.guide import Guide
from ssl_core.params import AUTO, Choice, Number, Spec, brief, is_auto
from ssl_core.runs.running import Run, estimator_for, guide_of
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.teaching.run_panes import inside_view, inside_views
from ssl_core.text import Text

from ..i18n import say, tr
from .limits import Refusal

OWN = "own code"
"""In the list of algorithms, the one that a notebook has given the scene."""


def guides_for(scene: Scene) -> list[Guide]:
    guides = (algorithm.guide for algorithm in catalog.algorithms().values())
    fitting = (guide for guide in guides if task_of(guide) is task_of(scene))
    return [guide for guide in fitting if "edges" in guide.inputs or not scene.is_bare_graph]


def algorithms_for(scene: Scene) -> list[dict[str, str]]:
    listed = [(guide.name, guide.title, say(guide.family.value)) for guide in guides_for(scene)]
    if (setup := open_setup(scene)).is_own:
        listed.insert(0, (OWN, _guide_and_defaults(setup)[0].title, tr("From the notebook")))
    return [{"name": name, "title": tr(title), "family": family} for name, title, family in listed]


def with_algorithm(scene: Scene, name: str, original: Setup) -> Scene:
    """Only a name from the list will do, so none can be a file's."""
    if name == OWN and original.is_own:
        return _with_setup(scene, original)
    if name not in [guide.name for guide in guides_for(scene)]:
        raise Refusal(400, Text("There is no algorithm '{name}' for this scene.", name=name))
    return _with_setup(scene, Setup(name, standardize=open_setup(scene).standardize))


def with_value(scene: Scene, name: str, value: Any) -> Scene:
    """A number stays within its slider, which bounds the work that it can ask for."""
    setup = open_setup(scene)
    guide, defaults = _guide_and_defaults(setup)
    if (spec := next((spec for spec in guide.params if spec.name == name), None)) is None:
        raise Refusal(400, Text("This algorithm has no parameter '{name}'.", name=name))
    params = {key: old for key, old in setup.params.items() if key != name}
    if value != defaults[name] or not spec.accepts(value):
        allowed, is_allowed = spec.allowed(), spec.accepts(value)
        if isinstance(spec, Number) and not is_auto(value):
            low, high = spec.slider
            if not (isinstance(value, int | float) and low <= value <= high):
                allowed, is_allowed = Text("between {low} and {high} here", low=low, high=high), False
        if not is_allowed:
            why = Text(
                "{name} must be {allowed}, not {value}.", name=Text(spec.label), allowed=allowed, value=str(value)
            )
            raise Refusal(400, why)
        params[name] = value
    return _with_setup(scene, replace(setup, params=params))


def open_setup(scene: Scene) -> Setup:
    """The one that a student changes: the first that uses the unlabeled points, if any does."""
    return min(scene.setups, key=lambda setup: setup.supervised)


def _linked_plots(scene: Scene) -> list[int]:
    """The open setup's plot, and then that of its counterpart on the labels alone, which changes with it."""
    setup = open_setup(scene)
    twins = (place for place, each in enumerate(scene.setups) if each == replace(setup, supervised=True) != setup)
    return [scene.setups.index(setup), *twins]


def _with_setup(scene: Scene, setup: Setup) -> Scene:
    setups, (own, *twins) = list(scene.setups), _linked_plots(scene)
    setups[own] = setup
    for twin in twins:
        setups[twin] = replace(setup, supervised=True)
    return replace(scene, setups=tuple(setups))


def _guide_and_defaults(setup: Setup) -> tuple[Guide, dict[str, Any]]:
    estimator = estimator_for(replace(setup, params={}))
    return guide_of(estimator), estimator.get_params(deep=False)


def form_of(scene: Scene, runs: Sequence[Run], inside: str | None) -> dict[str, Any]:
    """Only the parameters that matter now. `plot` is None where no plot stays as it is."""
    plots = _linked_plots(scene)
    setup, run = scene.setups[plots[0]], runs[plots[0]] if runs else None
    guide, defaults = _guide_and_defaults(setup)
    values = {**defaults, **setup.params}
    chosen = run.outcome.chosen if run and run.outcome else {}
    views = inside_views(run.log.algorithm, scene) if run else []
    shown = None if inside is None else inside_view(views, inside)

    def matters(spec: Spec) -> bool:
        if spec.when and not any(each.get(spec.when[0], ()) in spec.when[1] for each in (values, chosen)):
            return False
        return not (spec.unless and spec.unless(scene, values)) and not (isinstance(spec, Choice) and not spec.options)

    return {
        "algorithm": OWN if setup.is_own else guide.name,
        "title": tr(guide.title),
        "plot": plots[0] if len(plots) < len(scene.setups) else None,
        "inside": [{"name": view.name, "title": tr(view.title)} for view in views],
        "shownInside": shown and shown.name,
        "params": [
            _row(spec, values[spec.name], defaults[spec.name], chosen.get(spec.name))
            for spec in guide.params
            if matters(spec)
        ],
    }


def _row(spec: Spec, value: Any, default: Any, chosen: Any) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": spec.name,
        "label": say(Text(spec.label), rich=True),
        "tip": tr(spec.tip),
        "kind": "switch",
        "value": _plain(AUTO if value is None and spec.accepts(AUTO) else value),
        "default": _plain(default),
        "isDefault": value == default,
        "advanced": spec.advanced,
        "chosen": brief(chosen) if is_auto(value) and not is_auto(chosen) else None,
    }
    if isinstance(spec, Number):
        low, high = spec.slider
        row |= {"kind": "number", "low": low, "high": high, "log": spec.log, "integer": spec.integer}
        row["empty"] = tr("auto") if spec.auto else tr("none") if spec.optional else ""
    elif isinstance(spec, Choice):
        row |= {"kind": "choice", "options": [[option, tr(label)] for option, label in spec.options.items()]}
        row["chosen"] = row["chosen"] and tr(spec.options.get(chosen, row["chosen"]))
    return row


def _plain(value: Any) -> Any:
    """A notebook's estimator may hold any object."""
    return value if value is None or isinstance(value, str | int | float) else type(value).__name__
