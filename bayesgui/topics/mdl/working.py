"""Why the shortest message is the MAP hypothesis, for polynomials and trees alike."""

from bayesgui import words
from bayesgui.notices import Notice
from bayesgui.protocol import latex

IS_MAP = (
    "Let each bit halve a probability. Model bits are then a prior and data bits a likelihood, so "
    "the shortest message is MAP."
)
HANDOUT = Notice(
    "The handout says “Maximum” and drops a minus sign: MDL minimises −log P(D|h) − log P(h). "
    "Simple wins only because this code makes it short."
)


def bits(count: float) -> str:
    return words.fixed(count, 0 if count == int(count) else 2)


def two_parts(model: float, data: float) -> tuple[str, ...]:
    first, second, total = (latex.typeset(bits(each)) for each in (model, data, model + data))
    return (
        r"L(h) + L(D \mid h) = {-}\log_2 P(h) - \log_2 P(D \mid h)",
        rf"= {first} + {second} = {total},\quad P(h)\,P(D \mid h) = 2^{{-{total}}}",
    )
