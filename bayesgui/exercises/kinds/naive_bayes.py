"""Exercises on a naive Bayes query: by counts, with smoothing, on words and on a measurement."""

import math
from collections.abc import Sequence

from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import Solved, choice, equation, printed, probability
from bayesgui.exercises.kinds.stories import CLASSES, STORIES, Example, Story
from bayesgui.exercises.problem import Part, Problem, short, tex
from bayesgui.protocol.latex import over, typeset
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes.spec import NaiveSpec

_TOPIC = "naive-bayes"

_PRIORS = "Take each class's prior from its share of the examples, with no smoothing."


def _share(solved: Solved, name: str) -> float:
    return solved[f"posterior; {name}; posterior"]


def _posterior(solved: Solved, name: str, title: str, *slips: setting.Slip) -> Part:
    """Ask for the posterior of a class, which must not be close to a tie."""
    require(not between(0.47, _share(solved, name), 0.53))
    score, prior = (solved[f"posterior; {name}; {column}"] for column in ("score", "prior"))
    return probability(
        title,
        _share(solved, name),
        (score, setting.NOT_NORMALISED),
        (score / prior, setting.REVERSED),
        (_share(solved.but(priors="uniform"), name), setting.PRIOR_IGNORED),
        *slips,
    )


def _smoothing_slips(solved: Solved, name: str) -> list[setting.Slip]:
    """`name` is the first class."""
    plain = solved.but(smoothing="none")
    prior, *factors = (
        [[int(side) for side in cell.split("/")] for cell in cells]
        for _, *cells in plain.rows("factors")
    )
    ungrown = [math.prod((row[at][0] + 1) / row[at][1] for row in factors) for at in (0, 1)]
    return [
        (_share(plain, name), "That has no smoothing."),
        (
            setting.first_share([rows for rows, _ in prior], ungrown),
            "Each denominator must grow too, by as much as was added to the counts in all.",
        ),
    ]


def _prediction(solved: Solved, classes: Sequence[str], title: str = "The prediction") -> Part:
    flat = solved.but(priors="uniform").text("Prediction")
    slips = [(flat, setting.PRIOR_IGNORED)] if flat in classes else []
    return choice(title, solved.text("Prediction"), classes, *slips)


def _scores(solved: Solved, classes: Sequence[str], order: str) -> list[str]:
    """Return a line for each class's product, and one that normalises them."""
    factors = [cells for _, *cells in solved.rows("factors")]
    scores = [solved[f"posterior; {name}; score"] for name in classes]
    lines = [
        f"For {name}, {order if not at else 'in the same way'}: "
        + equation(r" \times ".join(_typeset(row[at]) for row in factors), tex(scores[at]))
        for at, name in enumerate(classes)
    ]
    share = over(tex(scores[0]), " + ".join(map(tex, scores)))
    return [
        *lines,
        f"Normalise. The posterior of {classes[0]} is "
        + equation(share, tex(_share(solved, classes[0])))
        + f", so the prediction is {solved.text('Prediction')}.",
    ]


def _typeset(factor: str) -> str:
    return over(*factor.split("/")) if "/" in factor else typeset(factor)


def _counted(dice: Dice, zeros: list[int]) -> tuple[Story, list[Example], str, Solved]:
    """Draw examples and a query, of whose values so many are never seen with each class."""
    story = dice.choice(STORIES).narrowed(dice, 3)
    yes, no = dice.sample(range(3, 7), 2)
    labels = dice.shuffled([CLASSES[0]] * yes + [CLASSES[1]] * no)
    examples, query = [Example(story.instance(dice), each) for each in labels], story.instance(dice)
    unseen = [
        sum(
            all(each.values[at] != value for each in examples if each.label == name)
            for at, value in enumerate(query)
        )
        for name in CLASSES
    ]
    require(story.shows_every_value(examples), unseen == zeros)
    spec = NaiveSpec(
        mode="explain",
        data=story.selection,
        smoothing="laplace" if any(zeros) else "none",
        query=tuple(zip(story.attributes, query, strict=True)),
        step=END,
    )
    text = f"{story.opening} A new case has {story.described(query)}. Classify it by naive Bayes"
    return story, examples, text, Solved(_TOPIC, spec, story.table(examples))


