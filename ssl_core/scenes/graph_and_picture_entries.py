"""How a scene file holds given edges, the nodes' names and the points' pictures."""

import base64
from dataclasses import replace
from typing import Any

import numpy as np

from ssl_core.scenes.edges import GivenEdges, as_edges
from ssl_core.scenes.json_entries import TEXT, Entries, Invalid, Kind, Reading, plain, read_entries, require, several
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.scenes.thumbnails import pixels_of
from ssl_core.text import Text

_ROWS = plain(list, Text("a list"))
_EDGE_ENTRIES: Entries = {"pairs": (_ROWS, []), "weights": (_ROWS, []), "places": (_ROWS, [])}


def _edges(content: Any, scene: Reading) -> GivenEdges:
    entries, n = read_entries(content, _EDGE_ENTRIES, scene.notes), scene.values["points"].shape[0]
    try:
        pairs, weights, places = (np.array(entries[name], dtype=float) for name in _EDGE_ENTRIES)
        rows = np.column_stack([pairs, weights]) if len(weights) else pairs
    except (ValueError, TypeError, OverflowError):
        raise Invalid from None
    require(pairs.shape[1:] == (2,) or not entries["pairs"])
    require(not entries["places"] or (places.shape == (n, 2) and (np.abs(places) < 1e100).all()))
    return replace(as_edges(rows, n), fixed_places=places if len(places) else None, unknown=entries["unknown"])


def _edges_to_json(edges: GivenEdges) -> dict[str, Any]:
    weights = [] if (edges.weights == 1).all() else edges.weights.tolist()
    places = [] if edges.fixed_places is None else edges.fixed_places.tolist()
    return {"pairs": edges.pairs.tolist(), "weights": weights, "places": places, **edges.unknown}


def _thumbnail(data: Any, _: Reading) -> bytes:
    from PIL.Image import DecompressionBombError

    try:
        pixels_of(file := base64.b64decode(data, validate=True))
    except (ValueError, TypeError, OSError, SyntaxError, DecompressionBombError):
        raise Invalid from None
    return without_metadata(file)


def _for_each_point(item: Kind) -> Kind:
    listed = several(item, Text("a list with one item per point, each {what}", what=item.expected))

    def read(values: Any, scene: Reading) -> Any:
        require(type(values) is list and len(values) in (0, scene.values["points"].shape[0]))
        return listed.read(values, scene)

    return listed._replace(read=read)


EDGES = Kind(
    Text("an object with 'pairs' of point numbers from 0, and perhaps their 'weights' and the points' 'places'"),
    _edges,
    _edges_to_json,
)
NAMES = _for_each_point(TEXT)
THUMBNAILS = _for_each_point(
    Kind(
        Text("a PNG or JPEG file of up to 96 × 96 pixels, in base64"),
        _thumbnail,
        lambda f: base64.b64encode(f).decode(),
    )
)
