"""The typical mistakes in figure 13.5."""

from ssl_core.algorithms.check import Mistake
from ssl_core.text import Text

MISTAKES = (
    Mistake("distance not squared", Text("(13.11) has the plain distance in its exponent, in place of its square")),
    Mistake("no 2 in the width", Text("(13.11) divides by σ², in place of 2σ²")),
    Mistake("width not squared", Text("(13.11) divides by 2σ, in place of 2σ²")),
    Mistake("diagonal kept", Text("W has 1 on its diagonal, where (13.11) has 0")),
    Mistake(
        "rows normalized",
        Text("line 2 of figure 13.5 divides each row of W by its sum, in place of S = D^−1/2^ W D^−1/2^"),
    ),
    Mistake(
        "columns normalized",
        Text("line 2 of figure 13.5 divides each column of W by its sum, in place of S = D^−1/2^ W D^−1/2^"),
    ),
    Mistake("alpha exchanged", Text("line 6 of figure 13.5 has α and 1 − α exchanged")),
    Mistake("forgets Y", Text("line 6 of figure 13.5 does not add (1 − α) Y, so the given labels fade")),
    Mistake(
        "clamped",
        Text("the labeled rows of F are set back to Y in each round, which line 6 of figure 13.5 does not do"),
    ),
    Mistake(
        "stops early",
        Text("the loop ends before F has converged, as line 8 of figure 13.5 demands"),
        amounts=(1, 2, 3, 5, 10, 20, 30, 50, 0.1, 0.05, 0.01),  # Rounds, or the change that counts as none.
    ),
)
