"""The strip under the canvas that opens and closes its panes. The first screen does without it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from ssl_core.scenes.scene import PANES

from ..i18n import tr
from ..models.poll import Poll
from ..panels.widgets import calm
from ..styled import styled
from .pane_choice import PaneChoice
from .presenter_buttons import PresenterButtons


class PaneBar(QWidget):
    def __init__(self, choice: PaneChoice, actions: Mapping[str, QAction], poll: Poll) -> None:
        super().__init__()
        styled(self, "paneBar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._choice = choice
        self.views = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.views.setAccessibleName(tr("Inside view"))
        self.views.setToolTip(actions["next_inside"].toolTip())
        self.views.activated.connect(lambda: choice.choose_view(self.views.currentData()))
        self.buttons: dict[str, QToolButton] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 1, 6, 1)
        row.setSpacing(3)
        for name in (
            *(f"show_{part}" for part in (*PANES, "tools", "parameters", "panels")),
            "speaker_notes",
            "escape",
        ):
            self.buttons[name] = button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
            button.setDefaultAction(actions[name])
            row.addWidget(button)
        row.insertStretch(len(PANES))
        self.presenter = PresenterButtons(actions, poll)
        row.insertWidget(len(PANES) + 1, self.presenter)
        row.insertWidget(1, self.views)
        calm(self.views, *self.buttons.values())

    def refresh(self, presenting: bool, is_slide: bool) -> None:
        for name in (*PANES, "parameters"):
            self.buttons[f"show_{name}"].setVisible(not is_slide)
        self.buttons["show_tools"].setVisible(presenting and not is_slide)
        for name in ("speaker_notes", "escape"):
            self.buttons[name].setVisible(presenting)
        self.buttons["show_panels"].setVisible(not presenting)
        self.presenter.setVisible(presenting)
        for name in PANES:
            button, has_no_room = self.buttons[f"show_{name}"], name in self._choice.left_out
            font, tip = button.font(), button.defaultAction().toolTip()
            font.setStrikeOut(has_no_room)
            button.setFont(font)
            button.setToolTip(tr("No room. Close another pane, or enlarge the window.") if has_no_room else tip)
        view = self._choice.view
        views = self._choice.views if view else []
        if [tr(each.title) for each in views] != [self.views.itemText(row) for row in range(self.views.count())]:
            self.views.clear()
            for each in views:
                self.views.addItem(tr(each.title), each.name)
        self.views.setCurrentIndex(views.index(view) if view else -1)
        self.views.setVisible(len(views) > 1)
