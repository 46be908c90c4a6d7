"""What is said about the Π-model."""

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.inside import agreement_views
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="pi-model",
    place=3,
    title="Π-model",
    summary="A network must predict the same for two noisy copies of each unlabeled point.",
    assumption="A little noise does not change a point's class.",
    fails="When the noise is wider than the gap between the classes, so that copies land among the other class.",
    repeats={"ask": "The boundary should avoid the points, so that noisy copies agree."},
    citation="Laine and Aila (2017)",
    own_lines=("make two noisy copies of each x", "q = the prediction for the first", "L~u~ = ‖p(second) − q‖^2^"),
    own_step=(
        "compare noisy copies",
        "A point's two noisy copies should agree: {differ} of {n} pairs {differ:differs|differ}.",
        r"x_1 = x + \eta_1,\quad x_2 = x + \eta_2",
    ),
    own_params=(neural.NOISE, neural.FINAL_NOISE),
)
VIEWS = agreement_views(Text("first copy"), Text("second copy"))


class Narrator(neural.Narrator):
    term = r"+\ \frac{w}{u}\sum \|p(x_2) - p(x_1)\|^2", Text("copies disagree")
    effect = Text("training pulls each pair's predictions together.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        return Step("ask", neural.disagreement(batch), copies=self.copies(now, batch))

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        return Text(
            "One noisy copy is {c:class} at {q:.1%}, and the other at {p:.1%}. The difference costs {loss:.3f}.",
            **neural.numbers(batch, row),
        )
