"""List the algorithms with their parameters, the data sets and the lessons."""

import argparse
import json
from typing import Any

from ssl_core.algorithms import catalog
from ssl_core.lessons.files import load_lesson
from ssl_core.scenes.builtin import GENERATED, TITLES
from ssl_core.text import Text

from ..models.lessons import lesson_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def inventory() -> dict[str, list[dict[str, Any]]]:
    algorithms = []
    for name, algorithm in catalog.algorithms().items():
        guide, defaults = algorithm.guide, algorithm().get_params(deep=False)
        parameters = [
            {"name": s.name, "default": defaults[s.name], "allowed": str(s.allowed()), "help": str(Text(s.tip))}
            for s in guide.params
        ]
        about = {"name": name, "title": guide.title, "summary": str(Text(guide.summary))}
        algorithms.append(about | {"parameters": parameters, "inside": [view.name for view in algorithm.inside]})
    return {
        "algorithms": algorithms,
        "datasets": [{"name": n, "title": str(title), "generated": n in GENERATED} for n, title in TITLES.items()],
        "lessons": [{"name": name, "title": load_lesson(path).title} for name, path in lesson_files().items()],
    }


def main(args: argparse.Namespace) -> None:
    found = inventory()
    if args.json:
        print(json.dumps(found))
        return
    for section, heading in (("algorithms", "Algorithms"), ("datasets", "\nData sets"), ("lessons", "\nLessons")):
        print(heading)
        for entry in found[section]:
            print(f"  {entry['name']:<27} {entry['title']}")
            if views := entry.get("inside"):
                print(f"      {'--inside':<28}{', '.join(views)}")
            for parameter in entry.get("parameters", ()):
                setting = f"{parameter['name']}={str(parameter['default']).lower()}"
                print(f"      {setting:<28}{parameter['allowed']}")
