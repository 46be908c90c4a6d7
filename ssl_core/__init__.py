"""Semi-supervised learning as scikit-learn estimators that can tell each of their steps.

The names in `__all__` are the public interface; submodules may change between releases.
They load on first use, because scikit-learn takes a second to import and the window must not wait for it.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "TSVM": "algorithms.svm.tsvm",
    "LaplacianSVM": "algorithms.svm.laplacian_svm",
    "LowDensitySeparation": "algorithms.svm.low_density_separation",
    "MeanS3VM": "algorithms.svm.means3vm",
    "S4VM": "algorithms.svm.s4vm",
    "SelfTraining": "algorithms.wrappers.self_training",
    "UncertaintySampling": "algorithms.wrappers.active_learning",
    "LabelPropagation": "algorithms.graph.label_propagation",
    "HarmonicFunction": "algorithms.graph.harmonic",
    "GaussianMixtureEM": "algorithms.generative.gaussian_mixture",
    "NaiveBayesEM": "algorithms.generative.naive_bayes",
    "MixtureOfExperts": "algorithms.generative.mixture_of_experts",
    "CoTraining": "algorithms.disagreement.co_training",
    "TriTraining": "algorithms.disagreement.tri_training",
    "split_views": "algorithms.disagreement.views",
    "ConstrainedKMeans": "algorithms.clustering.constrained_kmeans",
    "SeededKMeans": "algorithms.clustering.seeded_kmeans",
    "record": "recorder",
    "LabeledKFold": "model_selection",
    "labeled_scorer": "model_selection",
    "evaluate": "experiments.evaluation",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
