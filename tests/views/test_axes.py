from bayesgui.views.plots.axes import Axis


def test_an_axis_has_two_ticks_wherever_two_fit():
    def labels(pixels):
        return [label for _, label in Axis().ticks((-0.45, 0.45), pixels, lambda _: 60)]

    assert labels(280) == ["−0.4", "−0.2", "0.0", "0.2", "0.4"]
    assert labels(230) == ["−0.4", "0.4"]
    assert labels(50) == ["0.0"]
