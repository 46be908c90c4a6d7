"""A plain function with `show` calls, as an algorithm."""

import inspect
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from ssl_core.arrays import Floats, Ints
from ssl_core.fitting import labels as label_rules
from ssl_core.own import mistakes
from ssl_core.own.description import Description, is_plain, own_guide, spec_for
from ssl_core.own.models import SampledField, kept_field
from ssl_core.own.showing import listener
from ssl_core.own.source import Ending, Source
from ssl_core.own.turns import as_generator
from ssl_core.own.wrapper import Wrapper
from ssl_core.steps import CLEAR, Focus, Step, Steps
from ssl_core.text import InputError, Text

_LINKS = ("must_link", "cannot_link")


class Function(Wrapper):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self._source = function, Source(function)
        taken = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.VAR_KEYWORD]
        self._links = [p.name for p in taken if p.name in _LINKS]
        rest = [p for p in taken[1:] if p.name not in _LINKS and p.kind is not p.VAR_POSITIONAL]
        self._takes_y = bool(rest) and rest[0] is taken[1] and (rest[0].name == "y" or rest[0].default is rest[0].empty)
        keywords = rest[self._takes_y :]
        if not taken:
            raise self._mistake(self._source.first, Text("The function must take the points and labels: X, y."))
        for keyword in keywords:
            if keyword.default is keyword.empty:
                why = Text("The parameter {name} needs a default, as in {name}=1.", name=keyword.name)
                raise self._mistake(self._source.first, why)
        defaults = {p.name: p.default for p in keywords if is_plain(p.default)}
        guide = own_guide(
            self._source.name,
            self._source.summary,
            pseudocode=tuple(self._source.lines),
            steps=self._source.kinds(),
            params=tuple(spec_for(name, default) for name, default in defaults.items()),
            inputs=("links",) if self._links else (),
            uses_labels=self._takes_y and not self._links,
            baseline=Text("nearest labeled point").template,
        )
        super().__init__(Description(guide, defaults))

    def counterpart(self) -> Any:
        return KNeighborsClassifier(1)

    def _encode(self, y: Any, n_points: int) -> Ints:
        if self._links and self._takes_y:  # It classifies where there are classes, and otherwise it clusters.
            column = label_rules.as_column([None] if y is None else y)
            self._tell_of_this_fit(uses_labels=len(set(column[~label_rules.unlabeled_rows(column)])) > 1)
        return super()._encode(y, n_points)

    def _steps(self, X: Floats, codes: Ints, must_link: Any = (), cannot_link: Any = ()) -> Steps:
        given = {"must_link": must_link, "cannot_link": cannot_link}
        links = {name: np.array(given[name], dtype=int).reshape(-1, 2) for name in self._links}
        if not self._is_recorded:
            return self._call(X, codes, links, lambda step: None)
        return (yield from as_generator(partial(self._call, X, codes, links)))

    def _call(self, X: Floats, codes: Ints, links: dict[str, Ints], emit: Callable[[Step], None]) -> Ints:
        source, n_steps, n_sampled, shown, last_model = self._source, 0, 0, codes, None

        def hear(labels: Any, sentence: Any, model: Any, focus: Any, numbers: dict[str, Any]) -> None:
            nonlocal n_steps, n_sampled, shown, last_model
            if (n_steps := n_steps + 1) > mistakes.MOST_STEPS:
                raise mistakes.too_many_steps()
            if not isinstance(sentence, str):
                raise InputError("The second argument of show() is a sentence. Give a model as model=...")
            last_model = last_model if model is None else model
            if self._is_recorded:
                shown = mistakes.checked_labels(labels, len(X), self._n_classes)
                line = source.line_among(traceback.walk_stack(sys._getframe()), source.first)
                step = _step(line, sentence or Text("Line {line:d} shows the labels.", line=line), shown)
                step.metrics = mistakes.checked_numbers(numbers)
                field = None if model is None else kept_field(model, X, self._n_classes) or CLEAR
                if (n_sampled := n_sampled + isinstance(field, SampledField)) > mistakes.MOST_SAMPLED_MODELS:
                    raise mistakes.too_many_steps(mistakes.MOST_SAMPLED_MODELS)
                if field is not None:
                    step.marks["field"] = field
                if focus is not None:
                    step.marks["focus"] = Focus(mistakes.checked_focus(focus, len(X)))
                emit(step)

        # The function gets copies, so it may write into them.
        own_X, heard, ending = X.copy(), listener.set(hear), Ending(source)
        try:
            with ending.watched():
                returned = self.function(own_X, *[codes.copy()] * self._takes_y, **links, **self.settings)
            result = self._checked(returned, len(X))
            self._predict_with(last_model, X, result)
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
        self._look_over(result, codes, changed_points=last_model is not None and not np.array_equal(own_X, X))
        return result

    def _checked(self, returned: Any, n_points: int) -> Ints:
        if returned is None:
            raise InputError("The function returned nothing. End it with 'return labels'.")
        if inspect.isgenerator(returned):
            raise InputError("The function uses yield. Call show(labels) for each step, and return the labels.")
        if isinstance(returned, tuple) and len(returned) != n_points:
            raise InputError("The function returned {n} things. Return only the labels.", n=len(returned))
        return mistakes.checked_labels(returned, n_points, self._n_classes)

    def _look_over(self, result: Ints, codes: Ints, changed_points: bool) -> None:
        if changed_points:
            self._warn(Text("The function changed X in place, so its model may not fit the points on the plot."))
        if (result[codes >= 0] < 0).any():
            self._warn(Text("Labeled points came back as -1, which means no class. Classes are numbered from 0."))

    def _mistake(self, line: int, why: Text) -> mistakes.CodeError:
        return mistakes.at_line(self._source.code.co_filename, line, why)


def _step(line: int, sentence: str | Text, labels: Ints) -> Step:
    return Step(f"line-{line}", {"sentence": sentence if isinstance(sentence, Text) else str(sentence)}, labels)
