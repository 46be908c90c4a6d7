"""An experiment's results, and their forms: a table, CSV and JSON. It loads quickly, for the window's sake."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ssl_core.experiments.plan import Plan
from ssl_core.experiments.scores import Accuracies, Scores, SquaredErrors
from ssl_core.scenes.files import replacing
from ssl_core.tables.table import as_text
from ssl_core.tables.writing import write_csv
from ssl_core.text import InputError, Text, Translate

_NO_VALUE = "–"
_MEASURES = ("accuracy", "supervised_accuracy", "gain", "gain_low", "gain_high", "hurt")
_ERROR_MEASURES = ("squared_error", "supervised_squared_error", *_MEASURES[2:])


@dataclass(frozen=True)
class Result:
    """One algorithm on one data set with one number of labels."""

    dataset: str
    algorithm: str
    params: Mapping[str, Any]
    standardized: bool
    labels_per_class: int | None
    n_labeled: int
    n_unlabeled: int
    n_test: int
    n_unknown: int
    """Those of the unlabeled points whose class nobody knows."""
    repeats: int
    """Those that finished."""
    unlabeled: Scores | None
    test: Scores | None
    """None for a purely transductive method."""
    error: Text | None
    """Why some or all repeats did not finish."""
    warnings: tuple[Text, ...]

    @property
    def has_squared_errors(self) -> bool:
        return isinstance(self.unlabeled or self.test, SquaredErrors)

    def scored(self) -> list[tuple[str, Scores]]:
        return [(name, scores) for name, scores in (("unlabeled", self.unlabeled), ("test", self.test)) if scores]


@dataclass(frozen=True, repr=False)
class Report:
    plan: Plan
    results: tuple[Result, ...]
    curve: tuple[Result, ...] = ()

    @property
    def has_squared_errors(self) -> bool:
        return any(result.has_squared_errors for result in (*self.results, *self.curve))

    def __repr__(self) -> str:
        return self.as_table()

    def as_dict(self) -> dict[str, Any]:
        """Only what JSON can hold, and nothing that varies between identical calls."""

        def plain(result: Result) -> dict[str, Any]:
            words = {"error": result.error and str(result.error), "warnings": [str(text) for text in result.warnings]}
            return asdict(result) | words

        return {
            "plan": asdict(self.plan),
            "results": [plain(result) for result in self.results],
            "curve": [plain(result) for result in self.curve],
        }

    def as_table(self, translate: Translate = str) -> str:
        blocks = []
        for dataset in dict.fromkeys(result.dataset for result in self.results):
            results = [result for result in self.results if result.dataset == dataset]
            curve = [result for result in self.curve if result.dataset == dataset]
            sizes = describe_sizes(results[0], self.plan).render(translate)
            blocks.append(f"{dataset}: {sizes}" if dataset else sizes)
            blocks.append(_table(results, translate))
            if curve:
                blocks.append(_table(curve, translate, counts_labels=True))
            if notes := remarks(results + curve, self.plan):
                blocks.append("\n".join(note.render(translate) for note in notes))
        return "\n\n".join(blocks)


def headings() -> list[Text]:
    return [
        Text("Algorithm"),
        Text("Scored on"),
        Text("Labels only"),
        Text("With unlabeled"),
        Text("Gain"),
        Text("95% interval"),
        Text("Hurt"),
    ]


def cells_of(rows: str, scores: Scores, translate: Translate) -> list[str]:
    """What stands under each heading after the first."""
    n, form = (len(scores.accuracies), ".4f") if isinstance(scores, Accuracies) else (len(scores.squared_errors), ".4g")
    own, supervised = scores.means
    return [
        (Text("test points") if rows == "test" else Text("unlabeled points")).render(translate),
        f"{supervised:{form}}",
        f"{own:{form}}",
        f"{scores.gain:+z{form}}",
        _NO_VALUE if scores.gain_low is None else f"[{scores.gain_low:+z{form}}, {scores.gain_high:+z{form}}]",
        f"{round(scores.hurt * n)}/{n}",
    ]


def describe_sizes(result: Result, plan: Plan) -> Text:
    sizes = _sizes(result, plan)
    return Text("{sizes}; standardized features", sizes=sizes) if result.standardized else sizes


def _sizes(result: Result, plan: Plan) -> Text:
    sizes = {"labeled": result.n_labeled, "unlabeled": result.n_unlabeled, "test": result.n_test, "n": plan.repeats}
    if result.has_squared_errors:
        return Text(
            "{labeled} labeled, {unlabeled} unlabeled and {test} test points; "
            "mean squared error over {n} {n:split|splits}, and the gain is how far it falls",
            **sizes,
        )
    return Text(
        "{labeled} labeled, {unlabeled} unlabeled and {test} test points; mean accuracy over {n} {n:split|splits}",
        **sizes,
    )


def remarks(results: Sequence[Result], plan: Plan, titles: Mapping[str, str] = {}) -> list[Text]:
    """Each algorithm's failures and warnings, once for each kind."""
    notes: dict[tuple[str, str], Text] = {}
    if unknown := results[0].n_unknown:
        notes["", ""] = Text("Points of unknown class ({n}) are always unlabeled, and are never scored.", n=unknown)
        if results[0].has_squared_errors:
            notes["", ""] = Text("Points of unknown value ({n}) are always unlabeled, and are never scored.", n=unknown)
    for result in results:
        name = titles.get(result.algorithm, result.algorithm)
        said = [(text, Text("{name}: {note}", name=name, note=text)) for text in result.warnings]
        if result.error:
            failure = Text(
                "{name} did not finish {failed} of {n} repeats with {labeled} labels. {why}",
                name=name,
                failed=plan.repeats - result.repeats,
                n=plan.repeats,
                labeled=result.n_labeled,
                why=result.error,
            )
            said.insert(0, (result.error, failure))
        for cause, note in said:
            notes.setdefault((result.algorithm, cause.template), note)
    return list(notes.values())


