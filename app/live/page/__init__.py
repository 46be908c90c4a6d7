"""The live page: the exported page's player, with a host as its source and with a student's tools."""

import base64
import hashlib
import html
import json
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

from ...drawing.icons import icon_svg
from ...drawing.theme import THEMES
from ...export.page import player_html, player_script, player_style
from ...export.page.outlines import UNITS
from ...export.page.phrases import phrases as player_phrases
from ...i18n import speaking
from .class_phrases import class_phrases
from .phrases import live_phrases, notebook_phrases

Host = Literal["server", "class", "notebook"]

_SCRIPTS = "host pages work own_run pictures recordings link tools pointer keys panel form"
_ICONS = ("select", "place", "erase", "label", "sliders", "inside", "undo", "export")


@cache
def live_html(language: str, host: Host, theme: str = "light") -> str:
    """It holds no lesson, and asks its host for all that it shows."""
    with speaking(language):
        said = player_phrases() | live_phrases() | (notebook_phrases() if host == "notebook" else {})
        said |= class_phrases() if host == "class" else {}
    names = [*_SCRIPTS.split(), *["following"] * (host == "class"), "start"]
    script = "\n".join([player_script(), *(_source(f"{name}.js") for name in names)])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    connections = "'none'" if host == "notebook" else "'self'"
    values = {name: html.escape(phrase) for name, phrase in said.items()}
    icons = {f"{name}_icon": icon_svg(name, "currentColor") for name in _ICONS}
    values |= dict.fromkeys(("heading", "summary", "sections", "letters", "font"), "") | {
        "language": language,
        "title": "sslviz",
        "policy": f"script-src 'sha256-{digest}'; connect-src {connections}; base-uri 'none'; form-action 'none'",
        "style": player_style(THEMES[theme]) + Template(_source("live.css")).substitute(vars(THEMES[theme])),
        "tools": Template(_source("tools.html")).substitute(values | icons),
        "data": json.dumps({"host": host, "units": UNITS, "phrases": said}, ensure_ascii=False).replace("<", r"\u003c"),
        "script": script,
    }
    return player_html(values)


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