def _query(solved: Solved) -> dict[str, object]:
    return {"query": dict(solved.result.spec.query)}


def counts(dice: Dice) -> Problem:
    story, examples, text, solved = _counted(dice, zeros=[0, 0])
    smoothed = _share(solved.but(smoothing="laplace"), "yes"), "That has Laplace smoothing."
    parts = _posterior(solved, "yes", "Posterior of yes", smoothed), _prediction(solved, CLASSES)
    question = f"{text}, with probabilities that are plain shares of the counts."
    order = "multiply the prior by the share of its rows that has each of the three values"
    working, data = tuple(_scores(solved, CLASSES, order)), (story.listed(examples),)
    return Problem(solved.scene("A query"), question, data, _query(solved), parts, working)


def smoothing(dice: Dice) -> Problem:
    starved, rescued = divmod(int(4 * dice.aim), 2)
    story, examples, text, solved = _counted(dice, zeros=[1 - starved, starved])
    plain, share = solved.but(smoothing="none"), _share(solved, "yes")
    require((solved.text("Prediction") == CLASSES[starved]) == rescued)
    parts = (
        probability(
            "Posterior of yes, with no smoothing",
            _share(plain, "yes"),
            (share, "That has Laplace smoothing."),
        ),
        _posterior(
            solved,
            "yes",
            "Posterior of yes, with Laplace smoothing",
            *_smoothing_slips(solved, "yes"),
        ),
        _prediction(solved, CLASSES, "The prediction, with Laplace smoothing"),
    )
    question = (
        f"{text}, first with no smoothing. Then use Laplace smoothing, which adds 1 to the count "
        f"of each value of an attribute within each class. {_PRIORS}"
    )
    unseen = next(name for name, *cells in plain.rows("factors") if cells[starved].startswith("0/"))
    working = (
        f"No example of {CLASSES[starved]} has {unseen}. With no smoothing that factor is 0, and "
        f"so the posterior of yes is {short(_share(plain, 'yes'))}.",
        "With smoothing, a factor is (count + 1) / (rows of the class + values of the attribute).",
        *_scores(solved, CLASSES, "multiply the prior by the three factors"),
    )
    data = (story.listed(examples),)
    return Problem(solved.scene("Smoothing"), question, data, _query(solved), parts, working)


# What the texts are, their classes, and words that lean from the first class to the second.
_TEXTS = (
    ("messages", ("spam", "work"), "prize cash free today report meeting"),
    ("reviews", ("good", "bad"), "great funny plot long dull awful"),
    ("headlines", ("sport", "money"), "goal match win record shares bank"),
    ("recipes", ("sweet", "savoury"), "sugar honey butter flour salt onion"),
)


def text(dice: Dice) -> Problem:
    things, classes, known = dice.choice(_TEXTS)
    pools = known.split()[:5], known.split()[1:]
    sides = dice.shuffled([0, 0, 1, 1, dice.whole(0, 1)])
    texts = [" ".join(dice.choice(pools[side]) for _ in range(dice.whole(2, 4))) for side in sides]
    labels, vocabulary = [classes[side] for side in sides], sorted(set(" ".join(texts).split()))
    require(len(set(texts)) == len(texts), len(vocabulary) > 3)
    query = " ".join(dice.sample(vocabulary, dice.whole(2, 3)))
    columns = categories("text", texts, kind="text"), categories("class", labels, "label", classes)
    data = Selection("class", classes[0], ("text",))
    spec = NaiveSpec(mode="explain", data=data, query=(("text", query),), step=END)
    solved = Solved(_TOPIC, spec, Table("Exercise", columns))
    plain = solved.but(smoothing="none")
    require(any(plain[f"posterior; {name}; score"] for name in classes))
    parts = (
        _posterior(
            solved,
            classes[0],
            f"Posterior of {classes[0]}",
            *_smoothing_slips(solved, classes[0]),
        ),
        _prediction(solved, classes),
    )
    question = (
        f"Five short {things} have been sorted into two classes. Classify the new one, “{query}”, "
        "by multinomial naive Bayes. The vocabulary is the words in the table. Add 1 to the count "
        f"of each of them within each class. {_PRIORS}"
    )
    totals = [int(solved[f"counts; #2; {name}"]) for name in classes]
    working = (
        f"The vocabulary has {len(vocabulary)} words. Counting repeats, {classes[0]} has "
        f"{totals[0]} words in all and {classes[1]} has {totals[1]}.",
        "A word's factor is (its count + 1) / (the class's words + the size of the vocabulary).",
        *_scores(solved, classes, "multiply the prior by each word's factor"),
    )
    rows = printed("The examples", ("text", texts), ("class", labels))
    return Problem(solved.scene("Words"), question, (rows,), {"query": query}, parts, working)


