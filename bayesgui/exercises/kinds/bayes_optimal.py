"""Exercises on the MAP, Bayes optimal and Gibbs rules."""

from functools import partial

from bayesgui import words
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds.setting import (
    Solved,
    choice,
    dot,
    equation,
    leads,
    printed,
    probability,
    products,
)
from bayesgui.exercises.problem import Part, Problem, short, tex
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec, Voter, voter

_TOPIC = "bayes-optimal"
_STORIES = (
    ("Tomorrow's weather", ("rain", "sun", "snow")),
    ("A new message", ("spam", "work", "personal")),
    ("A robot's best way home", ("north", "east", "west")),
    ("A bird in a blurred photograph", ("crow", "rook", "raven")),
    ("The result of a match", ("win", "loss", "draw")),
)
_ERRORS = (
    "An error is the probability of a wrong label, when the true hypothesis is drawn from the "
    "posterior."
)
_RIGHT = "That is the probability of being right. The question asks for the error."

# The errors crowd towards a half, so the tolerance is as fine as three digits allow.
_chance = partial(probability, tolerance=0.002)


def _votes(solved: Solved) -> dict[str, float]:
    labels = [label for _, label, *_ in solved.rows("answers")]
    return dict(zip(labels, solved.column("answers", "vote"), strict=True))


def _optimal_error(solved: Solved) -> Part:
    error = solved["Expected error of Bayes optimal"]
    return _chance("Error of the Bayes optimal rule", error, (1 - error, _RIGHT))


def _gibbs_error(solved: Solved) -> Part:
    optimal = solved["Expected error of Bayes optimal"]
    return _chance(
        "Error of the Gibbs rule",
        solved["Expected error of Gibbs"],
        (2 * optimal, "Twice the Bayes optimal error is only a bound on it."),
        (optimal, "That is the Bayes optimal error. Gibbs sometimes gives another label."),
    )


def _last_lines(solved: Solved) -> tuple[str, str]:
    votes, best = _votes(solved), solved.text("Bayes optimal says")
    squares = " - ".join(f"{tex(vote)}^2" for vote in votes.values())
    return (
        f"The Bayes optimal rule gives the label with the largest vote, {best}. Its error is "
        + equation(f"1 - {tex(votes[best])}", tex(solved["Expected error of Bayes optimal"])),
        "Gibbs picks each label with a probability equal to its vote, and that label is true with "
        "the same probability. Its error is "
        + equation(f"1 - {squares}", tex(solved["Expected error of Gibbs"])),
    )


def _names(count: int) -> list[str]:
    return [f"h{place}" for place in range(1, count + 1)]


def three_rules(dice: Dice) -> Problem:
    subject, known = dice.choice(_STORIES)
    labels, weights = known[: dice.choice((2, 3, 3, 3))], dice.shares(dice.whole(4, 5), 100)
    says = [dice.choice(labels) for _ in weights]
    require(set(says) == set(labels), leads(weights), min(weights) > 0.02)
    totals = {label: dot(weights, [said == label for said in says]) for label in labels}
    top = weights.index(max(weights))
    require(leads(totals.values()), (totals[says[top]] < max(totals.values())) == (dice.aim < 0.75))
    solved = Solved(_TOPIC, BayesOptimalSpec(voters=tuple(map(voter, weights, says))))
    votes = _votes(solved)
    likeliest, best = solved.text("MAP says"), solved.text("Bayes optimal says")
    error = solved["Expected error of MAP"]
    alone = "Other hypotheses give that label too, and under them MAP is also right."
    parts = (
        choice("The MAP rule says", likeliest, labels, (best, "That is the vote of them all.")),
        choice(
            "The Bayes optimal rule says",
            best,
            labels,
            (likeliest, "That is the MAP hypothesis's label. The others vote too."),
        ),
        _chance(
            "Error of the MAP rule",
            error,
            (1 - error, _RIGHT),
            *([(1 - weights[top], alone)] if says.count(likeliest) > 1 else []),
        ),
        _optimal_error(solved),
        _gibbs_error(solved),
    )
    sums = {
        label: [tex(weight) for weight, said in zip(weights, says, strict=True) if said == label]
        for label in votes
    }
    tallies = (
        f"\n- {label}: {equation(' + '.join(each), tex(votes[label])) if each[1:] else each[0]}"
        for label, each in sums.items()
    )
    working = (
        f"The MAP hypothesis is h{top + 1}, which says {likeliest}.",
        f"A label's vote is the posterior of all that give it.{''.join(tallies)}",
        f"The MAP rule is wrong unless the truth is {likeliest}. Its error is "
        + equation(f"1 - {tex(votes[likeliest])}", tex(error)),
        *_last_lines(solved),
    )
    question = (
        f"{subject} is to be labelled {words.either(labels)}, and each hypothesis in the table "
        f"gives its answer. {_ERRORS}"
    )
    columns = ("hypothesis", _names(len(says))), ("posterior", weights), ("says", says)
    table = printed("The hypotheses", *columns)
    return Problem(solved.scene("Three rules"), question, (table,), {}, parts, working)


def unsure_votes(dice: Dice) -> Problem:
    subject, (first, second, _) = dice.choice(_STORIES)
    weights, tenths = dice.shares(3, 10), dice.sample(range(1, 10), 3)
    chances = [tenth / 10 for tenth in tenths]
    share, likeliest = dot(weights, chances), chances[weights.index(max(weights))]
    require(leads(weights), 5 not in tenths, not between(0.405, share, 0.595))
    require(((share > 0.5) != (likeliest > 0.5)) == (dice.aim < 0.4))
    voters = tuple(
        Voter(weight, weight, (((first, tenth / 10), (second, (10 - tenth) / 10)),))
        for weight, tenth in zip(weights, tenths, strict=True)
    )
    solved = Solved(_TOPIC, BayesOptimalSpec(voters=voters))
    votes = _votes(solved)
    parts = (
        _chance(
            f"Probability of {first}",
            votes[first],
            (sum(chances) / 3, "That counts the hypotheses equally. Weigh each by its posterior."),
            (likeliest, "That uses only the MAP hypothesis."),
        ),
        choice(
            "The Bayes optimal rule says",
            solved.text("Bayes optimal says"),
            (first, second),
            (
                solved.text("MAP says"),
                "That is what the MAP hypothesis favours. The others vote too.",
            ),
        ),
        _optimal_error(solved),
        _gibbs_error(solved),
    )
    question = (
        f"{subject} is to be labelled {first} or {second}, and each hypothesis in the table gives "
        f"the probability of {first}. Gibbs draws a hypothesis from the posterior, and then a "
        f"label from that hypothesis. {_ERRORS}"
    )
    working = (
        f"Weigh each probability by its hypothesis's posterior. The vote for {first} is "
        + equation(products(weights, chances), tex(votes[first]))
        + f", which leaves {short(votes[second])} for {second}.",
        *_last_lines(solved),
    )
    columns = ("hypothesis", _names(3)), ("posterior", weights), (f"P({first})", chances)
    table = printed("The hypotheses", *columns)
    return Problem(
        solved.scene("Hypotheses that are unsure"), question, (table,), {}, parts, working
    )


KINDS = (
    Kind("three-rules", _TOPIC, "The three rules' answers and errors", three_rules),
    Kind("unsure-votes", _TOPIC, "A vote of probabilities", unsure_votes),
)
