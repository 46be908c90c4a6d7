"""What is said about pseudo-labels."""

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="pseudo-label",
    place=1,
    title="Pseudo-label",
    summary="Self-training inside a network: at every update, its confident guesses count as labels.",
    assumption="The guesses that the network is sure of are right.",
    fails="On the two moons. The network is sure of its first mistakes too, and only grows surer of them.",
    repeats={"ask": "Sure guesses count as labels, right or wrong."},
    citation="Lee (2013)",
    own_lines=(
        "p = the prediction for each unlabeled x",
        "ŷ = its likeliest class, if above τ",
        "L~u~ = cross-entropy of p with ŷ",
    ),
    own_step=(
        "keep the sure guesses",
        "{kept} of {n} guesses {kept:is|are} over {percent:g}% sure, and {kept:counts as a label|count as labels}.",
        r"\max_y\ p(y \mid x) > \tau",
    ),
    own_params=(neural.THRESHOLD,),
)


class Narrator(neural.Narrator):
    term = r"-\ \frac{w}{u}\sum [\max p > \tau]\ \ln p(\hat{y} \mid x)", Text("own sure guesses")
    effect = Text("the network trains on its sure guesses, right or wrong.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        say = neural.disagreement(batch) | {"percent": 100 * self.params["threshold"]}
        return Step("ask", say, unsure=self.unsure(batch))

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        if not batch.targets[row].any():
            return Text(
                "Its guess, {c:class} at {q:.1%}, is not above the threshold, so it costs nothing.",
                **neural.numbers(batch, row),
            )
        return Text(
            "Its guess, {c:class} at {q:.1%}, is above the threshold and counts as its label, which costs {loss:.3f}.",
            **neural.numbers(batch, row),
        )