def _table(results: Sequence[Result], translate: Translate, counts_labels: bool = False) -> str:
    first, *others = headings()
    rows = [[title.render(translate) for title in (first, Text("Labels"), *others)]]
    for result in results:
        scored = [cells_of(name, scores, translate) for name, scores in result.scored()]
        rows += [[result.algorithm, str(result.n_labeled), *cells] for cells in scored or [[_NO_VALUE] * 6]]
    return _aligned(rows, 3) if counts_labels else _aligned([[row[0], *row[2:]] for row in rows], 2)


def _aligned(rows: list[list[str]], n_left: int) -> str:
    def width(cell: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in cell)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(c: int, cell: str) -> str:
        gap = " " * (widths[c] - width(cell))
        return cell + gap if c < n_left else gap + cell

    return "\n".join("  ".join(padded(c, cell) for c, cell in enumerate(row)) for row in rows)


def save_json(report: Report, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(report.as_dict(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def save_csv(report: Report, path: Path) -> None:
    """One row per data set, algorithm, number of labels and set of scored points."""
    sizes = ("labels_per_class", "n_labeled", "n_unlabeled", "n_test", "repeats")
    measures = _ERROR_MEASURES if report.has_squared_errors else _MEASURES
    rows: list[list[Any]] = [["dataset", "algorithm", "part", *sizes, "scored_on", *measures, "error"]]
    for part, results in (("results", report.results), ("curve", report.curve)):
        for result in results:
            start = [as_text(result.dataset), as_text(result.algorithm), part, *(getattr(result, s) for s in sizes)]
            measured = [[name, *(getattr(scores, m) for m in measures)] for name, scores in result.scored()]
            error = as_text(str(result.error or ""))
            rows += [[*start, *cells, error] for cells in measured or [[""] * (1 + len(_MEASURES))]]
    write_csv(path, rows)


WRITERS = {".csv": save_csv, ".json": save_json}
PICTURES = (".png", ".svg", ".pdf")
"""The app draws these."""


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (known := [*WRITERS, *PICTURES]):
        raise InputError("Results are saved as {known}, and {file} is none of these.", file=path.name, known=known)
