import time

import pytest
from sslviz.models import errand_process
from sslviz.models.child import Child


def test_a_process_that_ends_before_it_has_started_up_is_not_waited_for():
    child = Child(errand_process.serve)
    child.process.kill()
    with pytest.raises((EOFError, OSError)):
        child.send((time.sleep, (bytes(10**6),)))  # More than a pipe holds.
    with pytest.raises((EOFError, OSError)):
        child.receive()
