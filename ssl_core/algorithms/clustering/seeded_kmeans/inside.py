"""What the seeds add to the inside view of k-means."""

from functools import partial

import numpy as np

from ssl_core.algorithms.clustering import inside as shared
from ssl_core.arrays import Floats
from ssl_core.inside import Moment
from ssl_core.text import Text


def _hindrances(moment: Moment, point: int, distances: Floats) -> tuple[dict[int, Text], None]:
    seed = moment.log.given[point]
    nearer = np.flatnonzero(distances < distances[seed]).tolist() if seed >= 0 else []
    return dict.fromkeys(nearer, Text("it is a seed")), None


VIEWS = shared.views(_hindrances)
objective = partial(shared.objective, Text("Minimize, seeds held"))
