"""Probabilities in writing: as fractions while those are short, and however small they get."""

from fractions import Fraction

from bayesgui import words
from bayesgui.maths.bayes import exact
from bayesgui.protocol import latex

_LONGEST = 99_999  # the largest numerator or denominator worth reading


def decimal(value: Fraction) -> str:
    """Four digits, without the zeros that would pad an exact value."""
    log = exact.log(value)
    text = words.number(float(value)) if abs(log) < 600 else words.from_log(log)
    if "." in text and "e" not in text and Fraction(text.replace(",", "")) == value:
        return text.rstrip("0").rstrip(".")
    return text


def both(value: Fraction) -> str:
    """Such as "2/3 = 0.6667"."""
    return f"{value} = {decimal(value)}" if _short(value) else decimal(value)


def typeset(value: Fraction) -> str:
    return latex.typeset(decimal(value))


def equals(value: Fraction | None) -> str:
    """The end of a formula."""
    if value is None:
        return r"\quad\text{undefined}"
    steps = [latex.fraction(value)] if _short(value) else []
    return " ".join(f"= {step}" for step in (*steps, typeset(value)))


def typed(value: float) -> str:
    """What to start from when typing over a probability."""
    decimals, fraction = words.exact(value), exact.rational(value)
    return str(fraction) if len(decimals) > 8 and _short(fraction) else decimals


def _short(value: Fraction) -> bool:
    return value.denominator > 1 and max(value.numerator, value.denominator) <= _LONGEST
