"""Unicode's mathematical alphabets. The typesetter styles no digit, no rarer Greek letter, and nothing in text."""

import unicodedata
from contextlib import suppress

BOLD_SYMBOL = {r"\boldsymbol", r"\bm", r"\pmb"}
_FOR_DIGITS = dict.fromkeys([r"\mathbf", *BOLD_SYMBOL], "BOLD") | {
    **dict.fromkeys([r"\mathbb", r"\mathbbm", r"\mathds", r"\Bbb"], "DOUBLE-STRUCK"),
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathrm": "",
}
_FOR_TEXT = {
    r"\textbf": "BOLD",
    r"\textit": "ITALIC",
    r"\emph": "ITALIC",
    r"\textsf": "SANS-SERIF",
    r"\texttt": "MONOSPACE",
}
FONT_COMMANDS = {*_FOR_DIGITS, *_FOR_TEXT}
_SLANTED = {r"\phi": "ϕ", r"\epsilon": "ϵ", r"\vartheta": "ϑ", r"\varpi": "ϖ", r"\varrho": "ϱ", r"\partial": "∂"}
_UPRIGHT = {unicodedata.name(letter).split()[-1].title(): letter for letter in "ΓΔΘΞΠΣΥΦΨΩ"} | {
    "Lambda": "Λ",
    "nabla": "∇",
}


def restyled(token: str, command: str) -> str:
    """As it looks within the argument of that command, if any."""
    if command in _FOR_TEXT:
        return in_alphabet(token, _FOR_TEXT[command])
    if token.isdigit():
        return in_alphabet(token, _FOR_DIGITS.get(command, ""))
    if token in _SLANTED:
        return in_alphabet(_SLANTED[token], "BOLD ITALIC" if command in BOLD_SYMBOL else "ITALIC")
    if command in BOLD_SYMBOL and token[1:] in _UPRIGHT:
        return in_alphabet(_UPRIGHT[token[1:]], "BOLD")
    return token


def in_alphabet(token: str, alphabet: str) -> str:
    words = unicodedata.name(token, "").split() if len(token) == 1 else []
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER", "LUNATE"))
    if (token, alphabet) == ("h", "ITALIC"):
        return "ℎ"
    # A few letters, such as ℝ, are older than their alphabets.
    for full_name in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(full_name) if alphabet else token
    return token
