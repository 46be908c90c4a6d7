"""The page that a student gets back: the finding, their run beside the book's, and their code."""

import base64
from dataclasses import replace
from html import escape
from pathlib import Path

from ssl_core.checking.homework.marking import Marked, without_truth
from ssl_core.checking.verdict import Difference, Verdict
from ssl_core.runs.running import Run, run_to_end
from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import InputError

from ..i18n import language, say, tr
from .making import make_film
from .png import encoded

_STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; color: #1f2328; max-width: 56em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em } h2 { font-size: 1.1em; margin-top: 1.6em }
h1, p { overflow-wrap: anywhere } img { max-width: 100% }
.finding { border-left: 4px solid #d55e00; padding: .3em .8em; background: #fff4ec }
ol { font: 14px/1.4 ui-monospace, monospace; white-space: pre-wrap; padding-left: 4em }
li::marker { color: #656d76 } li.there { background: #ffe2cc }
"""


def write_feedback(marked: Marked, path: Path) -> None:
    """It needs no other file, has no script, and names no other student and no folder."""
    outcome, name = marked.outcome, escape(Path(marked.submission.file).name)
    found = outcome.smallest if isinstance(outcome, Verdict) else None
    lines = outcome.lines() if isinstance(outcome, Verdict) else [outcome]
    *said, last = (escape(say(line, found.scene.classes if found else ())) for line in lines)
    is_finding = found or not isinstance(outcome, Verdict)
    parts = [f"<h1>{name}</h1>", *(f"<p>{line}</p>" for line in said)]
    parts.append(f'<p class="finding">{last}</p>' if is_finding else f"<p>{last}</p>")
    if found:
        parts += _pictures(found, marked.run)
    if is_finding and marked.code:
        marks = {found.line: ' class="there"'} if found else {}
        rows = (f"<li{marks.get(n, '')}>{escape(row)} " for n, row in enumerate(marked.code.rstrip().split("\n"), 1))
        parts += [f"<h2>{escape(tr('Your code'))}</h2>", f"<ol>{'</li>'.join(rows)}</li></ol>"]
    head = (
        f'<!doctype html><html lang="{language()}"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{name}</title><style>{_STYLE}</style>'
    )
    with replacing(path) as scratch:
        scratch.write_text("\n".join([head, *parts]), encoding="utf-8", errors="replace")


def _pictures(found: Difference, theirs: Run | None) -> list[str]:
    try:
        books = run_to_end(without_truth(found.scene), found.scene.setups[1])
    except InputError:  # The figure itself can come to a dead end.
        books = None
    runs, parts = [run for run in (theirs, books) if run], []
    if runs:
        heading = tr("How the two runs end") if len(runs) == 2 else tr("The scene")
        parts += _picture(heading, found.scene, runs, None)
    if theirs and not found.has_failed and found.parting.step < len(theirs.log) - 1:
        parts += _picture(
            tr("Your step {step}", step=found.parting.step + 1), found.scene, [theirs], found.parting.step
        )
    return parts


def _picture(heading: str, scene: Scene, runs: list[Run], step: int | None) -> list[str]:
    scene = replace(without_truth(scene), setups=tuple(run.setup for run in runs))
    size = "960x480" if len(runs) == 2 else "560x480"
    film = make_film(Lesson((scene,)), scene, runs, size=size, lang=language())
    data = base64.b64encode(encoded(film.image(film.last if step is None else step))).decode()
    return [f"<h2>{escape(heading)}</h2>", f'<img alt="{escape(heading)}" src="data:image/png;base64,{data}">']
