"""The log-likelihood as a formula with its numbers."""

from bayesgui.maths.least_squares.noise import GAUSSIAN, Noise
from bayesgui.protocol import latex

_GAUSSIAN = r"\ln L = {-}n \ln(\sqrt{2\pi}\,\sigma) - \frac{\sum (y_i - h(x_i))^2}{2\sigma^2}"
_LAPLACE = r"\ln L = {-}n \ln(\sqrt{2}\,\sigma) - \frac{\sum |y_i - h(x_i)|}{\sigma / \sqrt{2}}"


def log_likelihood(noise: Noise, loss: float, rows: int, sigma: float) -> tuple[str, ...]:
    share = latex.over(latex.number(loss), latex.number(1 / noise.penalty(1, sigma)))
    return (
        _GAUSSIAN if noise is GAUSSIAN else _LAPLACE,
        f"= {latex.number(noise.ceiling(rows, sigma))} - {share} "
        f"= {latex.number(noise.log_likelihood(loss, rows, sigma))}",
    )
