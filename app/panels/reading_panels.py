"""The panels that are read: why a point has its label, the scene's notes, and the algorithm in short."""

import html

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from ssl_core.runs.running import Run
from ssl_core.runs.tasks import label_name
from ssl_core.scenes.commonmark import is_safe_address
from ssl_core.teaching.run_panes import label_changes, why_words
from ssl_core.teaching.text_panes import quoted
from ssl_core.text import Text

from ..drawing.look import Look
from ..drawing.neighbors import card_html
from ..drawing.rich_text import words_html
from ..drawing.shot import Shot
from ..drawing.shot_panes import moment_of
from ..drawing.theme import Theme
from ..i18n import language, say, tr
from ..models.session import Session

_MOST_CHANGES = 60


def _paragraph(text: Text, class_names: tuple[str, ...] = ()) -> str:
    return f"<p>{say(text, class_names, rich=True)}</p>"


class _Page(QTextBrowser):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._session, self._html = session, ""
        self.document().setDocumentMargin(8)
        self.document().setDefaultStyleSheet(
            f"p {{ margin: 0 0 5px 0; }} a {{ color: {theme.accent}; }} .muted {{ color: {theme.muted}; }}"
        )
        self.anchorClicked.connect(self._follow)
        session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (content := self._content()) != self._html:
            self._html = content
            self.setHtml(content)

    def _content(self) -> str:
        raise NotImplementedError

    def _follow(self, link: QUrl) -> None:
        self._session.player.seek(int(link.path()))


class WhyPanel(_Page):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        session.selected.connect(self._refresh)
        session.player.changed.connect(self._refresh)
        self._look = Look(theme)

    def _pictures(self, point: int, run: Run | None = None) -> str:
        session = self._session
        if not session.scene.has_pictures:
            return ""
        shot = Shot(session.scene, session.plane, run, session.frame if run else None)
        return f"<p>{card_html(shot, self._look, point, self.width() - 36, self.devicePixelRatioF())}</p>"

    def _content(self) -> str:
        session, scene = self._session, self._session.scene
        if len(session.selection) != 1:
            return f'<p class="muted">{tr("Click a point with the Select tool to see why it has its label.")}</p>'
        point, run = int(session.selection[0]), session.run
        if run is None or len(run.log.given) != len(scene):
            name = self._pictures(point) or f"<b>{_paragraph(Text('{i:point}', i=point))}</b>"
            name += "".join(map(_paragraph, quoted(scene, point)))
            return name + _paragraph(Text("Run to see its reasons."))
        index, names = min(session.player.index, len(run.log) - 1), run.log.class_names
        why = why_words(moment_of(scene, session.plane, run, index), point)
        assert why.title is not None
        reasons = self._pictures(point, run) + "".join(_paragraph(reason, names) for reason in why.paragraphs)
        return f"<p><b>{say(why.title, names, rich=True)}</b></p>{reasons}{self._history(run, point, index)}"

    def _history(self, run: Run, point: int, index: int) -> str:
        changes = label_changes(run.log, point)
        if not changes:
            return f'<p class="muted">{tr("Its label never changes.")}</p>'
        passed = sum(step <= index for step, _ in changes)
        first = max(passed - _MOST_CHANGES // 2, 0)
        links = []
        for number, (step, label) in enumerate(changes[first : first + _MOST_CHANGES], start=first + 1):
            words = Text("step {step} → {label}", step=step + 1, label=label_name(run.log, label))
            link = f'<a href="step:{step}">{say(words, run.log.class_names, rich=True)}</a>'
            links.append(f"<b>{link}</b>" if number == passed else link)
        return f'<p><span class="muted">{tr("History:")}</span> {" · ".join(links)}</p>'


class NotesPanel(_Page):
    edit_requested = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self._alert, self._ink = theme.alert, theme.ink
        session.player.changed.connect(self._refresh)

    def _content(self) -> str:
        scene = self._session.scene
        fitting, stale = "", ""
        for number, question in enumerate(scene.questions):
            prompt = self._typeset(question.prompt)
            if scene.has_run(question.run) and scene.is_only_slide:
                continue  # It stands on the slide, and has no step to lead to.
            if scene.has_run(question.run):
                fitting += f'<p><a href="step:{question.step}">{tr("Step {i}", i=question.step + 1)}</a> {prompt}</p>'
            else:
                mark = f'<b style="color: {self._alert}">{tr("Stale")}</b>'
                stale += f'<p>{mark} <span class="muted">{prompt}</span> {self._offer_to_attach(number)}</p>'
        if stale:
            advice = tr(
                "A stale question was written before the scene changed. Undo that, or move it and check its answer."
            )
            stale += f'<p class="muted">{advice}</p>'
        notes = "".join(f"<p>{line}</p>" for line in self._typeset(scene.notes).splitlines() if line.strip())
        return f'{stale}{notes}{fitting}<p><a href="edit:">{tr("Write this page…")}</a></p>'

    def _typeset(self, words: str) -> str:
        shown = self._session.document.lesson.in_language(words, language())
        return words_html(shown, 15, self._ink, self.devicePixelRatioF())

    def _offer_to_attach(self, number: int) -> str:
        player = self._session.player
        if self._session.run is None or player.question:
            return ""
        return f'<a href="attach:{number}">{tr("Ask at step {i}", i=player.index + 1).replace(" ", "&nbsp;")}</a>'

    def _follow(self, link: QUrl) -> None:
        session = self._session
        if is_safe_address(link.toEncoded().toStdString()):
            QDesktopServices.openUrl(link)
        elif link.scheme() == "edit":
            self.edit_requested.emit()
        elif link.scheme() == "attach":
            session.player.pause()
            session.document.edit(session.scene.with_question_attached(int(link.path()), session.player.index))
        else:
            super()._follow(link)


class AboutPanel(_Page):
    def _content(self) -> str:
        guide = self._session.guide(self._session.setup)
        if guide is None:
            return ""
        if not guide.assumption:
            return _paragraph(Text(guide.summary))
        return (
            _paragraph(Text(guide.summary))
            + f"<p><b>{tr('It assumes:')}</b> {say(Text(guide.assumption), rich=True)}</p>"
            + f"<p><b>{tr('When it fails:')}</b> {say(Text(guide.fails), rich=True)}</p>"
            + f'<p class="muted">{html.escape(guide.citation)}</p>'
        )
