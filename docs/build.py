"""Makes algorithms.md from the algorithms' guides, and every picture with the product: `python docs/build.py`."""

import os
import sys
import tempfile
from pathlib import Path

from sslviz.cli.main import main as sslviz

from ssl_core.algorithms import catalog
from ssl_core.params import Number
from ssl_core.text import apply_markup

DOCS = Path(__file__).parent
PICTURES = DOCS / "pictures"

INTRODUCTION = """# The algorithms

<!-- Made by build.py from each algorithm's guide. Edit the guide, not this page. -->

Figure, equation and exercise numbers are those of Zhou Zhihua's *Machine Learning*, chapter 13. Each picture shows the
algorithm's own scene: `sslviz export example -a NAME -o NAME.gif` animates it, and **Example** loads it in the window.
Every method can do worse than its supervised counterpart; [the benchmark](benchmark.md) and
[experiments](experiments.md) show when. Past its limit an algorithm refuses at once and names an alternative.
"""


def _words(template: str) -> str:
    return apply_markup(template, rich=True).replace("|", "\\|").replace("*", "\\*")


def _parameters(algorithm) -> list[str]:
    defaults = algorithm().get_params(deep=False)
    rows = ["| Parameter | Default | Values | Meaning |", "|---|---|---|---|"]
    for spec in algorithm.guide.params:
        default = defaults[spec.name]
        shown = (
            f"{default:g}" if isinstance(spec, Number) and isinstance(default, int | float) else str(default).lower()
        )
        rows.append(f"| `{spec.name}` | {shown} | {spec.allowed()} | {_words(spec.tip)} |")
    return rows


def reference() -> str:
    lines = [INTRODUCTION, "| Family | Command name | Class |", "|---|---|---|"]
    for name, algorithm in catalog.algorithms().items():
        lines.append(f"| {algorithm.guide.family.value} | [`{name}`](#{name}) | `{algorithm.__name__}` |")
    for name, algorithm in catalog.algorithms().items():
        guide = algorithm.guide
        lines += [
            f"\n## {name}\n",
            f"**{guide.title}** ({guide.citation}). {_words(guide.summary)}\n",
            f"- **It assumes:** {_words(guide.assumption)}",
            f"- **When it fails:** {_words(guide.fails)}",
            f"- **Limits:** {_words(guide.limits)}\n",
            *_parameters(algorithm),
        ]
    return "\n".join(lines) + "\n"


def _export(*arguments: str, name: str) -> None:
    if sslviz(["export", *arguments, "-o", str(PICTURES / name)]) != 0:
        raise SystemExit(f"Cannot make {name}")


def _telling_step(algorithm) -> int:
    """A notable step well into the run, where the idea is at work; else the last."""
    from ssl_core.runs.running import run_to_end
    from ssl_core.scenes.builtin import example

    log = run_to_end(example(algorithm.guide)).log
    middle = [frame.index for frame in log if frame.kind.notable and len(log) / 3 < frame.index < len(log) - 2]
    return middle[len(middle) // 2] + 1 if middle else len(log)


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
    _export("example", "-a", "tsvm", "--inside", "--formula", "--speed", "2", name="tsvm.gif")
    for name, algorithm in catalog.algorithms().items():
        _export(
            "example", "-a", name, "--inside", "--formula", "--steps", str(_telling_step(algorithm)), name=f"{name}.png"
        )
    _screenshots()


if __name__ == "__main__":
    main()
