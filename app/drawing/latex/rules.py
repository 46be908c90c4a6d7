"""An array's upright rules, in the typesetter's SVG."""

import re

_ARRAY_WITH_RULES = re.compile(r"\\begin\{array\}\s*(\[\w\])?\{[^}]*\|")
_THICKNESS, _AXIS, _APART = 40, 258, 160
_RECTANGLE = '<rect x="([^"]*)" y="([^"]*)" width="{}" height="({})"([^>]*)>'
_PIECE = re.compile(_RECTANGLE.format(_THICKNESS, '[^"]*'))
_FRAME = f"(?:{_RECTANGLE.format('[0-9.]*', _THICKNESS)}){{2}}(?:{_PIECE.pattern}){{2}}"
_FRAME_OR_PIECES = re.compile(f"(?P<frame>{_FRAME})|(?:{_PIECE.pattern})+")


def with_whole_rules(shapes: str, latex: str) -> str:
    """mathra draws a piece for each row, but downward from the array's baseline, and with gaps as tall as the rows."""
    if not _ARRAY_WITH_RULES.search(latex):
        return shapes
    return _FRAME_OR_PIECES.sub(lambda found: found["frame"] or _joined(found[0]), shapes)


def _joined(shapes: str) -> str:
    pieces = [(float(x), float(y), float(height), color) for x, y, height, color in _PIECE.findall(shapes)]
    top = pieces[0][1]
    starts = [(x, color) for x, y, _, color in pieces if y == top]
    height = sum(piece[2] for piece in pieces) / len(starts)
    bottom = top + pieces[0][2] + _AXIS - height / 2
    # The two lines of a double rule come in one place.
    lefts = ((start[0] + _APART * starts[:place].count(start), start[1]) for place, start in enumerate(starts))
    return "".join(f'<rect x="{x}" y="{bottom}" width="{_THICKNESS}" height="{height}"{color}>' for x, color in lefts)
