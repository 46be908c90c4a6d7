"""A run to audit on points of the test's own choosing."""

import warnings

import numpy as np

from ssl_core import record
from tests.core.formulas.audit import NAMES, Run


class RunOn(Run):
    def __init__(self, model, X, given=None, **links):
        self.model, self.X, self.links = model, np.asarray(X, dtype=float), links
        self.given = np.full(len(X), -1) if given is None else given
        self.labeled, self.unlabeled, self.classes = self.given >= 0, self.given < 0, self.given.max() + 1
        with warnings.catch_warnings(action="ignore"):
            self.log = record(model, self.X, np.where(self.labeled, NAMES[self.given], None), **links)
        self.frames = list(self.log)