_MEASURED = (
    ("the length of a fish, in cm", ("perch", "roach")),
    ("the mass of an egg, in grams", ("quail", "pigeon")),
    ("the width of a leaf, in mm", ("willow", "olive")),
    ("the length of a call, in minutes", ("sales", "support")),
)


def _around(dice: Dice, mean: int, size: int) -> list[int]:
    """Draw whole numbers that have this mean."""
    offsets = [dice.whole(-4, 4) for _ in range(size - 1)]
    offsets.append(-sum(offsets))
    require(abs(offsets[-1]) <= 4, len(set(offsets)) > 2)
    return [mean + each for each in offsets]


def gaussian(dice: Dice) -> Problem:
    measure, classes = dice.choice(_MEASURED)
    centre, sizes = dice.whole(9, 16), dice.sample((3, 4, 5), 2)
    centres = centre, centre + dice.whole(2, 5)
    groups = [_around(dice, mean, size) for mean, size in zip(centres, sizes, strict=True)]
    values = [value for each in groups for value in sorted(each)]
    labels = [name for name, size in zip(classes, sizes, strict=True) for _ in range(size)]
    query = dice.whole(*centres)
    table = Table("Exercise", (numbers("x", values), categories("class", labels, "label", classes)))
    data = Selection("class", classes[0], ("x",), (("x", "number"),))
    spec = NaiveSpec(mode="explain", data=data, query=(("x", str(query)),), step=END)
    solved = Solved(_TOPIC, spec, table)
    sigmas = [solved[f"counts; #3; {name}"] for name in classes]

    def slipped(variances: Sequence[float], scales: Sequence[float] = (1, 1)) -> float:
        found = zip(centres, variances, scales, strict=True)
        return setting.first_share(sizes, [setting.density(query, m, v) * s for m, v, s in found])

    unbiased = sigmas[0] * math.sqrt(sizes[0] / (sizes[0] - 1))
    parts = (
        setting.number(
            f"σ of {classes[0]}",
            sigmas[0],
            (sigmas[0] ** 2, setting.VARIANCE_FOR_SIGMA),
            (unbiased, "That divides by n − 1. ML divides by n."),
        ),
        _posterior(
            solved,
            classes[0],
            f"Posterior of {classes[0]}",
            (slipped([sigma**2 for sigma in sigmas], sigmas), setting.NO_SIGMA),
            (slipped(sigmas), setting.SIGMA_FOR_VARIANCE),
        ),
        _prediction(solved, classes),
    )
    question = (
        f"Here $x$ is {measure}. Fit a Gaussian to each class by maximum likelihood, and classify "
        f"a new case with $x = {query}$. Take each class's prior from its share of the examples."
    )
    working = (
        *(
            f"For {name} the mean is {mean}, and "
            + equation(r"\sigma", rf"\sqrt{{{tex(sigma**2 * size)} / {size}}}", tex(sigma))
            for name, mean, sigma, size in zip(classes, centres, sigmas, sizes, strict=True)
        ),
        f"A density is {setting.DENSITY}. At $x = {query}$ the two are "
        + setting.in_turn(solved[f"factors; #2; {name}"] for name in classes)
        + ".",
        *_scores(solved, classes, "multiply the prior by the density"),
    )
    rows = printed("The examples", ("x", values), ("class", labels))
    return Problem(
        solved.scene("A measurement"), question, (rows,), {"query": query}, parts, working
    )


KINDS = (
    Kind("query", _TOPIC, "A query with no smoothing", counts),
    Kind("smoothing", _TOPIC, "A query with smoothing", smoothing),
    Kind("words", _TOPIC, "Classifying a text", text),
    Kind("gaussian", _TOPIC, "A Gaussian for each class", gaussian),
)
