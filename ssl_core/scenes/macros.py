"""LaTeX's macros: reading their definitions, and writing them out in the formulas that use them."""

import re
from collections import deque
from functools import lru_cache
from typing import NamedTuple

from ssl_core.scenes.commonmark import FORMULA
from ssl_core.text import InputError

LONGEST_FORMULA = 10_000
"""In letters, with its macros written out."""
MOST_EXPANSIONS = 1_000
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[#1-9]|.", re.S)
_COMMENT = re.compile(r"(\\.|\d%)|%[^\n]*", re.S)
"""Nobody who writes 50% means a comment."""
_DEFINING = r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|g?def|let)(?![A-Za-z])"
_IN_MARKDOWN = re.compile(
    rf"""(?P<bare_lines>^{_DEFINING}.*?(?=\n(?![ \t}}])|\Z))
    | (?<!`)(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`) | ^~~~.*?^~~~
    | {FORMULA.pattern}
    | \\[\\$`]""",
    re.S | re.X | re.M,
)
"""Definitions on lines of their own, as Pandoc reads them, and formulas. Code and escapes match only to be skipped."""

_BARS = {"|": r"\vert ", r"\|": r"\Vert "}

Tokens = deque[str]


class _Macro(NamedTuple):
    body: list[str]
    n_arguments: int = 0
    default: list[str] | None = None
    """Of the first argument, which is then optional."""


def tokens_of(latex: str) -> Tokens:
    """Commands and single letters, without the comments."""
    return deque(_TOKEN.findall(_COMMENT.sub(r"\1", latex)))


def joined(tokens: list[str]) -> str:
    """A command stays apart from a letter that follows it."""
    return "".join(
        " " * (token[0].isalpha() and before[0] == "\\" and before[-1].isalpha()) + token
        for before, token in zip([" ", *tokens], tokens, strict=False)
    )


def take(tokens: Tokens, expected: str) -> bool:
    """Removes that token, if it is the next but for spaces."""
    if next((token for token in tokens if not token.isspace()), "") != expected:
        return False
    while tokens.popleft() != expected:
        pass
    return True


def take_argument(tokens: Tokens, command: str) -> list[str]:
    """Removes one token, or a group in braces."""
    while tokens and tokens[0].isspace():
        tokens.popleft()
    if not tokens or tokens[0] == "}":
        raise InputError("{command} lacks an argument.", command=command)
    return _take_until(tokens, "}", command) if take(tokens, "{") else [tokens.popleft()]


def _take_until(tokens: Tokens, closing: str, command: str) -> list[str]:
    taken, depth = list[str](), 0
    while tokens:
        token = tokens.popleft()
        if token == closing and depth == 0:
            return taken
        depth += (token == "{") - (token == "}")
        taken.append(token)
    raise InputError("A {bracket} is missing after {command}.", bracket=closing, command=command)


def expanded(latex: str, definitions: str) -> str:
    """With every macro written out, and without the formula's own definitions."""
    return _expanded(latex, dict(_macros(definitions)))


@lru_cache(maxsize=64)
def _macros(definitions: str) -> dict[str, _Macro]:
    macros: dict[str, _Macro] = {}
    tokens = tokens_of(definitions)
    while tokens:
        if re.fullmatch(_DEFINING, token := tokens.popleft()):
            _define(token, tokens, macros)
    return macros


def _expanded(latex: str, macros: dict[str, _Macro]) -> str:
    tokens, done, expansions = tokens_of(latex), list[str](), 0
    while tokens:
        if len(tokens) + len(done) > LONGEST_FORMULA:
            raise InputError("It is longer than {n} letters.", n=LONGEST_FORMULA)
        token = tokens.popleft()
        if token in macros:
            if (expansions := expansions + 1) > MOST_EXPANSIONS:
                raise InputError(
                    "It uses macros over {n} times. Does {command} call itself?", n=MOST_EXPANSIONS, command=token
                )
            tokens.extendleft(reversed(_called(token, macros[token], tokens)))
        elif token[0] == "\\" and re.fullmatch(_DEFINING, token):
            _define(token, tokens, macros)
        else:
            done.append(token)
    return joined([token[1:] if len(token) > 1 and token[0] == "\0" else token for token in done])


