"""The YAML of the front matter and of a block: read as plain data within limits, and changed in place."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from ssl_core.lessons.mistakes import Unreadable
from ssl_core.text import Text

_MOST_CHARACTERS = 1_000_000
_MOST_DEPTH = 30
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]{0,399})$")
_FRACTION = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.[0-9]*|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?$")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class Settings(NamedTuple):
    values: dict[str, Any]
    lines: dict[str, int]
    """Where each key stands, counted from 0."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        is_plain = data.isprintable() and scalar(data) == data
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def scalar(word: str) -> Any:
    """As in YAML 1.2, where 1e-3 is a number, and neither `no` nor a date is more than a word."""
    if _WHOLE.match(word):
        return int(word)
    return float(word) if _FRACTION.match(word) else _WORDS.get(word.lower(), word)


def read_settings(text: str) -> Settings:
    root = _tree(text)
    if root is None:
        return Settings({}, {})
    if not isinstance(root, yaml.MappingNode):
        raise Unreadable(0, Text("Each line must be a key, a colon, a space and a value, as in 'source: moons'."))
    return Settings(_value(root), {key.value: key.start_mark.line for key, _ in root.value})


def _tree(text: str) -> yaml.Node | None:
    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(0, Text("These settings are too long. Put the data in a file beside the lesson."))
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line if event.start_mark else 0
            if depth > _MOST_DEPTH:
                raise Unreadable(line, Text("These settings are nested too deeply."))
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                raise Unreadable(line, Text("A value that starts with &, * or ! needs quotes around it."))
        root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # The last two come of an escape that is no character.
        is_unfinished = "while scanning" in str(getattr(error, "context", "")) or "stream end" in str(error)
        mark = (is_unfinished and getattr(error, "context_mark", None)) or getattr(error, "problem_mark", None)
        why = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise Unreadable(mark.line if mark else 0, _advice(why)) from None
    return root


def _advice(problem: str) -> Text:
    if "mapping values are not allowed" in problem:
        return Text("Write each line as 'key: value', and put quotes around a value that holds a colon.")
    if "escape" in problem:
        return Text("Put single quotes around a value that holds a backslash.")
    return Text("This is not valid YAML: {why}.", why=problem)


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        if re.search("[\ud800-\udfff]", node.value):
            raise Unreadable(node.start_mark.line, Text("An escape here spells half of a character."))
        return node.value if node.style else scalar(node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_value(item) for item in node.value]
    values: dict[str, Any] = {}
    for key, value in node.value:
        if isinstance(_value(key), list | dict) or key.value in values:
            raise Unreadable(key.start_mark.line, Text("Each key must be a name, and may be given only once."))
        values[key.value] = _value(value)
    return values


def same(a: Any, b: Any) -> bool:
    """Unlike ==, it tells 1 from true."""
    return json.dumps(a, sort_keys=True) == json.dumps(b, sort_keys=True)


def _inline(value: Any) -> str:
    listed = yaml.dump([value], None, _Dumper, default_flow_style=True, allow_unicode=True, width=1e9, sort_keys=False)
    return str(listed)[1:-2]


def _entry(key: str, value: Any) -> str:
    """On one line, but for words of several lines, and a list that holds settings."""
    if isinstance(value, str) and re.fullmatch(r"\S.*(\n.+)+\n?", value) and value.replace("\n", "").isprintable():
        lines = "".join(f"\n  {line}" for line in value.splitlines())
        return f"{_inline(key)}: {'|' if value[-1] == chr(10) else '|-'}{lines}"
    if isinstance(value, list) and any(isinstance(item, dict) or "=" in str(item) for item in value):
        items = (item if re.fullmatch(r"\w[\w:=,./+-]*=[\w.+-]+", str(item)) else _inline(item) for item in value)
        return f"{_inline(key)}:" + "".join(f"\n  - {item}" for item in items)
    return f"{_inline(key)}: {_inline(value)}"


def with_settings(text: str, values: Mapping[str, Any]) -> str:
    """`text` changed to hold `values`. Its comments, and the lines of values that stay, stay as they are."""
    root = _tree(text)
    if root is None or not _is_in_lines(root):
        return "\n".join([text] * bool(root is None and text.strip()) + [_entry(*pair) for pair in values.items()])
    text += "\n"
    for start, end, words in reversed(list(_changes(root, values, text))):
        text = text[:start] + words + text[end:]
    return text.removesuffix("\n")


def _is_in_lines(node: yaml.Node) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _end(node: yaml.Node, text: str) -> int:
    """A collection of several lines is said to end only after the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1], text)
    return len(text[: node.end_mark.index].rstrip())


def _changes(mapping: yaml.Node, values: Mapping[str, Any], text: str) -> Iterator[tuple[int, int, str]]:
    indent, after = " " * mapping.start_mark.column, 0
    for key, node in mapping.value:
        start, end = key.start_mark.index, _end(node, text)
        after = text.index("\n", end) + 1
        if key.value not in values:
            yield start - len(indent), after, ""
        elif same(wanted := values[key.value], _value(node)):
            continue
        elif _is_in_lines(node) and isinstance(wanted, dict) and wanted:
            yield from _changes(node, wanted, text)
        else:
            entry = _entry(key.value, wanted).replace("\n", "\n" + indent)
            yield start, after - 1 if "\n" in entry else end, entry
    known = {key.value for key, _ in mapping.value}
    added = (line for key in values if key not in known for line in _entry(key, values[key]).split("\n"))
    yield after, after, "".join(f"{indent}{line}\n" for line in added)
