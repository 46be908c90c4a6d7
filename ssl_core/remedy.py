"""A change that mends what a warning complains of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ssl_core.text import Text


@dataclass(frozen=True)
class Remedy:
    name: Text
    """A few words for a button, such as "Start by share"."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """New values for parameters of the guide."""
    standardize: bool = False
    algorithm: str | None = None
    """Another algorithm to run instead, where no setting of this one helps."""
