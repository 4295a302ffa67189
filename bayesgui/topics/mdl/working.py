"""Why the shortest message is the MAP hypothesis, for polynomials and trees alike."""

from collections.abc import Sequence

from bayesgui import words
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact

IS_MAP = (
    "Let each bit halve a probability. Model bits are then a prior and data bits a likelihood, so "
    "the shortest message is MAP."
)


def bits(count: float) -> str:
    return words.fixed(count, 0 if count == int(count) else 2)


def in_bits(name: str, count: float) -> Fact:
    return Fact(name, count, f"{bits(count)} bits")


def lengths(model: float, data: float) -> list[Fact]:
    return [in_bits("Model", model), in_bits("Data", data), in_bits("Total", model + data)]


def summed(parts: Sequence[float]) -> str:
    """Return the end of a formula that adds up these bits."""
    terms = " + ".join(latex.typeset(bits(part)) for part in parts)
    return f"= {terms} = {latex.typeset(bits(sum(parts)))}"


def two_parts(model: float, data: float) -> tuple[str, ...]:
    """Return the formula that reads a message's two lengths as a prior and a likelihood."""
    total = latex.typeset(bits(model + data))
    return (
        r"L(h) + L(D \mid h) = {-}\log_2 P(h) - \log_2 P(D \mid h)",
        rf"{summed((model, data))},\quad P(h)\,P(D \mid h) = 2^{{-{total}}}",
    )
