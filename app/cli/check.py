"""Is mine right? Run your algorithm on many small scenes, and hold each result to what the book allows.

The status is 0 if they agree on every scene, 1 if not, and 2 if the check cannot judge."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from ssl_core.checking.guard import check
from ssl_core.own.files import file_setup, path_of
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Lesson
from ssl_core.scenes.scene_file import save_lesson
from ssl_core.text import Text

from ..i18n import say

# The scene runs the file anew each time it is saved, so these words must stay true once it is mended.
_TITLE = Text("Your file beside the book's. The notes have what the check found.")
_HOW_TO_READ = Text(
    "The two runs count their steps differently, so compare their ends, and step back through yours alone. "
    "Once you have mended your file, check it again: this is only one scene."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mine", metavar="FILE.py[:NAME]", help="your file, and which of its functions or classes")
    parser.add_argument("--against", required=True, metavar="NAME", help="an algorithm from 'sslviz list'")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def main(args: argparse.Namespace) -> int:
    mine = file_setup(args.mine)
    verdict = check(mine, args.against)
    facts, lines, found = verdict.as_dict(), verdict.lines(), verdict.smallest
    if found:
        # In a new folder it can replace none of the user's files.
        path = Path(tempfile.mkdtemp(prefix="sslviz-check-"), f"{path_of(mine).stem}-and-{args.against}.json")
        *context, finding = lines
        told = [Text("When your file was checked: {finding}", finding=finding), *context]
        notes = "\n".join(say(line, found.scene.classes) for line in [*told, *[_HOW_TO_READ] * (not found.has_failed)])
        save_lesson(Lesson((replace(found.scene, title=say(_TITLE), notes=escaped(notes)),)), path)
        command = _command("sslviz", str(path))
        facts["smallest"] |= {"scene": str(path), "command": command}
        lines.append(Text("To see the two side by side: {command}", command=command))
    if args.json:
        print(json.dumps(facts, indent=2))
    else:
        print(*(say(line, found.scene.classes if found else ()) for line in lines), sep="\n")
    return {True: 0, False: 1, None: 2}[verdict.ok]


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
