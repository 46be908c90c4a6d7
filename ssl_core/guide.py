"""Everything that is said about an algorithm. All words are English templates (see `ssl_core.text`)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any

from ssl_core.params import Spec
from ssl_core.text import InputError, Text


class Family(Enum):
    SVM = Text("Semi-supervised SVMs")
    WRAPPER = Text("Around any learner")
    GRAPH = Text("Graph methods")
    GENERATIVE = Text("Generative methods")
    DISAGREEMENT = Text("Disagreement methods")
    CLUSTERING = Text("Clustering")
    NEURAL = Text("Neural methods")
    REGRESSION = Text("Regression")


class Level(IntEnum):
    """How fine a step is. A player or an export can skip all steps below a level."""

    DETAIL = 0
    STEP = 1
    ROUND = 2


@dataclass(frozen=True)
class Practice:
    """A question that is answered by clicking `points` points, just before a step of this kind.

    The right ones are those in that step's focus, or else those whose label changes next.
    """

    prompt: str
    points: int = 1
    after: bool = False
    """It is asked after the step, about what follows."""


@dataclass(frozen=True)
class StepKind:
    """How every step with one key is shown."""

    name: str
    """Two or three words, for "Next: ..."."""
    lines: tuple[int, ...]
    """The pseudocode lines to light, from 1."""
    sentence: str
    level: Level = Level.STEP
    notable: bool = False
    """It gets a mark on the timeline and is a key step of a handout."""
    formula: str = ""
    """LaTeX without words, in which `$name` or `${name}` is a number from `say`; point numbers go in as they are."""
    practice: Practice | None = None
    asks: bool = False
    """The algorithm asks something here, so a presentation that stops at this step also stops at the next."""


@dataclass(frozen=True)
class Chart:
    """A chart of the metrics in `series`, each with its label."""

    title: str
    series: Mapping[str, str]
    is_share: bool = False
    """Its values run from 0 to 1, and are shown as percentages."""
    phases: tuple[str, ...] = ()
    """The keys of the steps that begin a phase, within which the values can be compared."""


@dataclass(frozen=True)
class Example:
    """A built-in data set that shows the algorithm well with its default parameters."""

    dataset: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """Any of `points`, `noise`, `seed` and `labeled`."""


@dataclass(frozen=True)
class Remedy:
    """A change that mends what a warning complains of."""

    name: Text
    """A few words for a button, such as "Start by share"."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """New values for parameters of the guide."""
    standardize: bool = False
    algorithm: str | None = None
    """Another algorithm to run instead, where no setting of this one helps."""


SceneInput = str
"""A key of `ssl_core.runs.inputs.INPUTS`."""


@dataclass(frozen=True, kw_only=True)
class Guide:
    name: str
    """On the command line and in files."""
    title: str
    family: Family
    place: int = 100
    """In its family's list. Equal places go by name."""
    summary: str
    assumption: str
    fails: str
    limits: str
    citation: str
    """Authors, year and the book's figure. Not translated."""
    example: Example
    pseudocode: tuple[str, ...]
    """One string per numbered line, indented by two spaces a level."""
    steps: Mapping[str, StepKind]
    repeats: Mapping[str, str] = field(default_factory=dict)
    """By a step's key, a short sentence without numbers for a stretch of such steps that passes too quickly to be
    read. Of those whose key occurs in the stretch, the first that fits the time is shown."""
    lines_in_use: Callable[[Mapping[str, Any]], Sequence[int]] | None = None
    """For an algorithm with variants: the numbers of the lines to show with these parameters. Before a run, those
    that do nothing in the scene are left out."""
    params: tuple[Spec, ...] = ()
    charts: tuple[Chart, ...] = ()
    hidden_marks: tuple[str, ...] = ()
    """Marks that are off until the user clicks them in the legend, by their English names there."""
    inputs: tuple[SceneInput, ...] = ()
    uses_labels: bool = True
    inductive: bool = True
    """False where the method itself says nothing about unseen points."""
    baseline: str = ""
    """What the supervised counterpart is, such as "SVM". Left empty, it has the algorithm's own title."""

    @property
    def is_regression(self) -> bool:
        """Whether it takes a numeric target in place of classes."""
        return self.family is Family.REGRESSION

    @property
    def one_hot(self) -> bool:
        """Whether each category becomes a column of its own."""
        return "categorical" not in self.inputs

    def param(self, name: str) -> Spec:
        for spec in self.params:
            if spec.name == name:
                return spec
        raise InputError(
            "{algorithm} has no parameter '{name}'. It has: {names}.",
            algorithm=self.name,
            name=name,
            names=", ".join(spec.name for spec in self.params),
        )
