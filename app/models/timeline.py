"""One timeline over one or several logs. A log that is shorter than the others rests on its last step."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from ssl_core.algorithms import catalog
from ssl_core.guide import Level
from ssl_core.params import AUTO, Choice
from ssl_core.recording import Frame, Recording
from ssl_core.scenes.markup import file_name
from ssl_core.scenes.scene import Setup
from ssl_core.text import Text

LEVEL_NAMES = {Level.DETAIL: Text("Every step"), Level.STEP: Text("Main steps"), Level.ROUND: Text("Rounds only")}
_SECONDS = {Level.DETAIL: 0.5, Level.STEP: 1.0, Level.ROUND: 1.2}
_NOTABLE_SECONDS = 1.4


class Timeline:
    def __init__(self, logs: Sequence[Recording] = (), pauses: Collection[int] = ()) -> None:
        self.logs = logs
        self.pauses = pauses
        """Steps that no level of detail skips."""

    def __len__(self) -> int:
        return max(map(len, self.logs), default=0)

    def level(self, index: int) -> Level:
        if index == 0 or index in self.pauses or any(index == len(log) - 1 for log in self.logs):
            return Level.ROUND
        return max(log.kind(index).level for log in self.logs if index < len(log))

    def is_notable(self, index: int) -> bool:
        return any(log.kind(index).notable for log in self.logs if index < len(log))

    def rank(self, index: int) -> tuple[bool, Level]:
        """A step of a higher rank tells more of the run."""
        return self.is_notable(index), self.level(index)

    def seconds(self, index: int) -> float:
        """How long a step stays on screen at normal speed, for someone who has chosen a level of detail."""
        return _NOTABLE_SECONDS if self.is_notable(index) else _SECONDS[self.level(index)]

    def stops(self, indexes: Iterable[int], level: Level) -> Iterable[int]:
        return (index for index in indexes if self.level(index) >= level)

    def after(self, index: int, level: Level) -> int | None:
        return next(iter(self.stops(range(index + 1, len(self)), level)), None)

    def before(self, index: int, level: Level) -> int | None:
        return next(iter(self.stops(range(min(index, len(self)) - 1, -1, -1), level)), None)


def most_telling(steps: Iterable[int], count: int, rank: Callable[[int], tuple[int, ...]]) -> list[int]:
    """At most `count` of them: whole ranks from the top, and evenly spaced steps of the first that does not fit."""
    chosen: list[int] = []
    for _, group in groupby(sorted(steps, key=rank, reverse=True), rank):
        equals = list(group)
        room = min(count - len(chosen), len(equals))
        chosen += [equals[int((place + 0.5) * len(equals) / room)] for place in range(room)]
    return sorted(chosen)


def frame_at(log: Recording, index: int) -> Frame:
    return _frame(log, min(index, len(log) - 1))


@lru_cache(maxsize=8)
def _frame(log: Recording, index: int) -> Frame:
    """A log only grows, so a step's frame never changes. Every picture of a motion needs the same two."""
    return log[index]


def setup_title(setup: Setup, setups: Sequence[Setup], baseline: str = "") -> Text:
    """The algorithm's name, with the parameters that tell it from others of its kind among `setups`.

    `baseline` is from the guide of a user's algorithm, which only its code can give.
    """
    if setup.algorithm not in catalog.algorithms():
        return _own_title(setup, setups, baseline)
    algorithm = catalog.algorithm(setup.algorithm)
    title = Text(algorithm.guide.title)
    if setup.supervised:
        return Text("Labels only ({title})", title=Text(algorithm.guide.baseline or algorithm.guide.title))
    defaults = algorithm().get_params(deep=False)
    twins = [defaults | dict(o.params) for o in setups if o.algorithm == setup.algorithm and not o.supervised]
    differences = [Text("standardized")] * setup.standardize
    for spec in algorithm.guide.params:
        value = setup.params.get(spec.name, defaults[spec.name])
        if len({twin[spec.name] for twin in twins}) < 2:
            continue
        if isinstance(spec, Choice) and spec.options:
            differences.append(Text(spec.options.get(value, "")))
        else:
            words = {AUTO: Text("auto"), "None": Text("none"), "True": Text("on"), "False": Text("off")}.get(
                str(value), value
            )
            differences.append(Text("{label}: {value}", label=Text(spec.label), value=words))
    return Text("{title} ({differences})", title=title, differences=differences) if differences else title


def _own_title(setup: Setup, setups: Sequence[Setup], baseline: str) -> Text:
    """For an algorithm that is not in the catalog, such as one in the user's own file."""
    name = Text("{name}", name=file_name(setup.algorithm))
    if setup.supervised:
        return Text("Labels only ({title})", title=Text(baseline) if baseline else name)
    twins = [other.params for other in setups if other.algorithm == setup.algorithm and not other.supervised]
    said = [f"{key}={value}" for key, value in setup.params.items() if any(twin.get(key) != value for twin in twins)]
    return Text("{title} ({differences})", title=name, differences=said) if said else name
