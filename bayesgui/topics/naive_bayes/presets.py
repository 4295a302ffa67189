"""The Naive Bayes tab's opening example, and things to try."""

from msgspec.structs import replace

from bayesgui.datasets.selection import Selection
from bayesgui.evaluation.spec import Testing
from bayesgui.protocol.topic import END, Preset
from bayesgui.topics.naive_bayes.spec import NaiveSpec, Query


def _day(outlook: str, temperature: str) -> Query:
    return (
        ("Outlook", outlook),
        ("Temperature", temperature),
        ("Humidity", "High"),
        ("Wind", "Strong"),
    )


# The year has three values. Saying that it is a number spares the opening view a question.
_PENGUINS = NaiveSpec(table="sample:penguins", data=Selection(kinds=(("year", "number"),)))
OPENING = replace(_PENGUINS, row=19)
TENNIS = NaiveSpec(
    table="sample:tennis", mode="explain", smoothing="none", query=_day("Sunny", "Cool")
)
ZERO = replace(TENNIS, query=_day("Overcast", "Hot"), step=END)
TWICE = replace(
    TENNIS,
    table="sample:tennis-twice",
    query=(*_day("Sunny", "Cool"), ("Humidity again", "High")),
    step=END,
)
CORRELATED = NaiveSpec(table="sample:stretched", full=True)
DOCUMENTS = NaiveSpec(
    table="sample:four-documents",
    mode="explain",
    query=(("text", "Chinese Chinese Chinese Tokyo Japan"),),
    step=END,
)

PRESETS = (
    Preset(
        "Three kinds of penguin", "Drag a prior or spray points, and the borders move.", OPENING
    ),
    Preset(
        "PlayTennis", "A sunny, cool, humid, windy day. Multiply, one factor at a time.", TENNIS
    ),
    Preset(
        "A zero count",
        "No overcast day was a “No”, and that one zero vetoes the rest. Turn smoothing on.",
        ZERO,
    ),
    Preset(
        "The same evidence twice",
        "A copied column says nothing new, yet the model grows surer. Untick it to compare.",
        TWICE,
    ),
    Preset(
        "Correlated columns",
        "The groups slant and the naive ellipses cannot. Full covariances get it right.",
        CORRELATED,
    ),
    Preset(
        "XOR",
        "Neither column says anything alone, so neither does their product.",
        NaiveSpec(table="sample:xor", full=True),
    ),
    Preset(
        "Two text models disagree",
        "Switch Text to Bernoulli: repeats stop counting, and absent words start to.",
        DOCUMENTS,
    ),
    Preset(
        "A grid of categories",
        "Each cell is one kind of day. Hold the other columns, then click different days.",
        NaiveSpec(table="sample:tennis", across="Outlook", up="Humidity", row=5),
    ),
    Preset(
        "Worse than guessing",
        "PlayTennis gets 13 of its own 14 days right. On days it has not seen, it loses to “Yes”.",
        NaiveSpec(
            table="sample:tennis",
            data=Selection(positive="No"),
            mode="evaluate",
            testing=Testing("leave-one-out"),
        ),
    ),
    Preset(
        "Testing on penguins",
        "Numbers, categories and gaps in one model. Click a cell to select its rows.",
        replace(_PENGUINS, mode="evaluate"),
    ),
    Preset(
        "When mistakes differ in cost",
        "Missing a male costs two false alarms. Drag along the ROC curve, then see the regions.",
        NaiveSpec(
            table="sample:penguins",
            data=Selection("sex", "male", ("bill depth (mm)", "body mass (g)")),
            mode="evaluate",
            testing=Testing(costs=(("male", "female", 2),)),
        ),
    ),
)
