from tests.app.export.page.conftest import browser  # noqa: F401
