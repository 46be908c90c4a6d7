"""What is said alike about co-training and tri-training."""

from ssl_core.arrays import Floats
from ssl_core.steps import Boundaries
from ssl_core.text import Text

SLOW_LEARNERS = ("linear-svm", "rbf-svm", "knn")
MOST_POINTS_IF_SLOW = 20_000
USE_FASTER = Text("Choose naive Bayes or a tree as the learner.")
NAMES = (Text("h~1~"), Text("h~2~"), Text("h~3~"))
LIMITS = "Up to 20,000 points with an SVM or nearest neighbors as a learner; no limit of its own with the others."


def opinions(boundaries: Boundaries, x: Floats) -> Text:
    """What each learner thinks of one point, `x` of shape (1, features)."""
    beliefs = [field.scores(x)[0] for field in boundaries.fields]
    parts = [
        Text("{h} says {c:class} ({belief:.1%})", h=NAMES[j], c=belief.argmax(), belief=belief.max())
        for j, belief in enumerate(beliefs)
    ]
    return Text("Now {parts}.", parts=parts)
