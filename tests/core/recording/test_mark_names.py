"""An absent mark is None, and a misspelt one is an error, whatever has been imported."""

import re
from pathlib import Path

import pytest

from ssl_core import SeededKMeans, mark, record
from ssl_core.steps import Step


def test_a_misspelt_name_is_an_error():
    for holder in (record(SeededKMeans(), [[0.0], [1.0], [3.0]], [0, -1, 1])[0], Step("start")):
        assert holder.slacks is None
        with pytest.raises(AttributeError, match="'lables'"):
            _ = holder.lables


def test_a_users_own_mark_is_known_once_it_is_declared():
    class Tethers(mark.Mark, name="test_tethers"):
        pass

    assert Step("start").test_tethers is None


def test_every_built_in_mark_is_listed():
    sources = (path.read_text("utf-8") for path in Path(mark.__file__).parent.rglob("*.py"))
    declared = {name for text in sources for name in re.findall(r'(?m)^class \w+\(.*, name="(\w+)"\)', text)}
    assert declared == set(mark.BUILT_IN)
