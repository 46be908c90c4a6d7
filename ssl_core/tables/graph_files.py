"""Graphs as people keep them: a list of edges, beside a table or alone, and GML and GraphML files."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np

from ssl_core.arrays import Mask
from ssl_core.scenes.edges import GivenEdges, as_edges, check_graph_size
from ssl_core.scenes.scene import MOST_CLASSES, NO_FEATURES, Scene, Setup
from ssl_core.tables.importing import Imported
from ssl_core.tables.reading import decoded
from ssl_core.text import InputError, Text

GRAPH_SUFFIXES = (".edges", ".edgelist", ".gml", ".graphml")

_MOST_MB = 30
_HEADER = r"\W*(source|from(node\w*)?|src)\W+(target|to(node\w*)?|dst)(\W+(weight|value))?\W*"
_WEIGHT_ENTRY = re.compile(r"""["']weight["']\s*:\s*(?:np\.\w+\()?([^,})]+)""")
_CLASS_NAMES = ("class", "label", "club", "community", "group", "category", "gt", "value", "y")


def is_graph_file(path: Path) -> bool:
    """By its suffix, or by a header such as source,target."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        lines = file.read(1000).decode("utf-8-sig", "replace").splitlines()[:6]
    return path.suffix.lower() in GRAPH_SUFFIXES or any(re.fullmatch(_HEADER, line, re.I) for line in lines)


def with_edges(
    scene: Scene, path: Path, first: int | None = None, kept: Mask | None = None
) -> tuple[Scene, list[Text]]:
    """The file's edges in place of the scene's. They number a table's rows as a file of links does."""
    kept = np.ones(len(scene), bool) if kept is None else kept
    check_graph_size(len(kept), 0)
    if path.suffix.lower() in (".gml", ".graphml"):
        raise InputError("{file} is a whole graph. Open it alone, or give a list of edges.", file=path.name)
    rows = list(_edge_rows(path, None, may_name_columns=True))
    for number, a, b, _ in rows:
        if not (_is_whole(a) and _is_whole(b)):
            raise InputError(
                "Row {row} of {file} needs two point numbers, and perhaps a weight.", row=str(number), file=path.name
            )
    table = np.array([row[1:] for row in rows], dtype=float)
    ends = table[:, :2]
    if first is None:
        first = int(ends.min() > 0 and ends.max() == len(kept))
    for row, side in np.argwhere((ends < first) | (ends >= len(kept) + first))[:1]:
        raise InputError(
            "Row {row} of {file} names point {point}, but the points run from {first} to {last}.",
            row=str(rows[row][0]),
            file=path.name,
            point=rows[row][1 + side],
            first=first,
            last=len(kept) + first - 1,
        )
    ends -= first
    read = as_edges(table, len(kept))
    edges = read.only(kept)
    notes = [
        _count(read, len(rows)),
        Text("The file's points are taken to count from {first} (--links-from).", first=first),
    ]
    if lost := len(read.pairs) - len(edges.pairs):
        notes.append(Text("{n} {n:edge|edges} went with the dropped rows.", n=lost))
    return replace(scene, edges=edges, layout=None), notes


def read_graph(path: Path, class_name: str | None = None, encoding: str | None = None) -> Imported:
    """Its nodes have no features. `class_name` is the nodes' attribute that holds the class, or "none"."""
    if path.suffix.lower() in (".gml", ".graphml"):
        graph = _by_networkx(path, encoding)
        nodes = dict(graph.nodes(data=True))
        rows = [(a, b, _weight(path, data)) for a, b, data in graph.edges(data=True)]
    else:
        rows = [row[1:] for row in _edge_rows(path, encoding)]
        named = list(dict.fromkeys(name for row in rows for name in row[:2]))
        nodes = {name: {} for name in (sorted(named, key=float) if all(map(_is_whole, named)) else named)}
    if not nodes:
        raise InputError("{file} has no nodes.", file=path.name)
    number = {node: place for place, node in enumerate(nodes)}
    edges = as_edges([(number[a], number[b], weight) for a, b, weight in rows], len(nodes))
    attributes = {
        key: [str(data.get(key, "")).strip() for data in nodes.values()]
        for key in dict.fromkeys(key for data in nodes.values() for key in data)
    }
    class_name = _class_attribute(path, attributes, class_name)
    naming = next((key for key in ("label", "name") if key in attributes and key != class_name), None)
    names = [name or str(node) for name, node in zip(attributes.get(naming) or [""] * len(nodes), nodes, strict=True)]
    scene = Scene(
        np.ones((len(nodes), 1)),
        features=NO_FEATURES,
        edges=edges,
        names=tuple(names),
        setups=(Setup("label-propagation"),),
    )
    notes = [Text("{n} {n:node|nodes}, without features.", n=len(nodes)), _count(edges, len(rows))]
    if class_name:
        scene = _with_classes(scene, attributes[class_name])
        notes.append(Text("The class is the attribute '{name}'.", name=class_name))
    else:
        notes.append(Text("No node has a class. Label a few by hand."))
    if ignored := [key for key in attributes if key not in (class_name, naming)]:
        notes.append(Text("Ignored: {names}.", names=ignored))
    return Imported(scene, notes, np.ones(len(nodes), bool))


def _count(edges: GivenEdges, n_rows: int) -> Text:
    if (n := len(edges.pairs)) == n_rows:
        return Text("{n} {n:edge|edges}.", n=n)
    return Text("{n} {n:edge|edges}, without {other} loops, repeats and weights of 0.", n=n, other=n_rows - n)


def _is_whole(word: str) -> bool:
    return _number(word).is_integer()


def _number(word: Any) -> float:
    try:
        return float(word)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(_MOST_MB * 1_000_000 + 1)
    if len(data) > _MOST_MB * 1_000_000:
        raise InputError("{file} is larger than {most} MB. Take a sample of it.", file=path.name, most=_MOST_MB)
    return data


def _edge_rows(
    path: Path, encoding: str | None, may_name_columns: bool = False
) -> Iterator[tuple[int, str, str, float]]:
    """Each row's number, ends and weight. networkx's own reader would skip a short row, and evaluate a long one."""
    text = decoded(path.name, _bytes(path), encoding)[0].lstrip("\ufeff")
    lines = [(n, row) for n, line in enumerate(text.splitlines(), 1) if (row := line.strip()) and row[0] not in "#%"]
    if lines and (
        re.fullmatch(_HEADER, lines[0][1], re.I) or (may_name_columns and lines[0][1].strip('"')[:1].isalpha())
    ):
        del lines[0]
    if not lines:
        raise InputError("{file} has no edges.", file=path.name)
    check_graph_size(0, len(lines))
    between = next((mark for mark in "\t,;，" if mark in lines[0][1].partition("{")[0]), None)
    for number, line in lines:
        cells, _, entries = line.partition("{")  # networkx writes: 0 1 {'weight': 4}
        words = [word for cell in cells.split(between) if (word := cell.strip().strip('"'))]
        words += _WEIGHT_ENTRY.findall(entries)[:1]
        weight = _number(words[2]) if len(words) == 3 else 1.0
        if len(words) not in (2, 3) or not 0 <= weight < math.inf:
            raise InputError(
                "Row {row} of {file} needs an edge's two ends, and perhaps a weight from 0.",
                row=str(number),
                file=path.name,
            )
        yield number, words[0], words[1], weight


def _by_networkx(path: Path, encoding: str | None) -> Any:
    import warnings
    from io import BytesIO

    import networkx as nx

    data = _bytes(path)
    check_graph_size(*(len(re.findall(rb"<%s\b|\b%s\s*\[" % (tag, tag), data)) for tag in (b"node", b"edge")))
    try:
        with warnings.catch_warnings(action="ignore"):
            if path.suffix.lower() == ".graphml":
                return nx.read_graphml(BytesIO(data))
            # Many files repeat an edge without saying so, which networkx would refuse.
            text = decoded(path.name, data, encoding)[0].lstrip("\ufeff")
            return nx.parse_gml(re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1), label=None)
    except InputError:
        raise
    except (nx.NetworkXError, ParseError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError("Cannot read the graph in {file}: {why}.", file=path.name, why=str(error)[:200]) from None


def _weight(path: Path, data: dict[str, Any]) -> float:
    """GML files call it the value."""
    word = data.get("weight", data.get("value", 1))
    if not 0 <= (weight := _number(word)) < math.inf:
        raise InputError(
            "An edge of {file} has the weight {word}, not a number from 0.", file=path.name, word=str(word)
        )
    return weight


def _class_attribute(path: Path, attributes: dict[str, list[str]], asked: str | None) -> str | None:
    """By default, one with a usual name whose values repeat."""
    kinds = {key: set(values) - {"", "?"} for key, values in attributes.items()}
    if asked is None:
        by_name = {key.lower(): key for key in attributes}
        fitting = (by_name[name] for name in _CLASS_NAMES if name in by_name)
        return next((key for key in fitting if _may_be_class(key, len(kinds[key]), len(attributes[key]))), None)
    if asked not in attributes:
        if asked in ("none", ""):
            return None
        names = list(attributes) or ["id"]
        raise InputError(
            "The nodes of {file} have no '{name}', only: {names}.", file=path.name, name=asked, names=names
        )
    if len(kinds[asked]) > MOST_CLASSES:
        raise InputError(
            "There are {n} classes, and at most {most} can be drawn.", n=len(kinds[asked]), most=MOST_CLASSES
        )
    return asked


def _may_be_class(key: str, n_kinds: int, n_nodes: int) -> bool:
    """A "label" is most often the node's name."""
    return 2 <= n_kinds <= min(MOST_CLASSES, n_nodes / 2 if key.lower() == "label" else n_nodes - 1)


def _with_classes(scene: Scene, words: list[str]) -> Scene:
    known = set(words) - {"", "?"}
    classes = sorted(known, key=float) if all(map(_is_whole, known)) else sorted(known)
    codes = {name: code for code, name in enumerate(classes)}
    labels = np.array([codes.get(word, -1) for word in words])
    return replace(scene, labels=labels, classes=tuple(classes) or scene.classes)
