"""A plain function with `show` calls, as an algorithm."""

import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from ssl_core.arrays import Floats, Ints
from ssl_core.fitting import labels as label_rules
from ssl_core.own import mistakes
from ssl_core.own.description import Description, own_guide, spec_for
from ssl_core.own.exchange import Exchange
from ssl_core.own.marks import marks_of
from ssl_core.own.models import SampledField, kept_field
from ssl_core.own.roles import Roles
from ssl_core.own.showing import listener
from ssl_core.own.source import Ending, Source, code_of
from ssl_core.own.turns import as_generator
from ssl_core.own.wrapper import Wrapper
from ssl_core.params import is_auto
from ssl_core.scenes.edges import as_edges
from ssl_core.steps import CLEAR, Focus, Step, Steps
from ssl_core.text import InputError, Text

Named = dict[str, Any]
_INPUTS = {"k": "n_classes", "edges": "edges"}
_CLUSTERS = 3
"""The k of a scene that has no classes to count."""


def call_with(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    """With those of `values` that it has a parameter for."""
    bound = inspect.signature(function).bind_partial()
    bound.arguments.update({name: values[name] for name in bound.signature.parameters if name in values})
    return function(*bound.args, **bound.kwargs)


class Function(Wrapper):
    def __init__(self, function: Any) -> None:
        self.function = function
        name, self._source, parameters = self._read()
        try:
            self.roles = roles = Roles(name, parameters, code_of(self._whole), isinstance(self._whole, type))
        except InputError as error:
            raise self._mistake(self._source.first, error.text) from None
        guide = own_guide(
            name,
            self._source.summary,
            pseudocode=tuple(self._source.lines),
            steps=self._source.kinds(),
            params=tuple(spec_for(name, default) for name, default in roles.defaults.items()),
            inputs=tuple(name for role, name in _INPUTS.items() if role in roles.names)
            + ("links",) * bool(roles.links),
            uses_labels=roles.takes_labels and not roles.links,
            baseline=Text("nearest labeled point").template,
        )
        super().__init__(Description(guide, roles.defaults, roles.reading()))

    @property
    def _whole(self) -> Any:
        """The definition that holds the algorithm."""
        return self._source.function

    def _read(self) -> tuple[str, Source, list[inspect.Parameter]]:
        source = Source(self.function)
        return source.name, source, list(inspect.signature(self.function).parameters.values())

    def counterpart(self) -> Any:
        return KNeighborsClassifier(1)

    def _encode(self, y: Any, n_points: int) -> Ints:
        # It classifies where there are classes, and otherwise it clusters.
        if self.roles.links and self.roles.takes_labels:
            column = label_rules.as_column([None] if y is None else y)
            self._tell_of_this_fit(uses_labels=len(set(column[~label_rules.unlabeled_rows(column)])) > 1)
        return super()._encode(y, n_points)

    def _steps(
        self, X: Floats, codes: Ints, must_link: Any = (), cannot_link: Any = (), n_classes: int = 0, edges: Any = None
    ) -> Steps:
        exchange = Exchange(self.roles, X, codes, self._n_classes)
        k = self._n_classes if self.guide.uses_labels else n_classes if n_classes > 1 else _CLUSTERS
        values = exchange.arguments(k, {"must_link": must_link, "cannot_link": cannot_link}, edges)
        values |= {name: value for name, value in self.settings.items() if not (name in values and is_auto(value))}
        if not self._is_recorded:
            return self._call(X, codes, exchange, values, lambda step: None)
        graph: Named = {} if edges is None else {"edges": as_edges(edges, len(X)).mark}

        def run(emit: Callable[[Step], None]) -> Ints:
            def with_graph_once(step: Step) -> None:
                step.marks = graph | step.marks
                graph.clear()
                emit(step)

            return self._call(X, codes, exchange, values, with_graph_once)

        return (yield from as_generator(run))

    def _call(
        self, X: Floats, codes: Ints, exchange: Exchange, values: dict[str, Any], emit: Callable[[Step], None]
    ) -> Ints:
        source, n_steps, n_sampled, shown, last_model = self._source, 0, 0, codes, None

        def hear(labels: Any, sentence: Any, model: Any, focus: Any, shapes: Named, numbers: Named) -> None:
            nonlocal n_steps, n_sampled, shown, last_model
            if (n_steps := n_steps + 1) > mistakes.MOST_STEPS:
                raise mistakes.too_many_steps()
            if not isinstance(sentence, str):
                raise InputError("The second argument of show() is a sentence. Give a model as model=...")
            last_model = last_model if model is None else model
            if self._is_recorded:
                shown = exchange.labels(labels)
                line = source.line_among(traceback.walk_stack(sys._getframe()), source.first)
                step = _step(line, sentence or Text("Line {line:d} shows the labels.", line=line), shown)
                counts = {name: shapes.pop(name) for name, it in [*shapes.items()] if _is_number(it)}
                step.metrics = mistakes.checked_numbers(numbers | counts)
                step.marks |= marks_of(shapes, exchange.order, X.shape[1], self._n_classes)
                field = None if model is None else kept_field(model, X, self._n_classes) or CLEAR
                if (n_sampled := n_sampled + isinstance(field, SampledField)) > mistakes.MOST_SAMPLED_MODELS:
                    raise mistakes.too_many_steps(mistakes.MOST_SAMPLED_MODELS)
                if field is not None:
                    step.marks["field"] = field
                if focus is not None:
                    step.marks["focus"] = Focus(exchange.focus(focus, labels))
                emit(step)

        heard, ending = listener.set(hear), Ending(source)
        try:
            with ending.watched():
                result, model = self._answer(values, exchange, X, codes)
            self._predict_with(last_model if model is None else model, X, result)
        except (Exception, SystemExit) as error:
            file, passed = source.code.co_filename, [*traceback.walk_tb(error.__traceback__)]
            blamed = mistakes.blame(error, file) or self._mistake(ending.line, mistakes.reason(error))
            emit(_step(source.line_among(passed[::-1], ending.line), blamed.text, shown))
            raise blamed from error
        finally:
            listener.reset(heard)
        if n_steps == 0:
            emit(_step(source.first, Text("The start. Call show(labels) wherever you want to see a step."), codes))
        if n_steps == 0 or (result != shown).any():
            emit(_step(ending.line, Text("The function returns these labels."), result))
        is_moved = "X" in self.roles.names and not np.array_equal(values[self.roles.names["X"]], X[exchange.order])
        self._look_over(result, codes, changed_points=last_model is not None and is_moved)
        return result

    def _answer(self, values: Named, exchange: Exchange, X: Floats, codes: Ints) -> tuple[Ints, Any]:
        """Runs the user's code. Gives each point's class, and a model for new points if there is one."""
        returned = call_with(self.function, values)
        if returned is None:
            raise InputError("The function returned nothing. End it with 'return labels'.")
        if inspect.isgenerator(returned):
            raise InputError("The function uses yield. Call show(labels) for each step, and return the labels.")
        if hasattr(returned, "predict"):
            return self._predicted(returned, exchange, X, codes)
        return exchange.result(returned), None

    def _predicted(self, model: Any, exchange: Exchange, X: Floats, codes: Ints) -> tuple[Ints, Any]:
        predicted = model.predict(X[exchange.order])
        labels = np.where(codes >= 0, codes, exchange.result(predicted))
        return labels, model if len(predicted) == len(X) else None

    def _look_over(self, result: Ints, codes: Ints, changed_points: bool) -> None:
        if changed_points:
            self._warn(Text("The function changed X in place, so its model may not fit the points on the plot."))
        if (result[codes >= 0] < 0).any():
            self._warn(Text("Labeled points came back as -1, which means no class. Classes are numbered from 0."))

    def _mistake(self, line: int, why: Text) -> mistakes.CodeError:
        return mistakes.at_line(self._source.code.co_filename, line, why)


def _is_number(value: Any) -> bool:
    """`edges=12` is a chart like any other."""
    return isinstance(value, Real) or getattr(value, "ndim", None) == 0


def _step(line: int, sentence: str | Text, labels: Ints) -> Step:
    return Step(f"line-{line}", {"sentence": sentence if isinstance(sentence, Text) else str(sentence)}, labels)
