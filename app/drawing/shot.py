"""What one plot shows at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.mark import Mark
from ssl_core.recording import Frame
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import Plane, Space
from ssl_core.text import Text


@dataclass(frozen=True, eq=False)
class Shot:
    """A scene, with or without a run's `frame`. `blend` runs from 0 at the frame `before` to 1 at this one."""

    scene: Scene
    plane: Plane
    run: Run | None = None
    frame: Frame | None = None
    before: Frame | None = None
    blend: float = 1.0
    ghost: Run | None = None
    """An earlier run, whose last boundary is drawn faintly."""
    title: Text | None = None
    message: Text | None = None
    """Stands in for the step's sentence."""
    failed: bool = False
    is_glimpse: bool = False
    """It lasts only until the next move of a drag, so it is drawn as things in motion are."""
    added: Sequence[Mark] = ()
    """Those of the frame's marks that come from an inside view."""

    def slots(self, labels: Ints) -> Ints:
        """The log's class indexes as the scene's, which choose color and shape."""
        labels = np.asarray(labels, dtype=int)
        if self.run is None or len(self.run.class_ids) == 0:
            return labels
        return np.concatenate([self.run.class_ids, [-2, -1]])[labels]

    def slot(self, label: int) -> int:
        return int(self.slots(np.array([label]))[0])

    @cached_property
    def point_slots(self) -> Ints:
        return self.scene.labels if self.frame is None else self.slots(self.frame.labels)

    @cached_property
    def given(self) -> Mask:
        """The points that came with a label which the algorithm uses."""
        return (self.scene.labels >= 0) & (self.run is None or self.run.log.guide.uses_labels)

    @cached_property
    def space(self) -> Space:
        """The run's. On a layout, nothing in it has a place."""
        assert self.run is not None
        return replace(self.run.space, matrix=None) if self.plane.is_layout else self.run.space

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The marks that are off, by their names in the legend. The scene's choices come before the algorithm's."""
        choices = dict.fromkeys(self.run.log.guide.hidden_marks if self.run else (), False) | dict(self.scene.marks)
        return frozenset(name for name, is_on in choices.items() if not is_on)

    @property
    def is_moving(self) -> bool:
        return self.before is not None and self.blend < 1

    def takes(self, scene_input: str) -> bool:
        """Whether to draw links and the like: not beside a run that ignores them."""
        return self.run is None or scene_input in self.run.log.guide.inputs

    def glide(self, old: Floats | None, new: Floats) -> Floats:
        if old is None or not self.is_moving or old.shape != new.shape:
            return new
        return old + (new - old) * self.blend
