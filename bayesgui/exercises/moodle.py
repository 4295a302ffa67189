"""Homework as a Moodle XML question bank: a category per question, of embedded-answers variants."""

import base64
import html
import re
from itertools import permutations
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bayesgui import progress, words
from bayesgui.exercises.homework import Homework
from bayesgui.exercises.problem import Part, Problem, short, steady
from bayesgui.exercises.sheets import ADVICE, Pictures, lettered, stated
from bayesgui.writers.blocks import Note, Paragraph
from bayesgui.writers.html import as_html, escaped, writable

_FIGURE = "figure.png"
_DECIMALS = f"{ADVICE} Type a number as a decimal, without a unit or a percent sign."
_PLAINER = (words.MINUS, "-"), ("≤", "<="), (", ", ","), ("; ", ";"), ("[()“”]", "")
_MOST_PERMUTED = 3  # members of a list, each order of which is accepted


def as_moodle(homework: Homework, pictures: Pictures) -> bytes:
    quiz = Element("quiz")
    for place, kind in enumerate(homework.kinds):
        progress.report("Writing the question bank", place / len(homework.kinds))
        name = f"{place + 1:02}. {kind.title}"
        path = "/".join(["$course$", "top", *map(_category, (homework.title, name))])
        _text(SubElement(quiz, "question", type="category"), "category", path)
        for number, problems in enumerate(homework.variants[: None if kind.varies else 1], 1):
            quiz.append(_question(f"{name}, variant {number:03}", problems[place], pictures))
    indent(quiz)
    xml: bytes = tostring(quiz, "UTF-8", xml_declaration=True)
    return xml + b"\n"


def _category(name: str) -> str:
    """A slash within a name is doubled, and one at either end is set off from the divider."""
    return re.sub(r"^(?=/)|(?<=/)$", " ", _name(name).replace("/", "//"))


def _name(text: str) -> str:
    """Moodle strips what looks like a tag from a name, but keeps a < that a space follows."""
    return words.clipped(re.sub("<(?! )", "< ", writable(text)), 200)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _question(name: str, problem: Problem, pictures: Pictures) -> Element:
    question, picture = Element("question", type="cloze"), pictures.get(problem)
    numbers = any(not isinstance(part.answer, str) for part in problem.parts)
    lines = [
        as_html(
            stated(problem, pictures), {picture: f"@@PLUGINFILE@@/{_FIGURE}"} if picture else {}
        ),
        *(f"<p>{n} {escaped(part.prompt)}: {_field(part)}</p>" for n, part in lettered(problem)),
        *([f"<p><em>{_DECIMALS}</em></p>"] if numbers else []),
    ]
    _text(question, "name", _name(name))
    text = _text(question, "questiontext", "\n".join(lines), format="html")
    if picture:
        file = SubElement(text, "file", name=_FIGURE, path="/", encoding="base64")
        file.text = base64.b64encode(picture.drawing.encoded(".png")).decode()
    answers = (Paragraph(f"{n} {part.name}: {part.shown}") for n, part in lettered(problem))
    feedback = as_html([*map(Note, problem.working), *answers])
    _text(question, "generalfeedback", feedback, format="html")
    SubElement(question, "penalty").text = "0.3333333"
    SubElement(question, "hidden").text = "0"
    return question


def _field(part: Part) -> str:
    """Moodle takes the first alternative that matches a number, so the right one leads."""
    remarks = {mistake.value: f"#{_within_field(mistake.remark)}" for mistake in part.mistakes}
    if not isinstance(part.answer, str):
        wrong = (
            f"%0%{_range(*part.reach_of(each))}{remarks[each.value]}" for each in part.mistakes
        )
        kind, options = "NUMERICAL", [f"={_range(part.answer, part.margin)}", *wrong]
    elif part.choices:
        kind, options = (
            "MULTICHOICE",
            [
                f"{'=' if each == part.answer else '%0%'}{_within_field(each)}"
                + remarks.get(each, "")
                for each in part.choices
            ],
        )
    else:
        options = [f"={each}" for each in _spellings(part.answer)]
        options += [f"%0%{each}{remarks[m]}" for m in map(str, remarks) for each in _spellings(m)]
        kind = "SHORTANSWER"
    return f"{{1:{kind}:{'~'.join(options)}}}"


def _range(middle: float, margin: float) -> str:
    return ":".join(words.plain(short(each, 15)) for each in (middle, steady(margin)))


def _spellings(text: str) -> list[str]:
    """Return the ways to type an answer: in any order, and with or without spaces and brackets."""
    members = text.split("; ")
    orders = permutations(members) if len(members) <= _MOST_PERMUTED else [members]
    spelled = ["; ".join(order) for order in orders]
    for pattern, typed in _PLAINER:
        spelled = list(dict.fromkeys([*spelled, *(re.sub(pattern, typed, s) for s in spelled)]))
    return [_within_field(each.replace("*", r"\*"), shown=False) for each in spelled if each]


def _within_field(text: str, shown: bool = True) -> str:
    """Moodle decodes a field's entities once. What it then shows is HTML, so is escaped twice.

    Some versions end an answer at the # of a numbered entity, so only a typed tilde has one.
    """
    once = escaped(writable(text)).replace("~", "&#126;") if shown else writable(text)
    field = re.sub("[#}]", r"\\\g<0>", html.escape(once, quote=False)).replace("~", "&#126;")
    return f"{field} " if field.endswith(("\\", "&amp;")) else field  # or it hides the next mark
