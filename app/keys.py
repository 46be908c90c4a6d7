"""Keys as the user's keyboard names them."""

import re
import sys

_ON_A_MAC = {"Ctrl": "⌘", "Shift": "⇧", "Alt": "⌥"}
"""Qt's Ctrl is a Mac's Command key."""


def with_native_keys(words: str) -> str:
    """For a hint that names keys within a sentence, which `QKeySequence` cannot read."""
    if sys.platform == "darwin":
        words = re.sub(r"\b(Ctrl|Shift|Alt)\b\+?", lambda key: _ON_A_MAC[key[1]], words, flags=re.ASCII)
    return words
