"""Any text as ASCII that LaTeX sets as that text. `\\letter` is defined by the document."""

import unicodedata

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


def escaped(text: str) -> str:
    return "".join(map(_letter, " ".join(text.split())))


def _letter(letter: str) -> str:
    if letter in _TEXT or (letter.isascii() and letter.isprintable()):
        return _TEXT.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFKD", letter))
    if base.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{base}}}"
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(letter).partition(" ")[0])
    if script and base.isascii() and base.isalnum():
        return f"${{}}{script}{base}$"
    return rf"\letter{{{ord(letter):04X}}}" if letter.isprintable() else " "
