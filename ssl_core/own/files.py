"""Setups that name a Python file. Nothing here runs any of it."""

import re
import tokenize
from dataclasses import replace
from pathlib import Path

from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text

_FILE = re.compile(r"(?P<file>.*?\.py)(:(?P<name>\w+)(?=:|$))?(:(?P<settings>.*))?", re.I | re.S)


def split_name(words: str) -> tuple[str, str]:
    """ "NAME:KEY=VALUE,..." or "FILE.py[:NAME][:KEY=VALUE,...]" as the algorithm and its settings."""
    if (parts := _FILE.fullmatch(words)) is None:
        return words.partition(":")[0], words.partition(":")[2]
    return ":".join(filter(None, (parts["file"], parts["name"]))), parts["settings"] or ""


def names_file(words: str) -> bool:
    return _FILE.fullmatch(words) is not None


def path_of(setup: Setup) -> Path:
    return Path(setup.folder, setup.algorithm.partition(":")[0])


def not_allowed(setup: Setup) -> Text:
    return Text(
        "This scene uses {file}, and Python code runs only if you allow it. "
        "Trust it in the window, or name it with -a.",
        file=path_of(setup).name,
    )


def file_setup(words: str) -> Setup:
    """For a file that the user has named or picked, as "FILE.py[:NAME]". That is the permission to run it."""
    if (parts := _FILE.fullmatch(words)) is None or parts["settings"]:
        raise InputError("'{name}' is not of the form FILE.py or FILE.py:NAME.", name=words)
    path = Path(parts["file"]).expanduser().absolute()
    return approved(Setup(":".join(filter(None, (path.name, parts["name"]))), folder=str(path.parent.resolve())))


def approved(setup: Setup) -> Setup:
    """With the file's present text. Call it only at the user's word."""
    path = path_of(setup)
    if not path.is_file():
        raise InputError("There is no file {file}.", file=str(path))
    try:
        with tokenize.open(path) as file:
            return replace(setup, code=file.read())
    except (SyntaxError, UnicodeError):
        raise InputError("{file} is not UTF-8 text. Save it with the encoding UTF-8.", file=path.name) from None
