"""PyTorch's tensors and modules. PyTorch is never imported here: code that hands one over has done that."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.arrays import Floats


def untensored(value: Any) -> Any:
    """NumPy refuses a tensor that has a gradient, or lies on a graphics card."""
    return np.array(value.tolist()) if hasattr(value, "detach") else value


def is_module(model: Any) -> bool:
    return "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)


@dataclass
class Network:
    """A module that gives a score for each class, or one for the second of two, as a classifier."""

    module: Any

    def predict_proba(self, X: Floats) -> Floats:
        from scipy.special import expit, softmax

        scores = self._outputs(X).reshape(len(X), -1)
        if scores.shape[1] == 1:
            ends_in_sigmoid = type([*self.module.modules()][-1]).__name__ == "Sigmoid"
            is_share = ends_in_sigmoid or "sigmoid" in self.module.forward.__code__.co_names
            share = scores if is_share else expit(scores)
            return np.hstack([1 - share, share])
        return scores if (scores >= 0).all() and np.allclose(scores.sum(axis=1), 1) else softmax(scores, axis=1)

    def _outputs(self, X: Floats) -> Floats:
        """Asked as after training, so that it draws no dropout and moves no running mean."""
        torch, weights = sys.modules["torch"], next(iter(self.module.parameters()), None)
        like = {"dtype": torch.float32} if weights is None else {"dtype": weights.dtype, "device": weights.device}
        modes = [(part, part.training) for part in self.module.modules()]
        self.module.eval()
        try:
            with torch.no_grad():
                return untensored(self.module(torch.tensor(X, **like)))
        finally:
            for part, was_training in modes:
                part.training = was_training
