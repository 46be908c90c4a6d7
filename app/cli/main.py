"""The `sslviz` command."""

import argparse
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ssl_core.jobs.collecting import collecting_seldom, loading_libraries

from ..headless import ignore_windows_theme
from ..i18n import say
from ..messages import EXPECTED, message_for
from .signals import stopping_by_exception

_COMMANDS = {"list": "listing"} | {name: name for name in ("run", "export", "serve", "evaluate", "check")}
_OVERVIEW = """Step through semi-supervised learning algorithms.

  sslviz [SOURCE]     open the window
  sslviz list         algorithms with their parameters, data sets and lessons
  sslviz run          run an algorithm and print its labels
  sslviz export       save a run as an animation, a picture, a handout or slides
  sslviz serve        let students change a lesson's scenes in their browsers
  sslviz evaluate     did the unlabeled points help?
  sslviz check        is my own version of an algorithm right? Or mark a whole class

Each command has its own --help."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sslviz: {message}. See '{self.prog} --help'.\n")


def _anchored(value: object) -> object:
    """The user's own code may change the working folder before a file is written."""
    if isinstance(value, list):
        return [_anchored(each) for each in value]
    return value.absolute() if isinstance(value, Path) else value


def _anchor_names(args: argparse.Namespace) -> None:
    """SOURCE and `-a` take names as well as paths. A Python file is loaded before either is read."""
    from ssl_core.own.files import names_file

    algorithms = getattr(args, "algorithm", None)
    if not isinstance(algorithms, list) or not any(map(names_file, algorithms)):
        return
    from .source import is_name

    def anchored(words: str, is_path: bool) -> str:
        return os.path.join(os.getcwd(), os.path.expanduser(words)) if is_path else words

    args.algorithm = [anchored(words, names_file(words)) for words in algorithms]
    if source := getattr(args, "source", None):
        args.source = anchored(source, not is_name(source) and os.path.exists(source))
    if sources := getattr(args, "sources", None):
        args.sources = [anchored(source, not is_name(source) and os.path.exists(source)) for source in sources]


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stdout is None:  # A program that was started without a console has no streams.
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in _COMMANDS else None
    with loading_libraries():
        command = import_module(f".{_COMMANDS[name] if name else 'window'}", __package__)
    parser = _Parser(
        prog=f"sslviz {name}" if name else "sslviz",
        description=command.__doc__ if name else _OVERVIEW,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console can show ξ or Chinese.
    try:
        with stopping_by_exception(), nullcontext() if name in (None, "serve") else collecting_seldom():
            args = argparse.Namespace(**{key: _anchored(arg) for key, arg in vars(parser.parse_args(words)).items()})
            _anchor_names(args)
            if name is None:
                ignore_windows_theme()
            status = command.main(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        is_our_fault = not isinstance(error, EXPECTED)
        if is_our_fault:
            traceback.print_exception(error)
        print(f"sslviz: {say(message_for(error))}", file=sys.stderr)
        return 1 if is_our_fault else 2
    return status
