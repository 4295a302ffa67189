"""Lines with Gaussian noise, by the normal equations."""

from math import log, sqrt

from .page import NUMBER, Part, column, density, find, numbers


def _points(text):
    return list(zip(column(text, "x"), column(text, "y"), strict=True))


def _fit(points, penalty=0):
    """The intercept and slope of least squared error + penalty × slope², by Cramer's rule."""
    n = len(points)
    sx, sy = sum(x for x, _ in points), sum(y for _, y in points)
    sxx, sxy = sum(x * x for x, _ in points) + penalty, sum(x * y for x, y in points)
    determinant = n * sxx - sx * sx
    return (sy * sxx - sx * sxy) / determinant, (n * sxy - sx * sy) / determinant


def _squared_error(points, intercept, slope):
    return sum((y - intercept - slope * x) ** 2 for x, y in points)


def ml_line(text):
    points = _points(text)
    intercept, slope = _fit(points)
    variance = _squared_error(points, intercept, slope) / len(points)
    return [Part(slope), Part(intercept), Part(sqrt(variance), variance_for_sigma=variance)]


def likelihood(text):
    points = _points(text)
    intercept, sign, slope = find(rf"h\(x\) = ({NUMBER}) ([+-]) ({NUMBER})? ?x", text)
    intercept, slope = float(intercept), float(sign + (slope or "1"))
    sigma = numbers(r"\\sigma = #", text)

    def total(variance):
        return sum(log(density(y, intercept + slope * x, variance)) for x, y in points)

    return [
        Part(_squared_error(points, intercept, slope)),
        Part(total(sigma**2), sigma_for_variance=total(sigma)),
    ]


def map_slope(text):
    points = _points(text)
    ratio = numbers(r"\\sigma = #", text) / numbers(r"\$s = #", text)
    ml, shrunk, slipped = (_fit(points, penalty)[1] for penalty in (0, ratio**2, ratio))
    return [Part(ml), Part(shrunk, prior_ignored=ml, sigma_for_variance=slipped)]
