"""What a check has found. It loads quickly, and travels between processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ssl_core.algorithms.check import Parting
from ssl_core.algorithms.check_scenes import KINDS
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text


@dataclass(frozen=True)
class Difference:
    scene: Scene
    """With the user's setup and ours, side by side."""
    kind: str
    parting: Parting
    line: int | None = None
    """The line of the user's file that made the step, or that failed."""
    has_failed: bool = False
    mistakes: tuple[str, ...] = ()
    """The names of those that reproduce the user's results. The finding tells of them."""
    has_steps: bool = True
    """Without calls of `show` there is only the result, and no step or line to point at."""

    def lines(self) -> list[Text]:
        said = Text("A small scene where they differ has {n} points: {kind}.", n=len(self.scene), kind=KINDS[self.kind])
        return [said, self.finding()]

    def finding(self) -> Text:
        if self.has_failed or not self.has_steps:
            return self.parting.why
        step = Text("your step {step}", step=self.parting.step + 1)
        if self.line:
            step = Text("{step} (line {line:d})", step=step, line=self.line)
        facts = {"step": step, "why": self.parting.why}
        if self.parting.when == "by":
            return Text("They differ by {step}, but the check cannot tell where that began. {why}", **facts)
        if self.parting.when == "after":
            return Text("They part after {step}. {why}", **facts)
        return Text("They part at {step}. {why}", **facts)


@dataclass(frozen=True)
class Verdict:
    mine: str
    against: str
    scenes: int
    agree: int
    untried: int = 0
    """The scenes that were left after the user's code did not end."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    remarks: tuple[Text, ...] = ()
    smallest: Difference | None = None
    doubt: Text | None = None
    """Why there is no verdict. A scene that differs is then no proof of a mistake."""
    has_run: bool = True
    """Whether the user's code gave a result on any scene."""

    @property
    def ok(self) -> bool | None:
        return None if self.doubt else self.smallest is None

    def lines(self) -> list[Text]:
        facts = {"mine": self.mine, "against": self.against, "n": self.scenes, "agree": self.agree}
        if self.doubt:
            said = [Text("The check cannot judge {mine} against {against}. {why}", why=self.doubt, **facts)]
        elif not self.has_run:
            said = [Text("{mine} gave no result on any scene.", **facts)]
        elif self.smallest is None:
            said = [Text("{mine} agrees with {against} on all {n} scenes.", **facts)]
        else:
            said = [Text("{mine} agrees with {against} on {agree} of {n} scenes.", **facts)]
        if self.untried:
            said.append(Text("The check stopped early, so {n} of them were not tried.", n=self.untried))
        if self.settings:
            settings = ", ".join(f"{name}={value}" for name, value in self.settings.items())
            said.append(Text("Yours was read as having {settings}.", settings=settings))
        return [*said, *self.remarks, *(self.smallest.lines() if self.smallest else ())]

    def as_dict(self) -> dict[str, Any]:
        """Steps and points count from 1, as on the screen."""
        facts = {name: getattr(self, name) for name in ("mine", "against", "scenes", "agree", "untried", "settings")}
        smallest = (found := self.smallest) and {
            "kind": found.kind,
            "points": len(found.scene),
            "step": None if found.has_failed else found.parting.step + 1,
            "when": None if found.has_failed else found.parting.when,
            "point": None if found.parting.point is None else found.parting.point + 1,
            "line": found.line,
            "failed": found.has_failed,
            "why": found.parting.why.render(class_names=found.scene.classes),
            "mistakes": list(found.mistakes),
        }
        remarks = [str(remark) for remark in (self.doubt, *self.remarks) if remark]
        return {"ok": self.ok, **facts, "remarks": remarks, "smallest": smallest}
