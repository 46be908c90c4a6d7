"""The base of everything that a step leaves behind for later steps."""

from collections.abc import Mapping
from typing import Any, ClassVar

BUILT_IN = (
    *("field", "ring", "edges", "centers", "gaussians", "cells", "boundaries", "new_points"),
    *("boundary_tags", "focus", "spokes", "responsibilities", "doubts", "copies", "unsure", "shifts", "judges"),
    *("edge_costs", "slacks", "regressors", "picks", "passed", "predictions"),
)
"""A frame knows these names also before their algorithms are imported."""
_names = set(BUILT_IN)


class Mark:
    """Something to see on the plot, stated in the model's own space and never as a drawing command.

    `class Edges(Mark, name="edges")` is all that it takes to write `Step(..., edges=Edges(...))` and to read
    `frame.edges`. A mark lasts until a later step replaces it, or sets it to `CLEAR`.
    """

    mark_name: ClassVar[str]
    lasts: ClassVar[bool] = True
    """False for a mark that belongs to its own step only."""

    def __init_subclass__(cls, name: str | None = None, **others: Any) -> None:
        super().__init_subclass__(**others)
        if name is not None:
            cls.mark_name = name
            _names.add(name)


def mark_named(name: str, marks: Mapping[str, Any], holder: object) -> Any:
    """None for a mark that is absent. A name that no mark has is a misspelling."""
    if name not in _names and name not in marks:
        raise AttributeError(
            f"A {type(holder).__name__.lower()} has no attribute or mark {name!r}", name=name, obj=holder
        )
    return marks.get(name)


class Facts(Mark):
    """Numbers that an algorithm keeps for "Why?" and the like, and that the plot does not draw.

    Give a dataclass of them to `Step(..., facts=...)`. At that step and after it, `frame.get(TheClass)` has them.
    """

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        cls.mark_name = f"{cls.__module__}.{cls.__qualname__}"
