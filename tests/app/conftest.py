import os
import sys

import pytest

from ssl_core.jobs import process

WARM = "ssl_core.checking.homework.warm"


@pytest.fixture(scope="module", autouse=True)
def processes_start_warm():
    """Each would import scikit-learn anew. A sslviz that a test starts as a command still has cold ones."""
    really_started = process._started

    def started(far_end, warm):
        try:
            return really_started(far_end, warm or WARM)
        finally:
            os.environ.pop("PYTHONSAFEPATH", None)

    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":
            patch.setattr(process, "_started", started)
        yield
