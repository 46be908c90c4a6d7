"""What is said about Mean Teacher."""

from typing import Any

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.inside import agreement_views
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.params import Number
from ssl_core.steps import Boundaries, Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="mean-teacher",
    place=4,
    title="Mean Teacher",
    summary="A student must agree, under noise, with a teacher that is the moving average of its own weights.",
    assumption="A little noise does not change a point's class.",
    fails="When the noise is wider than the gap between the classes, so that copies land among the other class.",
    repeats={"ask": "Despite noise, the student should match the teacher, its own recent average."},
    citation="Tarvainen and Valpola (2017)",
    own_lines=(
        "make two noisy copies of each x",
        "q = the teacher's answer for the first",
        "L~u~ = ‖p(second) − q‖^2^",
    ),
    after_update=("teacher = α · teacher + (1 − α) · θ",),
    answer="give each point the teacher's class",
    own_step=(
        "ask the teacher",
        "On noisy copies the student should match the teacher: {differ} of {n} {differ:differs|differ}.",
        r"x_1 = x + \eta_1,\quad x_2 = x + \eta_2",
    ),
    own_params=(
        Number(
            "decay",
            "Teacher's memory α",
            "The share of its own weights that the teacher keeps at each update. With 0, this is the Π-model.",
            slider=(0, 0.995),
            at_least=0,
            below=1,
        ),
        neural.NOISE,
        neural.FINAL_NOISE,
    ),
)
VIEWS = agreement_views(Text("teacher"), Text("student"))


class Narrator(neural.Narrator):
    term = r"+\ \frac{w}{u}\sum \|p(x_2) - q(x_1)\|^2", Text("student against teacher")
    effect = Text("the student moves toward the teacher, its own recent average.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        return Step("ask", neural.disagreement(batch), copies=self.copies(now, batch))

    def networks(self, now: neural.Update) -> dict[str, Any]:
        teacher, student = self.field(now.teacher), self.field(now.student)
        return {"field": teacher, "boundaries": Boundaries([teacher, student], [Text("teacher"), Text("student")])}

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        return Text(
            "On their noisy copies the teacher says {c:class} at {q:.1%}, and the student at {p:.1%}. "
            "The difference costs {loss:.3f}.",
            **neural.numbers(batch, row),
        )
