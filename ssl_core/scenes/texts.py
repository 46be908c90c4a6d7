"""Points that are texts, and the counts of their words."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ssl_core.scenes.json_entries import Stored
from ssl_core.text import InputError

MOST_TEXTS = 200_000
MOST_CHARACTERS = 50_000_000
MOST_WORDS = 50_000
"""Of one column. The rarest beyond these are left out."""
_FEWEST_WORDS = 3
_MANY_TEXTS = 50

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese."""
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"
"""Indian scripts, whose vowels are no letters to `re`."""
_SPACED_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_VOWEL_SIGNS}]){{2,}}")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")


@dataclass(frozen=True, eq=False)
class Texts(Stored):
    """A text for each point, such as its title."""

    name: str
    cells: tuple[str, ...]
    n_words: int = 0
    """How many of the scene's features count its words. They follow those of the texts before it."""


def words_of(text: str) -> list[str]:
    """Words of two letters or more. Where words are not spaced: each character, and each pair of them."""
    text = unicodedata.normalize("NFKC", text).lower()
    words = _SPACED_WORD.findall(text)
    for run in _UNSPACED_RUN.findall(text):
        words += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
    return words


def is_sentence(text: str) -> bool:
    """Three words, or about as much in Chinese. A date or a list of numbers is none."""
    start = text[:200]
    letters = sum(map(len, _UNSPACED_RUN.findall(start)))
    return letters >= 6 or sum(any(map(str.isalpha, word)) for word in start.split()) >= 3


def is_free_text(cells: Sequence[str]) -> bool:
    """Most of the first cells are sentences, and they differ, unlike the long names of a few categories."""
    filled = [cell for cell in cells[:200] if cell]
    return 2 * sum(map(is_sentence, filled)) > len(filled) and len(set(filled)) > max(2, len(filled) / 2)


def check_amount(name: str, n_texts: int, n_characters: int) -> None:
    if n_texts > MOST_TEXTS:
        raise InputError("{file} has more than {most} texts. Take a sample of them.", file=name, most=MOST_TEXTS)
    if n_characters > MOST_CHARACTERS:
        raise InputError(
            "{file} has more than {most} characters of text. Take a sample of it.", file=name, most=MOST_CHARACTERS
        )


def count_words(source: str, columns: Mapping[str, Sequence[str]]) -> tuple[Any, list[str], tuple[Texts, ...]]:
    """The sparse counts, with the columns' words side by side; those words; and the texts.

    A word of only one text links it to no other, so it is left out unless the texts are few.
    """
    n_texts = max(map(len, columns.values()))
    check_amount(source, n_texts, sum(len(cell) for cells in columns.values() for cell in cells))
    from scipy import sparse
    from sklearn.feature_extraction.text import CountVectorizer

    blocks, words, texts = [], [], []
    for name, cells in columns.items():
        counter = CountVectorizer(analyzer=words_of, min_df=1 + (n_texts >= _MANY_TEXTS), max_features=MOST_WORDS)
        try:
            blocks.append(counter.fit_transform(cells))
        except ValueError:  # No word is left.
            raise _too_few_words(source, name) from None
        if blocks[-1].shape[1] < _FEWEST_WORDS:
            raise _too_few_words(source, name)
        words += counter.get_feature_names_out().tolist()
        texts.append(Texts(name, tuple(cells), blocks[-1].shape[1]))
    counts = sparse.csr_array(sparse.hstack(blocks, dtype=float))
    counts.sort_indices()
    return counts, words, tuple(texts)


def _too_few_words(source: str, name: str) -> InputError:
    return InputError("The texts in column '{name}' of {file} share fewer than three words.", name=name, file=source)
