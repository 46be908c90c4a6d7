"""Is mine right? Run your algorithm on many small scenes, and hold each result to what the book allows.

Give several files, notebooks, folders or zip files to mark a whole class. Each submission runs in its own process and
scratch folder, under limits of time and memory. That is no sandbox: the code can do whatever you can on this computer.

The status is 0 if they agree on every scene, 1 if not, and 2 if one file cannot be judged."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from ssl_core.checking.guard import check
from ssl_core.checking.homework.marking import Marked
from ssl_core.checking.homework.submissions import NO_CODE, Collection
from ssl_core.checking.verdict import Verdict
from ssl_core.own.files import file_setup, names_file, path_of
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Lesson
from ssl_core.scenes.scene_file import save_lesson
from ssl_core.text import InputError, Text

from ..i18n import say
from .marks import check_table, marked_class, summary

# The scene runs the file anew each time it is saved, so these words must stay true once it is mended.
_TITLE = Text("Your file beside the book's. The notes have what the check found.")
_HOW_TO_READ = Text(
    "The two runs count their steps differently, so compare their ends, and step back through yours alone. "
    "Once you have mended your file, check it again: this is only one scene."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "your FILE.py[:NAME], with one of its functions or classes; or a class's files, notebooks, folders and zips"
    parser.add_argument("files", nargs="+", metavar="FILE_OR_FOLDER", help=about)
    parser.add_argument("--against", required=True, metavar="NAME", help="an algorithm from 'sslviz list'")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    about = "a table with a row for each file; a page for each student goes into the folder MARKS-pages"
    parser.add_argument("-o", "--output", type=Path, metavar="MARKS.csv", help=about)


def main(args: argparse.Namespace) -> int:
    first, *others = args.files
    is_one = not others and not Path(first).is_dir() and (names_file(first) or first.lower().endswith(".ipynb"))
    if is_one and names_file(first) and not args.output:
        return _report(check(file_setup(first), args.against), args.json)
    check_table(args.output)
    with tempfile.TemporaryDirectory(prefix="sslviz-marking-", ignore_cleanup_errors=True) as scratch:
        collection = Collection(Path(scratch))
        for words in args.files:
            collection.add(words, is_alone=not others)
        if all(each.problem is NO_CODE for each in collection.submissions):
            raise InputError("There is no Python file or notebook in {names}.", names=args.files)
        results = marked_class(collection, args.against, Path(scratch), args.output)
    if is_one:
        outcome = _lasting(results[0])
        if isinstance(outcome, Text):
            raise InputError("{note}", note=outcome)
        return _report(outcome, args.json)
    if args.json:
        print(json.dumps([_facts(marked, args.against) for marked in results], indent=2))
    else:
        print(*summary(results), sep="\n")
    return 0 if all(isinstance(marked.outcome, Verdict) and marked.outcome.ok for marked in results) else 1


def _report(verdict: Verdict, as_json: bool) -> int:
    facts, lines, found = _with_scene(verdict), verdict.lines(), verdict.smallest
    if found:
        lines.append(Text("To see the two side by side: {command}", command=facts["smallest"]["command"]))
    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        print(*(say(line, found.scene.classes if found else ()) for line in lines), sep="\n")
    return {True: 0, False: 1, None: 2}[verdict.ok]


def _facts(marked: Marked, against: str) -> dict[str, Any]:
    file, outcome = marked.submission.file, _lasting(marked)
    if isinstance(outcome, Verdict):
        return {"file": file, **_with_scene(outcome)}
    return {"file": file, **Verdict(Path(file).name, against, 0, 0).as_dict(), "ok": False, "error": str(outcome)}


def _lasting(marked: Marked) -> Verdict | Text:
    """Its scene names a file that outlasts the scratch folder: the student's own, or else a copy of their code."""
    verdict, path = marked.outcome, marked.submission.path
    if not isinstance(verdict, Verdict) or (found := verdict.smallest) is None:
        return verdict
    mine, ours = found.scene.setups
    if not (path.is_file() and path.name == path_of(mine).name):
        path = _new_folder() / path_of(mine).name
        path.write_text(marked.code, encoding="utf-8")
    scene = replace(found.scene, setups=(replace(mine, folder=str(path.parent.resolve())), ours))
    return replace(verdict, smallest=replace(found, scene=scene))


def _with_scene(verdict: Verdict) -> dict[str, Any]:
    """The verdict's facts. The scene where the two differ is saved."""
    facts = verdict.as_dict()
    if found := verdict.smallest:
        path = _new_folder() / f"{path_of(found.scene.setups[0]).stem}-and-{verdict.against}.json"
        *context, finding = verdict.lines()
        told = [Text("When your file was checked: {finding}", finding=finding), *context]
        notes = "\n".join(say(line, found.scene.classes) for line in [*told, *[_HOW_TO_READ] * (not found.has_failed)])
        save_lesson(Lesson((replace(found.scene, title=say(_TITLE), notes=escaped(notes)),)), path)
        facts["smallest"] |= {"scene": str(path), "command": _command("sslviz", str(path))}
    return facts


def _new_folder() -> Path:
    """There a file can replace none of the user's."""
    return Path(tempfile.mkdtemp(prefix="sslviz-check-"))


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
