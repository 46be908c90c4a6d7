"""`sslviz check` for a whole class: the progress, the table of marks, and the students' pages."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ssl_core.algorithms import catalog
from ssl_core.checking.homework.helpers import is_helper
from ssl_core.checking.homework.marking import Marked, mark_all
from ssl_core.checking.homework.submissions import NO_CODE, Collection, safe_name
from ssl_core.checking.verdict import Verdict
from ssl_core.scenes.files import check_writable
from ssl_core.tables.table import as_text
from ssl_core.tables.writing import write_csv
from ssl_core.text import InputError, Text

from ..headless import start_qt_without_display
from ..i18n import say
from .console import note, progress_bar
from .setups import check_output

_VERDICTS = {True: "agrees", False: "differs", None: "cannot judge"}


def check_table(table: Path | None) -> None:
    """Before the work, so that none is lost."""
    if table is None:
        return
    if table.suffix.lower() != ".csv" or table.is_dir():
        raise InputError("The marks are written as CSV, so end the name with .csv.")
    check_output(table, [])
    check_writable(table)


def marked_class(collection: Collection, against: str, scratch: Path, table: Path | None) -> list[Marked]:
    submissions = collection.submissions
    if catalog.algorithm(against).guide.is_regression:
        raise InputError("{name} predicts numbers, and only algorithms for classes can be checked.", name=against)
    if len(submissions) > 1:
        note(Text("Running {n} submissions. This is no sandbox: their code can do what you can.", n=len(submissions)))
    if others := collection.passed_over:
        note(Text("Left out, as neither Python nor a notebook ({n}): {names}", n=len(others), names=others))
    pages = _pages([each.file for each in submissions], table) if table else []
    done: dict[int, Marked] = {}
    with (
        progress_bar(against, total=len(submissions), unit=" files") as bar,
        closing(mark_all(submissions, against, scratch, with_runs=bool(table))) as marking,
    ):
        for place, done[place] in marking:
            if pages:
                _write_page(done[place], pages[place])
            bar.update()
    helpers = [place for place in sorted(done) if is_helper(done[place], list(done.values()))]
    if names := [submissions[place].file for place in helpers]:
        note(Text("Left out, as part of a submission beside it ({n}): {names}", n=len(names), names=names))
    results = {place: done[place] for place in sorted(done) if place not in helpers}
    if table:
        for place in helpers:
            pages[place].unlink()
        rows = [_row(marked, f"{pages[place].parent.name}/{pages[place].name}") for place, marked in results.items()]
        write_csv(table, [["file", "verdict", "agree", "scenes", "finding", "remarks", "page"], *rows])
        note(
            Text("Saved {file}, and a page for each student in {folder}.", file=str(table), folder=str(pages[0].parent))
        )
    return list(results.values())


def summary(results: Sequence[Marked]) -> Iterator[str]:
    for marked in results:
        outcome = marked.outcome
        count = f" ({outcome.agree}/{outcome.scenes})" if isinstance(outcome, Verdict) else ""
        line = f"{marked.submission.file}: {_verdict(marked)}{count}. {_finding(marked)}".rstrip()
        yield re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)  # A terminal obeys such characters.
    yield ", ".join(f"{verdict}: {n}" for verdict, n in Counter(map(_verdict, results)).most_common())


def _pages(files: Sequence[str], table: Path) -> list[Path]:
    """Named after the part of each path that tells it from the others."""
    folder = table.with_name(f"{table.stem}-pages")
    folder.mkdir(exist_ok=True)
    shared = len(os.path.commonprefix([Path(file).parts[:-1] for file in files]))
    pages: dict[str, Path] = {}
    for file in files:
        stem = name = safe_name("-".join(Path(file).with_suffix("").parts[shared:]))[:70]
        while name.casefold() in pages:
            name = f"{stem} ({len(pages) + 1})" if name == stem else f"{name}_"
        pages[name.casefold()] = folder / f"{name}.html"
    return list(pages.values())


def _write_page(marked: Marked, path: Path) -> None:
    start_qt_without_display()
    from ..export.feedback import write_feedback

    try:
        write_feedback(marked, path)
    except Exception:  # A run that cannot be drawn must not cost the whole class its marks.
        write_feedback(Marked(marked.submission, marked.outcome, marked.code), path)


def _row(marked: Marked, page: str) -> list[str | int]:
    outcome = marked.outcome
    counts: list[str | int] = [outcome.agree, outcome.scenes] if isinstance(outcome, Verdict) else [0, ""]
    remarks = " ".join(map(say, outcome.remarks)) if isinstance(outcome, Verdict) else ""
    cells = [marked.submission.file, _verdict(marked), *counts, _finding(marked), remarks, page]
    return [as_text(cell.encode(errors="replace").decode()) if isinstance(cell, str) else cell for cell in cells]


def _verdict(marked: Marked) -> str:
    if isinstance(outcome := marked.outcome, Verdict) and outcome.has_run:
        return _VERDICTS[outcome.ok]
    return "no code" if marked.submission.problem is NO_CODE else "does not run"


def _finding(marked: Marked) -> str:
    if not isinstance(outcome := marked.outcome, Verdict):
        return say(outcome)
    if outcome.doubt:
        return say(outcome.doubt)
    return say(found.finding(), found.scene.classes) if (found := outcome.smallest) else ""
