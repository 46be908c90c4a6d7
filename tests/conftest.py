import gc
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The tests' matrices are small, and test processes share few cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests stay to the end, so the collector need not visit them again and again.
