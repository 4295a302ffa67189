import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.views import typesetting
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.field import crossings
from bayesgui.views.plots.layer import View
from bayesgui.views.plots.raster import Raster
from tests.driver import pixels


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.20851, "0.2085"),
        (-1234567.8, "−1,234,568"),
        (9.9996, "10.00"),
        (3e-7, "3.000e−7"),
        (0, "0"),
    ],
)
def test_numbers_read_as_a_scientist_writes_them(value, text):
    assert words.number(value) == text


def test_typed_numbers():
    assert {words.parse_number(text) for text in ("0.008", "0.8%", "1/125", " 8e-3 ")} == {0.008}


@given(st.floats(-1e12, 1e12), st.floats(1e-10, 1))
def test_ticks_are_in_range_and_their_labels_are_true(low, share):
    high = low + share * max(abs(low), 1e-6)
    ticks = Axis().ticks((low, high), 600, lambda label: 8 * len(label) + 20)
    assert ticks
    for at, label in ticks:
        assert abs(at - (low + high) / 2) <= 0.501 * (high - low)
        assert abs(float(words.plain(label)) - at) <= 0.01 * (high - low)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{0.1234}{56.789} = 10^{-3}",
        r"0.4186\ \text{bits}",
        r"47\text{ of }58~x",
        r"\sqrt{2.57}",
        r"\mathrm{\text{ }}19\operatorname{log}36",
    ],
)
def test_stamped_digits_land_where_the_typesetter_puts_them(qapp, latex):
    stamped = typesetting.outline(latex).path.toSubpathPolygons()
    direct = typesetting._stencil(typesetting._markup(latex)).path.toSubpathPolygons()
    assert sorted(map(len, stamped)) == sorted(map(len, direct))  # the same glyphs
    boxes = np.array([polygon.boundingRect().getCoords() for polygon in direct])
    for polygon in stamped:
        assert np.abs(boxes - polygon.boundingRect().getCoords()).max(axis=1).min() < 1


def test_new_digits_before_a_function_need_no_new_layout(qapp):
    typesetting.outline(r"0.75 \log_2 0.52")
    laid_out = typesetting._stencil.cache_info().misses
    typesetting.outline(r"0.25 \log_2 0.48")
    assert typesetting._stencil.cache_info().misses == laid_out


def test_every_point_of_many_is_drawn_in_its_own_place_and_colour(qapp):
    rng, view = np.random.default_rng(0), View(QRectF(0, 0, 400, 300), (0, 4), (0, 3))
    x, y = np.append(rng.random((2, 400_000)), [[3.005, 99], [2.005, 99]], axis=1)
    raster = Raster(x, y, view)
    drawn = raster.image(palette.packed((x > 2).astype(int)))
    assert np.count_nonzero(pixels(drawn) & 0xFFFFFF) == 100 * 100 + 1
    assert drawn.pixelColor(300, 99).red() > 200
    assert raster.nearest(QPointF(304, 99), 9) == 400_000
    assert raster.nearest(QPointF(350, 20), 9) is None


def test_contours_lie_on_their_level():
    rows, columns = np.indices((40, 40))
    ends = crossings(np.hypot(rows - 20.3, columns - 19.1)[None] - 12)
    assert np.hypot(*(ends.reshape(-1, 2) - [20.3, 19.1]).T) == pytest.approx(12, abs=0.02)
    assert np.hypot(*np.diff(ends, axis=1)[:, 0].T).sum() == pytest.approx(24 * np.pi, rel=0.01)


def test_a_formula_keeps_letters_that_the_mathematical_font_lacks(qapp):
    def shape(letters):
        path = typesetting.guarded_outline(rf"P(\text{{{letters}}}) = 1").path
        return [(each.x, each.y) for each in map(path.elementAt, range(path.elementCount()))]

    assert shape("אב") != shape("גד")  # which would both be two empty boxes
