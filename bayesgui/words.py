"""Numbers and lists as they read in sentences, tables and formulas."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction

from bayesgui.errors import InputError

MINUS = "\u2212"


def number(value: float, digits: int = 4) -> str:
    """Write `digits` significant digits. Whole digits are never rounded away below a trillion."""
    if isinstance(value, int) and value > sys.float_info.max:
        return from_log(math.log(value))
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if not -5 < power < 12:
        return f"{mantissa}e{power}".replace("-", MINUS)
    return fixed(value, max(digits - 1 - power, 0))


def from_log(log: float) -> str:
    """Write exp(log), even beyond a float's range."""
    if abs(log) < 600 or not math.isfinite(log):
        return number(math.exp(log))
    power, rest = divmod(log / math.log(10), 1)
    mantissa, carry = f"{10**rest:.3e}".split("e")
    return f"{mantissa}e{int(power) + int(carry)}".replace("-", MINUS)


def fixed(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", MINUS)


def measured(value: float, spread: float) -> str:
    """Write enough digits to tell apart values that differ by a tenth of `spread`."""
    if value == 0 or not 0 < spread < math.inf or not math.isfinite(value):
        return number(value)
    needed = math.floor(math.log10(abs(value))) - math.floor(math.log10(spread)) + 2
    return number(value, min(max(needed, 4), 15))


def percent(share: float) -> str:
    """Write a percentage, which reads 0% or 100% only if it is exactly that."""
    if 0.9995 <= share < 1:
        return "over 99.9%"
    if 0 < share < 0.00001:
        return "under 0.001%"
    return f"{100 * share:.3g}%"


def exact(value: float) -> str:
    """Write the shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def fraction(value: Fraction) -> str:
    """Write an exact value as a fraction and its digits, or as digits alone if it is unwieldy."""
    if value.denominator == 1 and abs(value) < 10**12:
        return f"{value.numerator:,}".replace("-", MINUS)
    digits = number(float(value))
    if value.denominator > 10**6 or Fraction(f"{float(value):.4g}") == value:
        return digits
    return f"{value} = {digits}".replace("-", MINUS)


def plain(text: str) -> str:
    """Rewrite what `number` or `fixed` wrote as programs read it, and leave other text alone."""
    if re.fullmatch(rf"{MINUS}?\d{{1,3}}(,\d{{3}})*(\.\d+)?(e{MINUS}?\d+)?%?", text):
        return text.replace(",", "").replace(MINUS, "-")
    return text


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 5, total: int | None = None) -> str:
    """Write 'a, b and c', or 'a, b and 7 more'. `total` counts items beyond those given."""
    names = [str(item) for item in items]
    count = len(names) if total is None else total
    if count > most:
        return f"{', '.join(names[:most])} and {count - most:,} more"
    return _joined(names, "and")


def either(names: Sequence[str]) -> str:
    """Write 'a, b or c'."""
    return _joined(names, "or")


def _joined(names: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capitalised(text: str) -> str:
    """Raise the first letter and, unlike `str.capitalize`, leave the others as they are."""
    return text[:1].upper() + text[1:]


def clipped(text: str, longest: int = 40) -> str:
    """Keep a user's text to one short line."""
    line = " ".join(text[: 8 * longest].split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def quoted(text: str) -> str:
    return f"“{clipped(text)}”"


def parse_number(text: str) -> float:
    """Read a typed number: 0.008, 8e-3, 0.8% or 1/125."""
    typed = text.strip().replace(MINUS, "-")
    top, slash, bottom = typed.removesuffix("%").partition("/")
    try:
        value = Fraction(exact(float(top))) / (Fraction(exact(float(bottom))) if slash else 1)
        return float(value / (100 if typed.endswith("%") else 1))
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{quoted(text)} is not a number. Type it like 0.008, 0.8% or 1/125."
        ) from None


def parse_within(name: str, text: str, limits: tuple[float, float], whole: bool = False) -> float:
    value = parse_number(text)
    if not limits[0] <= value <= limits[1] or (whole and value != int(value)):
        low, high = (f"{limit:,.10g}" for limit in limits)
        raise InputError(
            f"{name} must be a {'whole ' if whole else ''}number from {low} to {high}."
        )
    return int(value) if whole else value
