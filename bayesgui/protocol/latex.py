"""Numbers for formulas, with the same digits as `words` gives them."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bayesgui import words


def number(value: float, digits: int = 4) -> str:
    return typeset(words.number(value, digits))


def fixed(value: float, decimals: int) -> str:
    return typeset(words.fixed(value, decimals))


def typeset(text: str) -> str:
    """Turn a number that `words` has written into LaTeX."""
    if text == "undefined":
        return r"\text{undefined}"
    plain = text.replace(words.MINUS, "-").replace(",", r"\,").replace("∞", r"\infty")
    mantissa, _, exponent = plain.partition("e")
    if mantissa.startswith("-"):
        mantissa = f"{{{mantissa}}}"  # a sign, spaced as one, not a subtraction
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


def from_log(log: float) -> str:
    """Typeset exp(log), even where a float would underflow."""
    return f"e^{{{number(log)}}}" if 1e9 < abs(log) < math.inf else typeset(words.from_log(log))


def over(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def fraction(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else over(value.numerator, value.denominator)


def series(terms: Sequence[str], sign: str = "+", most: int = 3) -> str:
    """Join the terms with `sign`, trailing off after `most`."""
    return f" {sign} ".join([*terms[:most], r"\cdots"] if len(terms) > most else terms)
