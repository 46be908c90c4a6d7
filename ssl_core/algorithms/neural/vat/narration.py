"""What is said about virtual adversarial training."""

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.inside import agreement_views
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.algorithms.neural.vat.marks import Shifts
from ssl_core.params import Number
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="vat",
    place=5,
    title="Virtual adversarial training",
    summary="Each unlabeled point is shifted where it changes the prediction most, and the network must not mind.",
    assumption="No short shift, in any direction, changes a point's class.",
    fails="When the shift ε is longer than half the gap between the classes, or too short to reach the boundary.",
    repeats={"ask": "The boundary should back away, until a small shift keeps the class."},
    citation="Miyato, Maeda, Koyama and Ishii (2018)",
    own_lines=(
        "q = the prediction for each unlabeled x",
        "d = a tiny step in a random direction",
        "g = the gradient of KL(q ‖ p(x + d))",
        "r = ε · g / ‖g‖, the worst shift",
        "L~u~ = KL(q ‖ p(x + r))",
    ),
    own_step=(
        "find the worst shifts",
        "A small shift should keep the class: {differ} of {n} arrows {differ:crosses|cross} the boundary.",
        r"r \approx \arg\max_{\|r\| = \epsilon}\ KL(\,p(x)\ \|\ p(x + r)\,)",
    ),
    own_params=(
        Number(
            "epsilon",
            "Shift ε",
            "The length of each shift, in standard deviations of the data. Automatic is 0.18 √features.",
            slider=(0.02, 2),
            log=True,
            auto=True,
            above=0,
            at_most=1000,
        ),
    ),
)
VIEWS = agreement_views(Text("at the point"), Text("after its shift"))


class Narrator(neural.Narrator):
    term = r"+\ \frac{w}{u}\sum KL(p(x)\ \|\ p(x + r))", Text("worst shifts")
    effect = Text("training pushes the boundary out of the arrows' reach.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        rows = self.hardest(batch)
        shifts = Shifts(batch.points[rows], self.units.outward(now.task.places[rows]), neural.pulls(batch)[rows])
        return Step("ask", neural.disagreement(batch), shifts=shifts)

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        return Text(
            "Its shift takes {c:class} from {q:.1%} to {p:.1%}, which costs {loss:.3f}.",
            **neural.numbers(batch, row),
        )
