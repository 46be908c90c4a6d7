"""Finds the code among files, folders and the zip files that a course platform gives. Nothing here runs any of it."""

import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from ssl_core.checking.homework.without_code import without_code
from ssl_core.own.files import file_setup, names_file
from ssl_core.text import InputError, Text

MOST_FILES = 10_000
MOST_MEGABYTES = 50
MOST_MEGABYTES_IN_ALL = 1_000
NO_CODE = Text("No Python file or notebook was handed in.")
_MOST_NESTING = 3
"""The platform's zip file holds the students' own, and one of those may hold another."""
_FEWEST_IN_A_CLASS = 4
_CODE = (".py", ".ipynb")
_NOT_HANDED_IN = re.compile(r"\..*|__MACOSX|__pycache__|__init__\.py|venv|site-packages")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError)


@dataclass(frozen=True)
class Submission:
    file: str
    """As the lecturer knows it, such as "hw.zip/li/tsvm.py"."""
    path: Path
    name: str = ""
    """The function or class that was asked for."""
    problem: Text | None = None
    """Why it cannot be opened."""


class Collection:
    """Zip files are unpacked into `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self.submissions: list[Submission] = []
        self.passed_over: list[str] = []
        """The files that are no code, and the empty folders."""
        self._scratch, self._seen = scratch, set[tuple[Path, str]]()
        self._files_left, self._bytes_left = MOST_FILES, MOST_MEGABYTES_IN_ALL * 10**6

    def add(self, words: str, is_alone: bool = True) -> None:
        """One of several folders may be a single student's, whose report must get no row of its own."""
        file, name = words, ""
        if names_file(words) and not Path(words).exists():
            name = file_setup(words).algorithm.partition(":")[2]
            file = words.removesuffix(f":{name}")
        if not (path := Path(file).expanduser().absolute()).exists():
            raise InputError("There is no file {file}.", file=file)
        n_code, n_others, depth = len(self.submissions), len(self.passed_over), len(PurePath(file).parts)
        self._visit(path, PurePath(file), 0, name)
        code = [PurePath(each.file).parts[depth:] for each in self.submissions[n_code:]]
        # An empty folder's path ends in an empty name.
        others = [(*PurePath(each).parts[depth:], *[""] * each.endswith("/")) for each in self.passed_over[n_others:]]
        is_class = is_alone or len({parts[:-1] or parts for parts in code}) >= _FEWEST_IN_A_CLASS
        for parts in [*without_code(code, others)] * is_class if code else [()] * bool(others):
            self.submissions.append(Submission(_as_text(PurePath(file, *parts)), path, problem=NO_CODE))

    def _visit(self, path: Path, shown: PurePath, nesting: int, name: str = "") -> None:
        if (key := (path.resolve(), name)) in self._seen:  # It was named twice, or a link leads in a circle.
            return
        self._seen.add(key)
        if path.is_dir():
            entries = [inner for inner in path.iterdir() if not _NOT_HANDED_IN.fullmatch(inner.name)]
            self.passed_over += [f"{_as_text(shown)}/"] * (not entries)
            for inner in sorted(entries, key=lambda inner: inner.name.casefold()):
                self._visit(inner, shown / inner.name, nesting)
        elif path.is_file() and path.suffix.lower() in _CODE:
            problem = _too_large() if path.stat().st_size > MOST_MEGABYTES * 10**6 else None
            self.submissions.append(Submission(_as_text(shown), path, name, problem))
        elif path.is_file() and path.suffix.lower() == ".zip":
            try:
                self._visit(self._unpacked(path, shown, nesting), shown, nesting + 1)
            except _UNREADABLE as error:
                why = error.text if isinstance(error, InputError) else Text("The zip file is damaged or locked.")
                self.submissions.append(Submission(_as_text(shown), path, problem=why))
        else:
            self.passed_over.append(_as_text(shown))

    def _unpacked(self, path: Path, shown: PurePath, nesting: int) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        with zipfile.ZipFile(path) as archive:
            members = [(member, parts) for member, parts in _members(archive) if parts and not member.is_dir()]
            size = sum(member.file_size for member, _ in members if member.file_size <= MOST_MEGABYTES * 10**6)
            if nesting >= _MOST_NESTING or len(members) > self._files_left or size > self._bytes_left:
                raise InputError(
                    "The zip file holds too much: more than {n} files or {size} MB, or zip files within zip files.",
                    n=MOST_FILES,
                    size=MOST_MEGABYTES_IN_ALL,
                )
            self._files_left, self._bytes_left = self._files_left - len(members), self._bytes_left - size
            for member, parts in members:
                if problem := _unpack(archive, member, folder.joinpath(*parts)):
                    file = _as_text(shown.joinpath(*parts))
                    if file.lower().endswith((*_CODE, ".zip")):
                        self.submissions.append(Submission(file, path, problem=problem))
                    else:
                        self.passed_over.append(file)
        return folder


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Text | None:
    """As a plain file, even if it is a link. Gives what went wrong."""
    if member.file_size > MOST_MEGABYTES * 10**6:
        return _too_large()
    try:
        with archive.open(member) as packed:
            data = packed.read(member.file_size)  # No more than it has declared.
        path.parent.mkdir(parents=True, exist_ok=True)
        unused(path).write_bytes(data)
    except _UNREADABLE:
        return Text("The zip file is damaged or locked.")
    return None


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, list[str]]]:
    """Each with the parts of a path that stays within its folder on any system."""
    from charset_normalizer import from_bytes

    # Unless a flag says UTF-8, the names are in the encoding of the system that packed them.
    raw = {each: each.filename.encode("cp437") for each in archive.infolist() if not each.flag_bits & 0x800}
    guess = from_bytes(b"\n".join(raw.values()), cp_isolation=["utf_8", "gb18030", "cp437"], threshold=1).best()
    for member in archive.infolist():
        name = raw[member].decode(guess.encoding, "replace") if guess and member in raw else member.filename
        parts = [safe_name(part) for part in re.split(r"[/\\]", name) if part.strip(". ")]
        if not any(map(_NOT_HANDED_IN.fullmatch, parts)):
            yield member, parts


def safe_name(name: str) -> str:
    """Windows takes some signs, and names such as NUL, for something other than a file."""
    return re.sub(r'(?i)[\x00-\x1f<>:"/\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', "_", name).rstrip(". ")


def unused(path: Path) -> Path:
    """That path, or one with a number, so that two files of one name are both kept."""
    free, number = path, 1
    while free.exists():
        free = path.with_stem(f"{path.stem} ({(number := number + 1)})")
    return free


def _as_text(path: PurePath) -> str:
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _too_large() -> Text:
    return Text("The file is larger than {size} MB.", size=MOST_MEGABYTES)
