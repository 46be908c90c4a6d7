"""Makes algorithms.md from the algorithms' folders. With `--pictures`, it also has the product make every picture."""

import os
import sys
import tempfile
from importlib import import_module
from itertools import groupby
from pathlib import Path

from sslviz.cli.main import main as sslviz

from ssl_core.algorithms import catalog
from ssl_core.params import Number
from ssl_core.text import apply_markup

DOCS = Path(__file__).parent
PICTURES = DOCS / "pictures"

INTRODUCTION = """# The algorithms

<!-- Made by build.py from each algorithm's folder. Edit its guide, views or docstring, and not this page. -->

![TSVM beside its inside view `losses`](pictures/losses.png)

To see any of them on its own scene, click **Example** and **Inside** in the window, or run
`sslviz export example -a NAME --inside -o NAME.gif`. `--inside VIEW` chooses among its views. Figure and equation
numbers are those of Zhou Zhihua's *Machine Learning*, chapter 13. Every method [can do worse](results.md) than the
labels alone. Past its limit, an algorithm refuses at once and names an alternative.
"""


def _words(template: str) -> str:
    return apply_markup(template, rich=True).replace("|", "\\|").replace("*", "\\*")


def _notes(algorithm, levels_up: int) -> list[str]:
    """What the docstring of its folder (1) or of its family's (2) says after the first line."""
    text = import_module(algorithm.__module__.rsplit(".", levels_up)[0]).__doc__ or ""
    return text.strip().split("\n\n")[1:]


def _parameters(algorithm) -> list[str]:
    defaults, rows = algorithm().get_params(deep=False), []
    for spec in algorithm.guide.params:
        default = defaults[spec.name]
        shown = (
            f"{default:g}" if isinstance(spec, Number) and isinstance(default, int | float) else str(default).lower()
        )
        rows.append(f"| `{spec.name}` | {shown} | {spec.allowed()} | {_words(spec.tip)} |")
    return rows


def _views(algorithm) -> list[str]:
    return [f"- **Inside view `{view.name}`:** {view.reading or view.title}" for view in algorithm.inside]


def _details(views: list[str], parameters: list[str]) -> list[str]:
    header = ["| Parameter | Default | Values | Meaning |", "|---|---|---|---|"]
    return ["\n".join(lines) for lines in (views, parameters and header + parameters) if lines]


def _family(members) -> list[str]:
    """What all members have alike stands once, at the top."""

    def shared(lines_of) -> list[str]:
        first, *others = map(lines_of, members)
        return [line for line in first if others and all(line in other for other in others)]

    views, parameters = shared(_views), shared(_parameters)
    parts = [f"## {members[0].guide.family.value}", *_notes(members[0], 2)]
    if views or parameters:
        parts += ["All of them have:", *_details(views, parameters)]
    for algorithm in members:
        guide = algorithm.guide
        facts = {"It assumes": guide.assumption, "When it fails": guide.fails, "Limits": guide.limits}
        parts += [
            f"### {guide.name}",
            f"**{guide.title}**, `{algorithm.__name__}`. {guide.citation}. {_words(guide.summary)}",
            *_notes(algorithm, 1),
            *_details(
                [f"- **{name}:** {_words(words)}" for name, words in facts.items()]
                + [line for line in _views(algorithm) if line not in views],
                [row for row in _parameters(algorithm) if row not in parameters],
            ),
        ]
    return parts


def reference() -> str:
    families = [list(members) for _, members in groupby(catalog.algorithms().values(), lambda a: a.guide.family)]
    contents = ["| Family | Algorithms |", "|---|---|"]
    for members in families:
        links = ", ".join(f"[`{each.guide.name}`](#{each.guide.name})" for each in members)
        contents.append(f"| {members[0].guide.family.value} | {links} |")
    parts = [INTRODUCTION.strip(), "\n".join(contents), *(part for members in families for part in _family(members))]
    return "\n\n".join(parts) + "\n"


def _export(arguments: str, name: str) -> None:
    if sslviz(["export", *arguments.split(), "-o", str(PICTURES / name)]) != 0:
        raise SystemExit(f"Cannot make {name}")


def _screenshots() -> None:
    from PySide6.QtTest import QTest
    from sslviz.models.lessons import lesson_files
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core.lessons.files import load_lesson
    from ssl_core.scenes.builtin import example
    from ssl_core.scenes.scene import Lesson

    tsvm = Lesson((example(catalog.algorithm("tsvm").guide),))
    shots = (("window", "en", tsvm, 41), ("window-zh", "zh", load_lesson(lesson_files()["watermelons"]), 21))
    for name, language, lesson, step in shots:
        with tempfile.TemporaryDirectory() as folder:
            window = MainWindow(lesson, Preferences(Path(folder)), language)
            window.showNormal()
            window.resize(1280, 720)
            while not window.session.is_complete:
                QTest.qWait(50)
            window.session.player.seek(step)
            QTest.qWait(2000)
            window.grab().save(str(PICTURES / f"{name}.png"))
            window.close()


def main() -> None:
    from PySide6.QtWidgets import QApplication

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    (DOCS / "algorithms.md").write_text(reference(), encoding="utf-8")
    if "--pictures" not in sys.argv:
        return
    _export("overlap -a tsvm", "tsvm.gif")
    _export("example -a tsvm --inside losses --formula --steps 42", "losses.png")
    _export("example -a label-propagation --inside neighbors --steps 9", "inside.png")
    _export("chapter-13 --scene 5", "course.png")
    _screenshots()


if __name__ == "__main__":
    main()
