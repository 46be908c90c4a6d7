"""The garbage collector is left as it was found."""

import gc

import pytest

from ssl_core.jobs.collecting import collecting_seldom, loading_libraries, without_collecting


@pytest.mark.parametrize("manner", [collecting_seldom, loading_libraries, without_collecting])
def test_it_is_back_after_an_error_and_after_nested_use(manner):
    before = gc.isenabled(), gc.get_threshold()
    with pytest.raises(KeyError), manner(), manner():
        assert (gc.isenabled(), gc.get_threshold()) != before
        raise KeyError
    assert (gc.isenabled(), gc.get_threshold()) == before
