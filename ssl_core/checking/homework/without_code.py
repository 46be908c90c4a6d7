"""Finds the students who handed in no code. Only the files' names can tell whose they are."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

Parts = tuple[str, ...]

_WORK = re.compile(r".*\.(pdf|docx?|odt|rtf|pages|pptx?|png|jpe?g|heic|rar|7z|tar|t?gz|m|r|jl|java|c|cpp)", re.I)
_NO_STUDENT = re.compile(
    r"(report|readme|task|assignment|fig|figure|image|img|plot|data|dataset|result|output|doc)s?\d*|(实验)?(报告|结果)|数据|图片",
    re.I,
)


def without_code(code: Sequence[Parts], others: Sequence[Parts]) -> Iterator[Parts]:
    """The files and folders of a class's folder that are a student's. All paths start within that folder."""
    code_in, others_in = _by_entry(code), _by_entry(others)
    if len(entries := code_in.keys() | others_in.keys()) == 1 or (len(code_in) > 1 and _is_of_classes(code_in)):
        for entry in sorted(entries & {name for name, paths in code_in.items() if all(paths)}):
            yield from ((entry, *inner) for inner in without_code(code_in[entry], others_in[entry]))
    # A platform starts each name with the student's, perhaps after the assignment's.
    shared = len(os.path.commonprefix([_words(entry)[:-1] for entry in code_in])) * (len(code_in) > 1)
    owners = {_words(entry)[: shared + 1] for entry in code_in}
    for entry in sorted(others_in.keys() - code_in.keys(), key=str.casefold):
        is_folder, words = any(others_in[entry]), _words(entry)
        is_new = is_folder or (_WORK.fullmatch(entry) and words[: shared + 1] not in owners)
        if is_new and not _NO_STUDENT.fullmatch(words[0]):
            owners.add(words[: shared + 1])
            yield (entry,)


def _by_entry(paths: Sequence[Parts]) -> dict[str, list[Parts]]:
    within = defaultdict(list)
    for path in filter(None, paths):
        within[path[0]].append(path[1:])
    return within


def _is_of_classes(code_in: dict[str, list[Parts]]) -> bool:
    """Each of its folders holds its code in several further folders."""
    return all(all(len(path) > 1 for path in paths) and len(_by_entry(paths)) > 1 for paths in code_in.values())


def _words(name: str) -> Parts:
    return tuple(re.split(r"[\s_.-]+", os.path.splitext(name)[0].casefold()))
