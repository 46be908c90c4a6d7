"""A slide's SVG figure, cut down to what it draws: no script, nothing from outside the file, and no metadata."""

import base64
import binascii
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from ssl_core.text import InputError

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_DRAWN = re.compile(
    "svg|a|g|defs|symbol|use|switch|style|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|image"
    "|linearGradient|radialGradient|stop|pattern|marker|clipPath|mask"
)
_UNDRAWN_ATTRIBUTE = re.compile(r"on|data-|aria-|.*[{:]|content$|src$|target$|title$|name$")
_OUTSIDE = re.compile(r"""url\((?!\s*["']?#)|[@\\]|image-set|image\(|src\(""", re.I)
_EMBEDDED = re.compile(r"data:image/(png|jpeg);base64,(.*)", re.S)


def is_svg(picture: bytes) -> bool:
    return picture.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def drawing_alone(picture: bytes, cleaned: Callable[[bytes], bytes]) -> bytes:
    """`cleaned` takes the metadata from the PNG and JPEG files within it."""
    try:
        root = fromstring(picture.lstrip())
        if _name(root) == "svg":
            _clean(root, cleaned)
            root.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK}
            return bytes(tostring(root, encoding="utf-8"))
    except (ParseError, RecursionError, LookupError, ValueError, binascii.Error):
        pass
    raise InputError("This picture is not a readable SVG file.")


def _name(element: Element) -> str:
    return element.tag.removeprefix(f"{{{_SVG}}}")


def _clean(element: Element, cleaned: Callable[[bytes], bytes]) -> None:
    element.tag = "g" if _name(element) == "a" else _name(element)
    address = element.attrib.pop("href", element.get(f"{{{_XLINK}}}href", ""))
    element.attrib = {
        name: value
        for name, value in element.items()
        if not (_UNDRAWN_ATTRIBUTE.match(name.lower()) or _OUTSIDE.search(value))
    }
    if element.tag == "image":
        embedded = _EMBEDDED.fullmatch(address)
        if embedded and (data := base64.b64decode(embedded[2])).startswith((b"\x89PNG", b"\xff\xd8")):
            element.set("xlink:href", f"data:image/{embedded[1]};base64,{base64.b64encode(cleaned(data)).decode()}")
    elif address.startswith("#") and element.tag != "g":
        element.set("xlink:href", address)
    if element.tag == "style":
        rules = re.sub(r"/\*.*?(\*/|$)", "", element.text or "", flags=re.S).split("}")
        element.text, element[:] = "}".join(rule for rule in rules if not _OUTSIDE.search(rule)), []
    element[:] = [child for child in element if _DRAWN.fullmatch(_name(child))]
    for child in element:
        _clean(child, cleaned)
