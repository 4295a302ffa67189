"""Markdown with formulas. It may come from a stranger, so it loads nothing and opens nothing."""

import math
import re

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QFontMetrics,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QTextEdit

from bayesgui.views import theme, typesetting
from bayesgui.writers.markup import FORMULA

_SLOT = "\ue000"  # holds a formula's place while the Markdown is read
_MOST = 60  # formulas
_NO_HTML = (
    QTextDocument.MarkdownFeature.MarkdownDialectCommonMark
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class Prose(QTextEdit):
    _markdown = ""

    def __init__(self, name: str, pixels: int = 14, spacing: int = 4) -> None:
        """`spacing` is the room between paragraphs."""
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pixels, self._spacing = pixels, spacing

    def show_markdown(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown = markdown
            self._lay_out()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage(1, 1, QImage.Format.Format_Alpha8)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._markdown:
            self._lay_out()

    def _lay_out(self) -> None:
        source = self._markdown.replace(_SLOT, "")
        formulas = list(FORMULA.finditer(source))[:_MOST]
        document = self.document()
        document.setDefaultFont(theme.ui_font(self._pixels))
        document.setDocumentMargin(2)
        # With a hidden space after the mark, an image is only a link, which cannot be followed.
        document.setMarkdown(FORMULA.sub(_SLOT, source, _MOST).replace("![", "!\u200b["), _NO_HTML)
        self._space_headings()
        cursor = QTextCursor(document)
        for index, found in enumerate(formulas):
            cursor = document.find(_SLOT, cursor)
            if cursor.isNull():
                break
            self._insert(cursor, found, f"formula:{index}")
        self.moveCursor(QTextCursor.MoveOperation.Start)  # or a long text would open at its end

    def _space_headings(self) -> None:
        block = self.document().begin()
        while block.isValid():
            cursor, form = QTextCursor(block), block.blockFormat()
            form.setTopMargin(theme.px(12 if form.headingLevel() and block.position() else 0))
            form.setBottomMargin(theme.px(self._spacing if block.next().isValid() else 0))
            cursor.setBlockFormat(form)
            if form.headingLevel():
                cursor.movePosition(
                    QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
                )
                heading = QTextCharFormat()
                heading.setFont(theme.ui_font(self._pixels + 1, bold=True))
                cursor.setCharFormat(heading)
            block = block.next()

    def _insert(self, cursor: QTextCursor, found: re.Match[str], name: str) -> None:
        latex, density = (found[1] or found[2]).strip(), 2 * self.devicePixelRatioF()
        outline = typesetting.guarded_outline(latex if found[1] else rf"\textstyle {latex}")
        if outline is None:
            cursor.insertText(found[0])
            return
        scale = theme.px(self._pixels) * (1.25 if found[1] else 1.12) / typesetting.SIZE
        # The picture hangs below the baseline as far as the text does. A deeper formula is raised.
        box, ink = outline.box, outline.path.boundingRect()
        depth = max(QFontMetrics(self.document().defaultFont()).descent(), ink.bottom() * scale)
        width, height = math.ceil(box.width() * scale), math.ceil(depth - box.top() * scale)
        picture = QImage(
            round(width * density),
            round(height * density),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale * density, scale * density)
            painter.fillPath(
                outline.path.translated(-box.left(), (height - depth) / scale), theme.colour("ink")
            )
        picture.setDevicePixelRatio(density)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        form = QTextImageFormat()
        form.setName(name)
        form.setWidth(width)
        form.setHeight(height)
        form.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        cursor.insertImage(form)
