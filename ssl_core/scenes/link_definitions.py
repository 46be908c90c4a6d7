"""Markdown's `[name]: address`, which holds for the whole lesson although each page is parsed alone."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from markdown_it.common.utils import normalizeReference

from ssl_core.scenes.commonmark import FORMULA, is_safe_address, parser
from ssl_core.scenes.slides import written_address

_LINK = re.compile(
    rf"""(?<!`)(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`) | ^~~~.*?^~~~ | {FORMULA.pattern} | \\.
    | ^[ ]*\[[^\[\]]+\]:
    | (?P<picture>!)? \[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])+)\] (?:\[(?P<label>[^\[\]]*)\] | (?P<inline>\())?""",
    re.S | re.X | re.M,
)
"""Code, formulas, escapes and the definitions themselves match only to be skipped."""


@lru_cache(maxsize=4096)
def _defined_in(words: str) -> dict[str, str]:
    found: dict[str, Any] = {}
    if "]:" in words:
        parser().parse(words, found)
    return {label: link["href"] for label, link in found.get("references", {}).items()}


def with_links_written_out(words: str, slides: Iterable[str]) -> str:
    """Each `[words][name]` with its address, from the first of the slides that defines it."""
    addresses: dict[str, str] = {}
    for slide in slides:
        addresses = _defined_in(slide) | addresses

    def rewritten(link: re.Match[str]) -> str:
        if not link["words"] or link["picture"] or link["inline"]:
            return link[0]
        address = addresses.get(normalizeReference(link["label"] or link["words"]), "")
        return f"[{link['words']}]({written_address(address)})" if is_safe_address(address) else link[0]

    return _LINK.sub(rewritten, words) if addresses else words
