"""The grammar of formulas: text goes in, and steps in postfix order come out."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from bayesgui import words
from bayesgui.errors import InputError

MOST_CHARACTERS, MOST_TOKENS, MOST_DEPTH = 10_000, 400, 32

_LETTER = r"""[^\s!-\-/:-@\[-^`{-~−×÷≤≥≠“”]"""  # of any script, or a digit, a point or _
_KEYWORD = rf"(?i:and|or|not)(?!{_LETTER})"
_TOKEN = rf"""(?x)
    (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
  | (?P<sign>\*\*|[<>=!]=|<>|&&|\|\||[-+*/%^<>=!&|(),−×÷≤≥≠]|{_KEYWORD})
  | (?P<function>{_LETTER}+)(?=\s*\()
  | (?P<word>{_LETTER}+(?:\ (?!{_KEYWORD}){_LETTER}+)*)
  | (?P<column>\[(?:[^]]|]])*]|`(?:[^`]|``)*`)
  | (?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”)
  | (?P<stray>\S)
"""
_SPELLINGS = {
    "**": "^", "−": "-", "×": "*", "÷": "/", "=": "==", "<>": "!=", "≠": "!=", "≤": "<=",
    "≥": ">=", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not",
    "ln": "log", "standardize": "standardise", "ifelse": "if",
}  # fmt: skip
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_NOT, _COMPARE, _NEGATE = 3, 4, 7
_PRECEDENCE = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_PRECEDENCE |= dict.fromkeys(COMPARISONS, _COMPARE)


class Step(Struct, frozen=True):
    """A value to put on the stack, or a call that takes its `arguments` off it."""

    kind: Literal["number", "text", "column", "call"]
    text: str
    arguments: int = 0


class _Token(Struct, frozen=True):
    kind: str
    text: str  # without quotes, and in the one spelling
    start: int
    end: int


@lru_cache(256)
def parse(formula: str) -> tuple[Step, ...]:
    return _Parser(formula).steps()


def references(formula: str) -> tuple[str, ...]:
    """Return the columns that a formula mentions, each once."""
    steps = parse(formula) if formula else ()
    return tuple(dict.fromkeys(step.text for step in steps if step.kind == "column"))


def spelled(name: str) -> str:
    """Write a column's name as a formula must: bare if it is one plain word, else in brackets."""
    found = re.match(_TOKEN, name)
    bare = found and found["word"] == name and " " not in name and name != "pi"
    return name if bare else f"[{name.replace(']', ']]')}]"


def translated(formula: str, rename: Callable[[str], str], has_pi: bool = False) -> str:
    """Write each column as `rename` says. With `has_pi`, a bare pi is a column's name too."""
    parts, done = [], 0
    for token in _tokens(formula):
        if token.kind == "column" or (token.kind == "pi" and has_pi):
            name, done, before = rename(token.text), token.end, formula[done : token.start]
            # Without its brackets, a name must not run into a word such as "and".
            left, right = (
                " " if c.isalpha() else "" for c in (before[-1:], formula[done : done + 1])
            )
            parts += [before, left, name, right]
    return "".join([*parts, formula[done:]]).strip()


def split_definition(text: str) -> tuple[str, str]:
    """Part `NAME=EXPRESSION` into the two. Without a name, the first is empty."""
    text = text.strip()
    first = re.match(_TOKEN, text)
    quoted = (first["column"] or first["text"] or "") if first else ""
    sign = re.compile(r"(?<![<>=!])=(?!=)").search(text, len(quoted))
    if sign is None:
        return "", text
    name = text[: sign.start()].strip()
    return _unquoted(name) if name and name == quoted else name, text[sign.end() :]


def _tokens(formula: str) -> Iterator[_Token]:
    too_long = InputError("The formula is too long. Work it out in several columns.")
    if len(formula) > MOST_CHARACTERS:
        raise too_long
    for count, found in enumerate(re.finditer(_TOKEN, formula)):
        kind, text = str(found.lastgroup), found[0]
        if count == MOST_TOKENS:
            raise too_long
        if kind == "stray":
            fault = "is never closed" if text in "[`\"'“" else "means nothing in a formula"
            raise InputError(f"The {words.quoted(text)} {fault}.")
        if kind in ("sign", "function"):
            text = _SPELLINGS.get(text.lower(), text.lower())
        elif kind in ("column", "text"):
            text = _unquoted(text)
        elif kind == "word":
            kind = "pi" if text == "pi" else "column"
        yield _Token(kind, text, *found.span())


def _unquoted(text: str) -> str:
    return text[1:-1].replace(2 * text[-1], text[-1])


class _Parser:
    """Precedence climbing. Its depth is bounded, and nothing after it recurses."""

    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._ahead = [_Token("end", "", 0, 0), *reversed(list(_tokens(formula)))]
        self._steps: list[Step] = []

    def steps(self) -> tuple[Step, ...]:
        if len(self._ahead) == 1:
            raise InputError("The formula is empty. Type one such as log(x) or x / y.")
        self._expression(0, 0)
        if len(self._ahead) > 1:
            raise self._unexpected("an operator")
        return tuple(self._steps)

    def _expression(self, weakest: int, depth: int) -> None:
        """Read an operand, and the operators after it that bind more tightly than `weakest`."""
        if depth > MOST_DEPTH:
            raise InputError("The formula is nested too deeply. Work it out in several columns.")
        self._operand(depth + 1)
        compared: list[Step] = []  # the right side of a comparison, which 1 < x < 2 uses again
        while (precedence := _PRECEDENCE.get(self._sign(), 0)) > weakest:
            sign, chained = self._ahead.pop().text, bool(compared) and precedence == _COMPARE
            self._steps += compared if chained else []
            start = len(self._steps)
            self._expression(_NEGATE if sign == "^" else precedence, depth + 1)
            compared = self._steps[start:] if precedence == _COMPARE else []
            self._steps += [Step("call", name, 2) for name in (sign, "and")[: 1 + chained]]
            if len(self._steps) > MOST_TOKENS:
                raise InputError("The formula is too long. Work it out in several columns.")

    def _operand(self, depth: int) -> None:
        token = self._ahead[-1]
        if self._take("("):
            self._expression(0, depth)
            self._close()
        elif self._take("not"):
            self._expression(_NOT, depth)
            self._steps.append(Step("call", "not", 1))
        elif self._take("-") or self._take("+"):
            self._steps.append(Step("number", "0"))
            self._expression(_NEGATE, depth)
            self._steps.append(Step("call", token.text, 2))
        elif token.kind == "function":
            del self._ahead[-2:]  # and its parenthesis
            count = 0
            while not count or self._take(","):
                self._expression(0, depth)
                count += 1
            self._close()
            self._steps.append(Step("call", token.text, count))
        elif token.kind in ("number", "text", "column", "pi"):
            self._ahead.pop()
            pi = Step("number", repr(math.pi))
            self._steps.append(pi if token.kind == "pi" else Step(token.kind, token.text))  # type: ignore[arg-type]
        else:
            raise self._unexpected("a column or a number")

    def _sign(self) -> str:
        return self._ahead[-1].text if self._ahead[-1].kind == "sign" else ""

    def _take(self, sign: str) -> bool:
        return self._sign() == sign and bool(self._ahead.pop())

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected("a closing parenthesis")

    def _unexpected(self, wanted: str) -> InputError:
        token = self._ahead[-1]
        if token.kind == "end":
            return InputError(f"The formula ends where it needs {wanted}.")
        found = words.quoted(self._formula[token.start : token.end])
        return InputError(f"The formula has {found} where it needs {wanted}.")
