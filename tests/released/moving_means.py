"""An outside algorithm, as the docs of release 0.1 showed how to write one. It must keep working as it is."""

import numpy as np

from ssl_core.estimator import Classifier
from ssl_core.fields import NearestMeanField
from ssl_core.guide import Chart, Example, Family, Guide, StepKind
from ssl_core.params import Number
from ssl_core.steps import Centers, Step


class MovingMeans(Classifier):
    guide = Guide(
        name="moving-means",
        title="Moving means",
        family=Family.CLUSTERING,
        summary="Class means follow the points that they attract.",
        assumption="Each class is one round cluster.",
        fails="Classes that bend around each other.",
        limits="None of its own.",
        citation="after figure 13.9",
        example=Example("blobs"),
        pseudocode=("repeat", "  average each class", "  give each point the nearest mean"),
        steps={"round": StepKind("next round", (2, 3), "Round {t}: {moved} {moved:label|labels} changed.")},
        params=(Number("rounds", "Rounds", "How often the means move.", slider=(1, 20), integer=True, at_least=1),),
        charts=(Chart("Labels changed", {"moved": "changed"}),),
    )

    def __init__(self, rounds=5):
        self.rounds = rounds

    def _steps(self, X, codes):
        labels, classes = codes, range(len(self.classes_))
        for t in range(1, self.rounds + 1):
            means = np.array([X[labels == c].mean(axis=0) for c in classes])
            self._field = NearestMeanField(means)
            before, labels = labels, np.where(codes >= 0, codes, self._field.scores(X).argmax(axis=1))
            moved = int((labels != before).sum())
            marks = {"labels": labels, "field": self._field, "centers": Centers(means, classes)}
            yield Step("round", {"t": t, "moved": moved}, metrics={"moved": moved}, **marks)
        return labels
