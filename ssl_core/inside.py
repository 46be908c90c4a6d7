"""Inside views: pictures of the quantity that an algorithm works on. They read the log, so they cost a fit nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from ssl_core.arrays import Floats, Ints
from ssl_core.panes import Pane
from ssl_core.recording import Frame, Recording
from ssl_core.scenes.scene import Scene


@dataclass(frozen=True, eq=False)
class Moment:
    """One step of a run, as someone looks at it."""

    log: Recording
    frame: Frame
    positions: Floats
    """Where the main plot shows each point."""
    truth: Ints
    """Each point's hidden class, as an index into the log's classes, or -1 where it is not known."""
    point: int | None = None
    """The point that the viewer has selected."""
    scene: Scene | None = None

    @property
    def subject(self) -> int | None:
        """The point to tell about: the selected one, or else the first that the step is about."""
        focus = self.frame.focus
        return int(focus.points[0]) if self.point is None and focus and len(focus.points) else self.point


@dataclass(frozen=True)
class InsideView:
    name: str
    """On the command line and in files."""
    title: str
    """In menus."""
    show: Callable[[Moment], Pane]
    """It is called for every step, also while the log still grows, and must take only milliseconds."""
    reading: str = ""
    """How to read it, for the manual's reference. Not translated."""
