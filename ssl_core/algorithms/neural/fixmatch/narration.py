"""What is said about FixMatch."""

from ssl_core.algorithms.neural import narration as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.params import Number
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = neural.guide(
    name="fixmatch",
    place=6,
    title="FixMatch",
    summary="A confident guess for a weakly perturbed copy becomes the label of a strongly perturbed one.",
    assumption="Sure guesses are right, and even strong noise does not change a point's class.",
    fails="On circles, its sure guesses are not right: a network is soon sure of whole arcs that have no label, "
    "and FixMatch trains on those mistakes, so it ends below labels only. "
    "Also when the strong noise is wider than the gap.",
    repeats={"ask": "The boundary should back away, until sure guesses survive strong noise."},
    citation="Sohn et al. (2020)",
    own_lines=(
        "make a weak and a strong copy of each x",
        "q = the prediction for the weak copy",
        "ŷ = its likeliest class, if above τ",
        "L~u~ = cross-entropy of p(strong) with ŷ",
    ),
    own_step=(
        "weak teaches strong",
        "A sure guess should survive strong noise: {differ} of {kept} {differ:changes|change}.",
        r"q = p(x_1),\quad \max_y\ q(y) > \tau = $threshold",
    ),
    own_params=(
        neural.THRESHOLD,
        Number(
            "weak_noise",
            "Weak noise",
            "How far the copy that gives the guess strays at the start, in standard deviations of the data.",
            slider=(0, 0.5),
            at_least=0,
            at_most=10,
        ),
        Number(
            "strong_noise",
            "Strong noise",
            "How far the copy that is trained on strays at the start, in standard deviations of the data.",
            slider=(0, 1.5),
            at_least=0,
            at_most=10,
        ),
        neural.FINAL_NOISE,
    ),
)


class Narrator(neural.Narrator):
    term = r"-\ \frac{w}{u}\sum [\max q > \tau]\ \ln p(\hat{y} \mid x_2)", Text("strong copies")
    effect = Text("copies with strong noise learn the sure guesses made with weak noise.")

    def ask(self, now: neural.Update, batch: Batch) -> Step:
        say = neural.disagreement(batch) | {"threshold": self.params["threshold"]}
        copies = self.copies(now, batch, is_first_weak=True)
        return Step("ask", say, unsure=self.unsure(batch), copies=copies)

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        if not batch.targets[row].any():
            return Text(
                "Its weak copy is {c:class} at {q:.1%}, not above the threshold, so it costs nothing.",
                **neural.numbers(batch, row),
            )
        return Text(
            "Its weak copy is {c:class} at {q:.1%}, above the threshold. "
            "Its strong copy gives that class {p:.1%}, which costs {loss:.3f}.",
            **neural.numbers(batch, row),
        )
