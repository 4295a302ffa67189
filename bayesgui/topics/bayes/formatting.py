"""Probabilities in writing: as fractions while those are short, and however small they get."""

import math
from fractions import Fraction

from bayesgui import words
from bayesgui.maths.bayes import exact
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact

_LONGEST = 99_999  # the largest numerator or denominator worth reading


def decimal(value: Fraction) -> str:
    """Write four digits, without the zeros that would pad an exact value."""
    log = exact.log(value)
    text = words.number(float(value)) if abs(log) < 600 else words.from_log(log)
    if "." in text and "e" not in text and Fraction(text.replace(",", "")) == value:
        return text.rstrip("0").rstrip(".")
    return text


def both(value: Fraction, longest: int = _LONGEST) -> str:
    """Write "2/3 = 0.6667", or the digits alone if a part of the fraction is over `longest`."""
    return f"{value} = {decimal(value)}" if _short(value, longest) else decimal(value)


def brief(value: Fraction | float) -> str:
    """Write a factor of a product: as a fraction if that is short, and otherwise as digits."""
    if isinstance(value, Fraction):
        return str(value) if _short(value) else decimal(value)
    return words.number(value)


def fact(name: str, value: Fraction | None) -> Fact:
    return Fact(name, "undefined") if value is None else Fact(name, value, both(value))


def fact_from_log(name: str, log: float) -> Fact:
    """Name exp(log). Beyond a float's range its text is still right."""
    return Fact(name, math.exp(log) if log < 709 else math.inf, words.from_log(log))


def typeset(value: Fraction) -> str:
    return latex.typeset(decimal(value))


def equals(value: Fraction | None) -> str:
    """Typeset the end of a formula."""
    if value is None:
        return r"\quad\text{undefined}"
    steps = [latex.fraction(value)] if _short(value) else []
    return " ".join(f"= {step}" for step in (*steps, typeset(value)))


def typed(value: float) -> str:
    """Write a probability as a user would type it, so that it reads back the same."""
    decimals = words.exact(value)
    if len(decimals) > 8 and _short(fraction := exact.rational(value)):
        return str(fraction)
    return decimals


def _short(value: Fraction, longest: int = _LONGEST) -> bool:
    return value.denominator > 1 and max(abs(value.numerator), value.denominator) <= longest
