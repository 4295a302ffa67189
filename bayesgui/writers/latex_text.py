"""Any text as LaTeX that sets as that text. `\\letters` is defined by the document."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, groupby

_MATHS = {
    "\\": r"\backslash",
    "{": r"\{",
    "}": r"\}",
    "<": "<",
    ">": ">",
    "|": "|",
    "~": r"\sim",
    "−": "-",
    "±": r"\pm",
    "×": r"\times",
    "÷": r"\div",
    "·": r"\cdot",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "→": r"\to",
    "←": r"\gets",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "∅": r"\emptyset",
    "∧": r"\wedge",
    "√": r"\surd",
    "✓": r"\checkmark",
    "✗": r"\times",
    "′": "'",
    "°": r"^\circ",
    "½": r"\frac12",
    "µ": r"\mu",
}
_TEXT = {
    **{mark: "\\" + mark for mark in "#$%&_"},
    "^": r"\^{}",
    '"': "''",
    "`": r"\`{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "-{}",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "…": r"\ldots{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "\u0131": r"\i{}",
    "¿": r"\textquestiondown{}",
    "¡": r"\textexclamdown{}",
    **{mark: f"${{{command}}}$" for mark, command in _MATHS.items()},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_TEXT |= {
    letter: f"$\\{name}$"
    for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)
}
_CJK = ("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")
_OWN_PUNCTUATION = ("ARABIC", "ARMENIAN", "DEVANAGARI", "ETHIOPIC", "HEBREW", "KHMER", "THAI")
_GREEK_LETTER = r"[\u0386-\u03ce\u1f00-\u1ffc]"
_JOINERS = "\u200c\u200d"  # unseen, but part of the spelling
_OPERATORS = (r"\arg", r"\Pr", r"\mid", r"\big", r"\bigl", r"\bigr", r"\Bigl", r"\Bigr")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{(aligned|array|cases|[pbvBV]?matrix)\}")


def escaped(text: str) -> str:
    """Return ASCII where pdflatex has the letters, and the other words within `\\letters`."""
    return "".join(
        _foreign(script, run) if script else "".join(_letter(each) or "" for each in run)
        for script, run in _runs(text)
    )


def scripts(texts: Iterable[str]) -> list[str]:
    """Return the scripts, such as "Devanagari", of the letters that pdflatex lacks."""
    return sorted({script for text in texts for script, _ in _runs(text) if script})


def formula(latex: str) -> str | None:
    """Return a note's formula for between dollars, or None unless it is only mathematics."""
    plain = re.sub(r"\\[^A-Za-z]", "", _ENVIRONMENT.sub("", latex))
    depths = list(accumulate(1 if mark == "{" else -1 for mark in re.findall("[{}]", plain)))
    balanced = min(depths, default=0) >= 0 and depths[-1:] in ([], [0])
    known = _commands().issuperset(_COMMAND.findall(plain))
    if not (balanced and known) or re.search(r"\^\^|[%#$]|\\$", plain):
        return None
    return re.sub(r"[^\x00-\x7f]+", lambda found: rf"\text{{{escaped(found[0])}}}", latex)


@cache
def _commands() -> frozenset[str]:
    """Return the commands that the window typesets, less those that define or open others."""
    from latex2mathml import commands, symbols_parser

    named = (value for value in vars(commands).values() if isinstance(value, str | tuple | dict))
    known = {each for value in named for each in ([value] if isinstance(value, str) else value)}
    barred = re.compile(r"\\(begin|end|def|let|(re)?new[a-z]+|Declare\w+|href|verb)")
    found = (
        each
        for each in (*known, *symbols_parser.parse_symbols(), *_OPERATORS)
        if isinstance(each, str)
    )
    return frozenset(each for each in found if not barred.fullmatch(each))


def _runs(text: str) -> list[tuple[str, str]]:
    """Cut the text where its script changes. That of what pdflatex can set is ""."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if text.isascii():
        return [("", text)]
    found = [_script(letter) for letter in text]
    if re.search(f"{_GREEK_LETTER}{{2}}", text):  # among Greek words, even a lone η is no symbol
        for each in re.finditer(_GREEK_LETTER, text):
            found[each.start()] = "Greek"
    for at, letter in enumerate(text[1:], 1):
        between = letter == " " and found[at - 1 : at] == found[at + 1 : at + 2]
        if between or letter in _JOINERS or unicodedata.name(letter, "").startswith("COMBINING"):
            found[at] = found[at - 1] or found[at]
    runs = groupby(zip(found, text, strict=True), lambda pair: pair[0])
    return [(script, "".join(letter for _, letter in run)) for script, run in runs]


def _script(letter: str) -> str:
    if _letter(letter) is not None:
        return ""
    first = unicodedata.name(letter, "").partition(" ")[0]
    symbol = unicodedata.category(letter)[0] == "S"
    if first in _CJK or (unicodedata.east_asian_width(letter) in ("W", "H") and not symbol):
        return "CJK"
    if first in _OWN_PUNCTUATION:
        return first.title()
    written = unicodedata.category(letter)[0] in "LM" or unicodedata.category(letter) == "Nd"
    general = first in ("", "COMBINING", "MODIFIER", "MATHEMATICAL") or not first.isalpha()
    return first.title() if written and not general else "Symbols"


def _foreign(script: str, run: str) -> str:
    """Latin letters go one by one, since the text's own font has most but not all."""
    pieces = re.findall(r".[\u0300-\u036f]*", run) if script == "Latin" else [run]
    return "".join(
        " " if piece == " " else rf"\letters{{{script}}}{{{piece}}}{{{_codes(piece)}}}"
        for piece in pieces
    )


def _codes(text: str) -> str:
    return "".join(" " if each == " " else f"[U+{ord(each):04X}]" for each in text)


@cache
def _letter(letter: str) -> str | None:
    """Return ASCII that sets the letter, or None if pdflatex has no such letter."""
    if letter in _TEXT or (letter.isascii() and letter.isprintable()):
        return _TEXT.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFKD", letter))
    if base.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{base}}}"
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(letter).partition(" ")[0])
    if script and base.isascii() and base.isalnum():
        return f"${{}}{script}{base}$"
    return None if letter.isprintable() else "" if letter in _JOINERS else " "
