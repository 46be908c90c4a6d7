"""The presenter's buttons, which the strip under the canvas and the lecturer's own window both have."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from ..i18n import tr
from ..models.poll import Poll
from .commands import POINTING


class ClassButton(QToolButton):
    """It invites the class, and then tells how many have joined."""

    def __init__(self, invite: QAction, poll: Poll, only_if_invited: bool = False) -> None:
        super().__init__()
        self._poll, self._only_if_invited = poll, only_if_invited
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(invite.trigger)
        poll.changed.connect(self.refresh)

    def refresh(self) -> None:
        self.setText(self._poll.joined_words if self._poll.is_invited else tr("Invite…"))
        self.setToolTip(tr("Invite the class. Q shows the QR code."))
        if self._only_if_invited:
            self.setVisible(self._poll.is_invited)


class PresenterButtons(QWidget):
    """On a side trip, the two ways to end it stand in place of the page's number."""

    def __init__(self, actions: Mapping[str, QAction], poll: Poll) -> None:
        super().__init__()
        self._actions = actions
        self.invite = ClassButton(actions["invite"], poll)
        self.invite.refresh()
        self.back, self.keep, self.page, self.pointing = buttons = [QToolButton() for _ in range(4)]
        self.back.setDefaultAction(actions["end_trip"])
        self.keep.setDefaultAction(actions["keep_trip"])
        self.page.setToolTip(tr("See all pages (F3). Or type a page's number, then Enter."))
        self.page.clicked.connect(actions["overview"].trigger)
        self.pointing.setText(tr("Pen, blank…"))
        self.pointing.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.pointing.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        self.pointing.setMenu(QMenu(self))
        self.pointing.menu().addActions([actions[name] for name in POINTING])
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        for button in (*buttons, self.invite):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(button)
        self._count = 1
        actions["end_trip"].enabledChanged.connect(self._arrange)
        self._arrange()

    def show_page(self, index: int, count: int) -> None:
        self._count = count
        self.page.setText(tr("Page {i} of {n}", i=index + 1, n=count))
        self._arrange()

    def _arrange(self) -> None:
        is_trip = self._actions["end_trip"].isEnabled()
        self.back.setVisible(is_trip)
        self.keep.setVisible(is_trip)
        self.page.setVisible(self._count > 1 and not is_trip)
