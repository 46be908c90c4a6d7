import pytest
from sslviz import i18n


@pytest.fixture(autouse=True)
def qt_in_english(qapp):
    i18n.set_language("en")
    yield
    i18n.set_language("en")
