"""The base of everything that a step leaves behind for later steps."""

from typing import Any, ClassVar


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


class Facts(Mark):
    """Numbers that an algorithm keeps for "Why?" and the like, and that the plot does not draw.

    Give a dataclass of them to `Step(..., facts=...)`. At that step and after it, `frame.get(TheClass)` has them.
    """

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        cls.mark_name = f"{cls.__module__}.{cls.__qualname__}"
