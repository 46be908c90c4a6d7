"""A folder of text files as a table: a subfolder for each class, and the unlabeled files beside them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ssl_core.scenes.texts import MOST_TEXTS, check_amount
from ssl_core.tables.class_folders import classes_of, shown_name, visible_files
from ssl_core.tables.table import WORDS, Column, Role, Table, as_text
from ssl_core.text import InputError


def table_from_folder(folder: Path, decode: Callable[[str, bytes], str]) -> Table:
    """`decode` gets a file's name and its bytes. The rows are in the order of the files' paths."""
    name, files = shown_name(folder.resolve().name), visible_files(folder, MOST_TEXTS)
    if not files:
        raise InputError("{file} is empty.", file=name)
    if odd := [file for file in files if not (folder / file).is_file()]:  # Reading a pipe would never end.
        raise _not_text(odd, name)
    check_amount(name, len(files), sum((folder / file).stat().st_size for file in files))
    classes, labels = classes_of(files)
    texts = [decode(shown_name(file), (folder / file).read_bytes()).lstrip("\ufeff").strip() for file in files]
    if binary := [file for file, text in zip(files, texts, strict=True) if "\0" in text]:
        raise _not_text(binary, name)
    columns = (
        Column("text", np.array([*map(as_text, texts)], WORDS), declared=Role.TEXT, is_input=True),
        Column("folder", np.array([*classes, ""], WORDS)[labels], declared=Role.CLASS, listed=True),
    )
    return Table(name, columns, np.arange(1, len(files) + 1), files=tuple(map(shown_name, files)))


def _not_text(files: list[Path], folder: str) -> InputError:
    return InputError(
        "Not text: {files}. Move such files out of {folder}.", files=[*map(shown_name, files)], folder=folder
    )
