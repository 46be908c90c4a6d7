import pytest
from sslviz.window.main_window import MainWindow
from sslviz.window.preferences import Preferences

from ssl_core.scenes.scene import Lesson, Scene
from tests.app.window.user import User


@pytest.fixture(scope="module")
def shared_window(qapp, tmp_path_factory):
    """One for all tests of a file, since its worker process takes seconds to start."""
    window = MainWindow(Lesson((Scene(),)), Preferences(tmp_path_factory.mktemp("settings")), "en")
    window.showNormal()
    yield window
    window.session.document.history.setClean()
    window.close()


@pytest.fixture
def user(shared_window, qtbot, tmp_path):
    user = User(shared_window, qtbot)
    user.start_afresh(tmp_path)
    yield user
    user.tidy_up()
