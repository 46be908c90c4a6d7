"""For a scene whose points are texts: a point's text, and the words that decided its label."""

import textwrap
from typing import Any

import numpy as np

from ssl_core.recording import Frame, Recording
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_LONGEST = 240
_MOST_TRIED, _MOST_NAMED = 300, 4


def quoted(scene: Scene, point: int, longest: int = _LONGEST) -> list[Text]:
    """The start of each of the point's texts."""
    starts = [_start(texts.cells[point], longest // len(scene.texts)) for texts in scene.texts]
    if len(starts) == 1:
        return [Text("“{text}”", text=starts[0])]
    return [Text("{name}: “{text}”", name=each.name, text=text) for each, text in zip(scene.texts, starts, strict=True)]


def _start(text: str, longest: int) -> str:
    lines = textwrap.wrap(" ".join(text[: 4 * longest].split()), longest) or [""]
    return lines[0] + " …" * (len(lines) > 1)


def deciding_words(scene: Scene, log: Recording, frame: Frame, point: int) -> list[Text]:
    """Any model is asked again without each word. For naive Bayes and linear models, that is the word's own term."""
    from scipy import sparse

    models = frame.boundaries.fields if frame.boundaries else [frame.field] if frame.field else []
    if not (scene.has_words and sparse.issparse(log.X) and models and log.class_names):
        return []
    row: Any = log.X[[point]]
    if row.nnz == 0:
        return [Text("None of its words occurs in another text, so no word decides.")]
    tried = np.argsort(-row.data, kind="stable")[:_MOST_TRIED]
    variants = sparse.vstack([row] * (1 + len(tried)), format="csr")
    variants.data[np.arange(1, 1 + len(tried)) * row.nnz + tried] = 0
    classes = models[0].classes or range(len(log.class_names))
    if min(classes) < 0:  # One class against the rest.
        return []
    scores = np.sum([_evidence(model, variants) for model in models], axis=0)
    best, second = np.argsort(-scores[0], kind="stable")[:2]
    leads = scores[:, best] - scores[:, second]
    pulls, reasons = leads[0] - leads[1:], []
    for c, pull in ((best, pulls), (second, -pulls)):
        strongest = [w for w in np.argsort(-pull, kind="stable")[:_MOST_NAMED] if pull[w] > np.abs(pulls).max() / 20]
        if names := dict.fromkeys(scene.features[row.indices[tried[w]]].name for w in strongest):
            words = [Text("“{text}”", text=name) for name in names]
            reasons.append(Text("Words that speak for {c:class}: {words}.", c=classes[c], words=words))
    return reasons


def _evidence(model: Any, X: Any) -> Any:
    """Probabilities become logarithms, in which a word still shows when the model is all but sure."""
    if densities := getattr(model, "densities", None):
        return densities.log_densities(X) + np.log(model.weights)
    scores = model.scores(X)
    is_probability = (scores >= 0).all() and np.allclose(scores.sum(axis=1), 1)
    return np.log(scores + np.finfo(float).tiny) if is_probability else scores
