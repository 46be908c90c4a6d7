"""What goes wrong in a user's code, told with its file and line."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.own.tensors import untensored
from ssl_core.text import InputError, Text

MOST_STEPS = 10_000
MOST_SAMPLED_MODELS = 2_000
"""Each takes about 100 KB."""
MODULE_PREFIX = "sslviz_own_"
"""The name of every module that is loaded from a user's file starts with this."""
_CELL = re.compile(r"ipykernel_\d+[/\\]\d+\.py$|^<ipython-input-")
"""The made-up file of a notebook's cell, whose name would tell the user nothing."""


class CodeError(InputError):
    """The user's code has failed. The exception that it raised is this one's `__cause__`."""

    line: int | None = None


def at_line(file: str, line: int, why: Text) -> CodeError:
    name = "Cell" if _CELL.search(file) else Path(file).name
    error = CodeError("{file}, line {line:d}: {why}", file=name, line=line, why=why)
    error.line = line
    return error


def blame(error: BaseException, file: str = "") -> CodeError | None:
    """The error at the innermost line that it passed in `file` or in a loaded file, if it passed any."""
    if isinstance(error, CodeError):
        return error
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == file or str(frame.f_globals.get("__name__")).startswith(MODULE_PREFIX)
    ]
    return at_line(*places[-1], reason(error)) if places else None


def reason(error: BaseException) -> Text:
    if isinstance(error, InputError):
        return error.text
    if isinstance(error, SystemExit):
        return Text("The code calls exit(). End the algorithm with 'return labels' instead.")
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return Text("The code waits for typed input, and nobody is there to type.")
    if isinstance(error, NameError) and error.name == "show":
        return Text("show is not defined. Start the file with: from ssl_core import show")
    return Text("{kind}: {why}", kind=type(error).__name__, why=str(error).partition("\n")[0][:300])


@contextmanager
def blaming() -> Iterator[None]:
    """Turns an exception from a loaded file into a `CodeError`, and lets all others pass."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if (blamed := blame(error)) is None or blamed is error:
            raise
        raise blamed from error


def too_many_steps(most: int = MOST_STEPS) -> InputError:
    return InputError("There are more than {n} steps. Look for a loop that never ends, or show fewer.", n=most)


def checked_labels(labels: Any, n_points: int, n_classes: int) -> Ints:
    """A copy, as whole numbers."""
    array = np.asarray(labels)
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        what = f"{type(labels).__name__} {array.shape} {array.dtype}" if array.ndim else repr(labels)[:60]
        raise InputError("The labels must be one class number for each point, not {what}.", what=what)
    if len(array) != n_points:
        raise InputError(
            "There are {n} points but {labels} labels. Give one for every row of X, with -1 for no class yet.",
            n=n_points,
            labels=len(array),
        )
    if (wrong := ~np.isin(array, np.arange(-1, n_classes))).any():
        raise InputError(
            "A label is {value}. Labels are whole numbers from 0 to {last}, or -1 for no class yet.",
            value=array[wrong][0].item(),
            last=n_classes - 1,
        )
    return array.astype(int)


def checked_focus(focus: Any, n_points: int) -> Ints:
    rows = np.ravel(sorted(focus) if isinstance(focus, set) else untensored(focus))
    if rows.dtype == bool and len(rows) == n_points:
        return np.flatnonzero(rows)
    if len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n_points):
        raise InputError("focus takes row numbers from 0 to {last}, or a mask of all the points.", last=n_points - 1)
    return rows.astype(int)


def checked_numbers(numbers: dict[str, Any]) -> dict[str, float]:
    numbers = {name: untensored(value) for name, value in numbers.items()}
    for name, value in numbers.items():
        if not name.isidentifier() or np.size(value) != 1 or np.asarray(value).dtype.kind not in "biuf":
            raise InputError("show() makes a chart of '{name}', so it must be a plain name with one number.", name=name)
    return {name: float(np.asarray(value).item()) for name, value in numbers.items()}
