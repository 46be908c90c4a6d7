"""A submission of several files has one algorithm. The others only help it or try it out, and get no mark."""

import sys
from collections.abc import Sequence
from importlib.machinery import PathFinder

from ssl_core.checking.homework.marking import Marked, imported_by
from ssl_core.checking.verdict import Verdict


def is_helper(marked: Marked, results: Sequence[Marked]) -> bool:
    """Told by the outcomes, since the algorithm may be the file that imports or the one that is imported."""
    beside = [each for each in results if each.submission.path.parent == marked.submission.path.parent]
    others = [each for each in beside if each.submission.path != marked.submission.path and not _is_empty(each)]
    if _is_empty(marked):
        return any(_imports(each, marked) or _imports(marked, each) for each in others)
    return not _ever_agrees(marked) and any(_imports(each, marked) and _ever_agrees(each) for each in others)


def _imports(user: Marked, used: Marked) -> bool:
    """A student's numpy.py is not what the others import."""
    path = used.submission.path
    return path.suffix == ".py" and path.stem in imported_by(user.code) and not _is_installed(path.stem)


def _is_installed(name: str) -> bool:
    return name in sys.stdlib_module_names or PathFinder.find_spec(name) is not None


def _is_empty(marked: Marked) -> bool:
    return not isinstance(marked.outcome, Verdict) and "has no algorithm" in marked.outcome.template


def _ever_agrees(marked: Marked) -> bool:
    return isinstance(marked.outcome, Verdict) and marked.outcome.agree > 0
