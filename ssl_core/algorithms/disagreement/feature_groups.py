"""Co-training's views as a parameter that can be typed."""

import re
from dataclasses import dataclass
from typing import Any

from ssl_core.params import Choice
from ssl_core.text import Text


@dataclass(frozen=True, kw_only=True)
class FeatureGroups(Choice):
    """Two groups of features. Typed, they are such as "1-3+7/4-6"; the algorithm checks any other form."""

    def allowed(self) -> Text:
        return Text("two groups of features, such as 1-3+7/4-6")

    def accepts(self, value: Any) -> bool:
        return not isinstance(value, str) or self.ranges(value) is not None

    def parse(self, word: str) -> Any:
        return None if word.lower() in ("", "none", "auto") else word

    @staticmethod
    def ranges(word: str) -> list[list[range]] | None:
        """Each group's columns, from 0. None if `word` does not name two groups."""
        groups = [re.split("[+,]", group) for group in word.replace(" ", "").split("/")]
        if len(groups) != 2 or not all(re.fullmatch(r"\d{1,9}(-\d{1,9})?", part) for part in groups[0] + groups[1]):
            return None
        found = [[range(int(part.split("-")[0]) - 1, int(part.split("-")[-1])) for part in group] for group in groups]
        return found if all(part and part.start >= 0 for part in found[0] + found[1]) else None
