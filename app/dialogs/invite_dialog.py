"""Invites the class on one of this computer's networks, and ends the invitation."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from ..i18n import tr
from ..live.classroom.addresses import Address
from ..models.poll import Poll
from ..styled import styled
from .plain import plain_label

_Role = QDialogButtonBox.ButtonRole


class InviteDialog(QDialog):
    """Accepted, it asks for the QR code on `address`."""

    END = 2
    """The result that ends the invitation."""

    def __init__(self, parent: QWidget, addresses: Sequence[Address], present: Address | None, poll: Poll) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Invite the class"))
        self._addresses, self._present, self._poll = addresses, present, poll
        self.network = QComboBox()
        for each in addresses:
            self.network.addItem(tr("This computer only") if each.is_local else f"{each.adapter} ({each.host})")
        self.network.setCurrentIndex(addresses.index(present) if present in addresses else 0)
        self.link = QLineEdit(readOnly=True)
        self.link.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.remark = styled(plain_label(wrap=True), "alert")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.invite = styled(buttons.addButton("", _Role.AcceptRole), "primary")
        self.invite.setDefault(True)
        self.end = buttons.addButton(tr("End the invitation"), _Role.ResetRole)
        self.end.setAutoDefault(False)
        self.end.setVisible(present is not None)
        self.end.clicked.connect(lambda: self.done(self.END))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self.network.currentIndexChanged.connect(self._refresh)
        poll.changed.connect(self._refresh)
        self._refresh()
        self.invite.setFocus()

    @property
    def address(self) -> Address:
        return self._addresses[self.network.currentIndex()]

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        purpose = tr(
            "Students scan a QR code. Their phones follow your page, and answer your questions."
            " They get every page of this lesson, but no notes, and no answer before you show it."
        )
        advice = tr(
            "Phones must be on the same network as this computer, and its firewall must let sslviz be reached."
            " Many campus Wi-Fi networks keep devices apart. Then connect this computer and the phones to a router"
            " of your own, or in a small class to a phone's hotspot, and invite the class on that network."
        )
        self._form = form = QFormLayout()
        form.addRow(tr("Network"), self.network)
        form.addRow(tr("Link"), self.link)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(plain_label(purpose, wrap=True))
        column.addLayout(form)
        column.addWidget(self.remark)
        column.addWidget(styled(plain_label(tr("If the link does not open")), "heading"))
        column.addWidget(plain_label(advice, wrap=True))
        column.addStretch()
        column.addWidget(buttons)
        self.setFixedWidth(560)

    def _refresh(self) -> None:
        stays = self.address == self._present
        self.invite.setText(tr("Show the QR code") if stays else tr("Invite"))
        self._form.setRowVisible(self.link, stays)
        if self.link.text() != self._poll.link:
            self.link.setText(self._poll.link)
        if len(self._addresses) == 1:
            self.remark.setText(tr("This computer is on no network, so no phone can join."))
        elif self._present is not None and not stays:
            self.remark.setText(tr("On another network the link changes, and everyone must scan it again."))
        else:
            self.remark.clear()
        self.remark.setVisible(bool(self.remark.text()))
        self.ensurePolished()
        self.setFixedHeight(self.heightForWidth(self.width()))