def _called(name: str, macro: _Macro, tokens: Tokens) -> list[str]:
    arguments = []
    if macro.default is not None:
        arguments.append(_take_until(tokens, "]", name) if take(tokens, "[") else macro.default)
    arguments += [take_argument(tokens, name) for _ in range(macro.n_arguments - len(arguments))]
    values = {"##": ["#"]} | {f"#{place}": argument for place, argument in enumerate(arguments, 1)}
    parts = [values.get(token, [token]) for token in macro.body]
    if sum(map(len, parts)) > LONGEST_FORMULA:
        raise InputError("It is longer than {n} letters.", n=LONGEST_FORMULA)
    return [token for part in parts for token in part]


def _define(command: str, tokens: Tokens, macros: dict[str, _Macro]) -> None:
    is_starred = take(tokens, "*")
    name = "".join(take_argument(tokens, command)).strip()
    if not re.fullmatch(r"\\([A-Za-z]+|.)", name):
        raise InputError("{command} needs a name such as \\loss, not '{name}'.", command=command, name=name[:40])
    if command == r"\let":
        take(tokens, "=")
        other = take_argument(tokens, command)
        # The mark keeps the typesetter's own command from being taken for a later macro of its name.
        macro = macros.get("".join(other), _Macro(["\0" + token for token in other]))
    elif command == r"\DeclareMathOperator":
        macro = _Macro([r"\operatorname", *"*" * is_starred, "{", *take_argument(tokens, name), "}"])
    elif command.endswith("def"):
        n_arguments = 0
        while take(tokens, f"#{n_arguments + 1}"):
            n_arguments += 1
        if not take(tokens, "{"):
            raise InputError("The arguments of {command} must be written #1#2, with nothing between.", command=name)
        macro = _Macro(_take_until(tokens, "}", name), n_arguments)
    else:
        count = "".join(_take_until(tokens, "]", name)).strip() if take(tokens, "[") else "0"
        if not re.fullmatch("[0-9]", count):
            raise InputError("{command} can have 0 to 9 arguments.", command=name)
        default = _take_until(tokens, "]", name) if take(tokens, "[") else None
        macro = _Macro(take_argument(tokens, name), int(count), default)
    if command != r"\providecommand" or name not in macros:
        macros[name] = macro


def _latex_group(found: re.Match[str]) -> str | None:
    return next((name for name, latex in found.groupdict().items() if latex and name != "ticks"), None)


@lru_cache(maxsize=4096)
def definitions_in(words: str) -> str:
    """Those formulas of some Markdown that define macros, unless they do so wrongly."""
    if not re.search(_DEFINING, words):
        return ""
    formulas = (found[name] for found in _IN_MARKDOWN.finditer(words) if (name := _latex_group(found)))
    return "".join(f"{latex}\n" for latex in formulas if re.search(_DEFINING, latex) and not fault_of_macros(latex))


def fault_of_macros(definitions: str) -> InputError | None:
    try:
        _macros(definitions)
    except InputError as error:
        return error
    return None


@lru_cache(maxsize=1024)
def with_macros_expanded(words: str, definitions: str) -> str:
    """Markdown whose formulas need no macros. One that only defines goes, and one that cannot be expanded stays."""
    macros = dict(_macros(definitions))

    def rewritten(found: re.Match[str]) -> str:
        name = _latex_group(found)
        if not name or not (re.search(_DEFINING, found[name]) or macros.keys() & tokens_of(found[name])):
            return found[0]
        try:
            latex = _expanded(found[name], macros)
        except InputError:
            return found[0]
        if not latex.strip():
            return ""
        if words[words.rfind("\n", 0, found.start()) + 1 :].lstrip().startswith("|"):  # A bar would end the cell.
            latex = re.sub(r"\\?\|", lambda bar: _BARS[bar[0]], latex)
        if name in ("tight", "spaced", "round"):  # Between dollar signs, its spaces might unmake it.
            return rf"\({' '.join(latex.split())}\)"
        return words[found.start() : found.start(name)] + latex + words[found.end(name) : found.end()]

    return _IN_MARKDOWN.sub(rewritten, words)
