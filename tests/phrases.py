"""Collects every English phrase that the product can show. `python -m tests.phrases` lists those with no Chinese."""

import ast
import json
from pathlib import Path

from sslviz import i18n

from ssl_core.algorithms import catalog
from ssl_core.params import Choice
from ssl_core.runs.labels_only import LabelsOnly

ROOT = Path(__file__).parent.parent


def _guide_phrases(guide):
    yield from (guide.title, guide.summary, guide.assumption, guide.fails, guide.baseline)
    yield from (line.strip() for line in guide.pseudocode)
    for kind in guide.steps.values():
        yield from (kind.name, kind.sentence, kind.practice and kind.practice.prompt)
    yield from guide.repeats.values()
    for spec in guide.params:
        yield from (spec.label, spec.tip)
        if isinstance(spec, Choice):
            yield from spec.options.values()
    for chart in guide.charts:
        yield from (chart.title, *chart.series.values())


def _source_phrases(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            name = getattr(node.func, "id", "")
            if name in ("Text", "tr") or name.endswith("InputError"):
                yield node.args[0].value


def phrases():
    """Each phrase, with the file that it comes from."""
    found = {}
    for path in sorted([*ROOT.glob("app/**/*.py"), *ROOT.glob("ssl_core/**/*.py")]):
        found |= dict.fromkeys(_source_phrases(path), str(path.relative_to(ROOT)))
    for algorithm in [*catalog.algorithms().values(), LabelsOnly]:
        words = [*_guide_phrases(algorithm.guide), *(view.title for view in algorithm.inside)]
        found |= dict.fromkeys(words, algorithm.__module__.replace(".", "/") + ".py")
    return {phrase: home for phrase, home in found.items() if phrase}


if __name__ == "__main__":
    for phrase, home in sorted(phrases().items(), key=lambda item: item[1]):
        if phrase not in i18n.catalog("zh"):
            print(home, json.dumps(phrase, ensure_ascii=False))
