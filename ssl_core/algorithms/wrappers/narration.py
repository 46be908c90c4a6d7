"""What is said alike about self-training and active learning."""

from functools import lru_cache

import numpy as np

from ssl_core.algorithms.wrappers.trainers import Opinion
from ssl_core.arrays import Floats
from ssl_core.fields import Field, ModelField
from ssl_core.recording import Recording
from ssl_core.solvers.learners import confidences, margin_confidences
from ssl_core.text import Text

USE_FEWER = Text("Use fewer points, or label propagation.")


def confidences_at(field: Field, X: Floats) -> Floats:
    """What the trainer that gave `field` thought of these places."""
    return confidences(field.model, X) if isinstance(field, ModelField) else margin_confidences(field.scores(X))


@lru_cache(maxsize=8)
def opinion_in(log: Recording, field: Field) -> Opinion:
    return Opinion(field, confidences_at(field, log.X))


def describe_confidences(field: Field, row: Floats) -> list[Text]:
    found = confidences_at(field, row)[0]
    order = np.argsort(-found, kind="stable")[:3]
    ranked = [Text("{score} for class {c:class}", c=c, score=round(found[c], 3)) for c in order]
    reasons = [Text("The learner's confidence here: {confidences}.", confidences=ranked)]
    model = field.model if isinstance(field, ModelField) else None
    if model is None or (hasattr(model, "decision_function") and not hasattr(model, "predict_proba")):
        scores = field.scores(row)[0]
        listed = [Text("{score} for class {c:class}", c=c, score=scores[c]) for c in order]
        reasons.append(Text("It has no probabilities, so p is in proportion to exp(2f). Here f is {f}.", f=listed))
    return reasons
