"""What the tests of least squares share."""

from bayesgui.data.table import Table, numbers


def table(x, y):
    return Table("points", (numbers("x", x), numbers("y", y)))


def said(result):
    return " ".join(f"{notice.text} {notice.advice}" for notice in result.notices)
