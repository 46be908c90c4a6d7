"""A log is displayed as the window and the exports count it."""

from ssl_core import SeededKMeans, record


def test_steps_are_displayed_from_one():
    log = record(SeededKMeans(), [[0, 0], [1, 0], [5, 0], [6, 0]], [0, -1, -1, 1])
    numbers = [line.split()[0] for line in repr(log).splitlines()[1:]]
    assert (numbers[0], numbers[-1]) == ("1", str(len(log)))
    assert repr(log[0]).startswith("<Step 1,")
