"""What is said about entropy minimization."""

import numpy as np

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.entropy_minimization.marks import Doubts
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="entropy-minimization",
    place=2,
    title="Entropy minimization",
    summary="A network pays for every unlabeled point that it is unsure of, so its boundary avoids them.",
    assumption="The boundary runs where there are few points.",
    fails="On the two moons. A steeper boundary removes the doubt as well as a better one, and is easier to reach.",
    repeats={"ask": "Each guess is asked to grow surer, right or wrong."},
    citation="Grandvalet and Bengio (2004)",
    own_lines=("p = the prediction for each unlabeled x", "L~u~ = the entropy of p"),
    own_step=(
        "measure the doubt",
        "Doubt has a cost: {unsure} of {n} guesses {unsure:is|are} under 90% sure.",
        r"H(p) = -\sum_y\ p(y \mid x)\ \ln p(y \mid x)",
    ),
)


class Narrator(neural.Narrator):
    term = r"+\ \frac{w}{u}\sum H(p(x))", Text("doubt")
    effect = Text("training makes each guess surer, right or wrong.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        unsure = np.count_nonzero(batch.predictions.max(axis=1) < 0.9)
        doubts = Doubts(batch.points, batch.losses / np.log(batch.predictions.shape[1]))
        return Step("ask", {"n": len(batch.points), "unsure": unsure}, doubts=doubts)

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        return Text(
            "Its entropy is {loss:.3f}. That falls as the network grows surer of {c:class}, right or wrong.",
            **neural.numbers(batch, row),
        )
