"""A reader of Moodle XML's embedded-answers questions, by the rules of Moodle's importer."""

import html
import re
from xml.etree import ElementTree

_FIELD = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE|SHORTANSWER):(.+?)(?<!\\)\}", re.DOTALL)
_OPTION = re.compile(r"(=|%-?\d+%)?(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def bank(path):
    """Return the questions of each category."""
    assert path.read_bytes().startswith(b"<?xml ")
    quiz, found = ElementTree.parse(path).getroot(), {}
    assert quiz.tag == "quiz"
    for question in quiz:
        if question.get("type") == "category":
            questions = found.setdefault(question.findtext("category/text"), [])
            continue
        assert question.get("type") == "cloze" and question.findtext("name/text")
        assert question.find("questiontext").get("format") == "html"
        questions.append(question)
    return found


def _decoded(text):
    return re.sub(r"\\([#}])", r"\1", html.unescape(text)).strip()


def fields(question):
    """Return each field's type and its options: whether it is right, its text and its feedback."""
    found = []
    for _, kind, body in _FIELD.findall(question.findtext("questiontext/text")):
        parts = (_OPTION.fullmatch(each).groups("") for each in re.split(r"(?<!\\)~", body))
        options = [(grade == "=", *map(_decoded, texts)) for grade, *texts in parts]
        assert any(right for right, *_ in options)
        found.append((kind, options))
    return found


def graded(field, response):
    """Return whether the response is right, and its feedback, by the first option to match."""
    kind, options = field
    for right, text, feedback in options:
        if kind == "NUMERICAL":
            value, margin = map(float, re.fullmatch(f"({_NUMBER}):({_NUMBER})", text).groups())
            matches = abs(response - value) <= margin + 1e-14 * abs(value)
        elif kind == "MULTICHOICE":
            matches = html.unescape(text) == response
        else:
            pieces = (re.escape(each.replace(r"\*", "*")) for each in re.split(r"(?<!\\)\*", text))
            matches = re.fullmatch(".*".join(pieces), response, re.IGNORECASE)
        if matches:
            return right, html.unescape(feedback)
    return False, ""
