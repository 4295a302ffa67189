"""Exercises on Bayes' rule: one test, two tests, MAP against ML, and a coin."""

import math
from typing import NamedTuple

from bayesgui import words
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import Solved, choice, equation, printed, probability
from bayesgui.exercises.problem import Problem, tex
from bayesgui.protocol.latex import over
from bayesgui.protocol.topic import END
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis, Story

_TOPIC = "bayes"
_TOTALS = "posterior"


class _Screening(NamedTuple):
    opening: str
    story: Story
    one: str  # of the things
    state: str  # of one of them, if the hypothesis holds
    results: tuple[str, str]


_SCREENINGS = (
    _Screening(
        "A vet tests a herd for fever.",
        Story("cows", "test", ("fever", "healthy"), ("have the fever", "are healthy")),
        "cow",
        "has the fever",
        ("tests positive", "tests negative"),
    ),
    _Screening(
        "A factory scans its welds for cracks.",
        Story(
            *("welds", "scan", ("cracked", "sound"), ("are cracked", "are sound")),
            ("fail the scan", "pass the scan"),
        ),
        "weld",
        "is cracked",
        ("fails the scan", "passes the scan"),
    ),
    _Screening(
        "A mail server filters its messages.",
        Story(
            *("messages", "filter", ("spam", "genuine"), ("are spam", "are genuine")),
            ("are flagged", "are let through"),
        ),
        "message",
        "is spam",
        ("is flagged", "is let through"),
    ),
    _Screening(
        "A bank checks old notes under a lamp.",
        Story(
            *("notes", "lamp", ("forged", "real"), ("are forged", "are real")),
            ("glow", "stay dark"),
        ),
        "note",
        "is forged",
        ("glows", "stays dark"),
    ),
    _Screening(
        "A dog sniffs an orchard's trees for blight.",
        Story(
            *("trees", "dog", ("blighted", "healthy"), ("are blighted", "are healthy")),
            ("make the dog bark", "leave the dog quiet"),
        ),
        "tree",
        "is blighted",
        ("makes the dog bark", "leaves the dog quiet"),
    ),
    _Screening(
        "A surveyor sounds sites for water.",
        Story(
            *("sites", "sounding", ("wet", "dry"), ("hold water", "are dry")),
            ("give an echo", "give no echo"),
        ),
        "site",
        "holds water",
        ("gives an echo", "gives no echo"),
    ),
)


def _screened(dice: Dice, results: tuple[int, ...]) -> tuple[_Screening, BayesSpec, str]:
    """Draw a story and a test, and return them with the sentences that state them."""
    told = dice.choice(_SCREENINGS)
    prior = dice.choice((2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30))
    hits = dice.choice((70, 75, 80, 85, 90, 92, 95, 96, 98))
    alarms = dice.choice((2, 4, 5, 6, 8, 10, 12, 15, 20, 25))
    story = told.story
    spec = BayesSpec(
        prior=prior / 100,
        sensitivity=hits / 100,
        false_alarm=alarms / 100,
        results=results,
        story=story,
        step=END,
    )
    text = (
        f"{told.opening} Of all the {story.things}, {prior}% {story.states[0]}. Of those that "
        f"{story.states[0]}, {hits}% {story.results[0]}. Of those that {story.states[1]}, "
        f"{100 - alarms}% {story.results[1]}."
    )
    return told, spec, text


def _screening_givens(spec: BayesSpec) -> dict[str, object]:
    return {
        "prior": spec.prior,
        "sensitivity": spec.sensitivity,
        "specificity": round(1 - spec.false_alarm, 2),
        "results": [("positive", "negative")[result] for result in spec.results],
    }


def _screening_working(told: _Screening, spec: BayesSpec, solved: Solved) -> tuple[str, ...]:
    joints, evidence = solved.column(_TOTALS, "joint"), solved["Evidence P(D)"]
    lines = [
        f"Let $h$ mean that the {told.one} {told.state}, and $+$ that it {told.results[0]}. Then "
        rf"$P(h) = {tex(spec.prior)}$, $P({{+}} \mid h) = {tex(spec.sensitivity)}$ and "
        + equation(r"P({+} \mid \neg h)", f"1 - {tex(1 - spec.false_alarm)}", tex(spec.false_alarm))
        + "."
    ]
    if 1 in spec.results:
        misses = equation(
            r"P({-} \mid h)", f"1 - {tex(spec.sensitivity)}", tex(1 - spec.sensitivity)
        )
        lines[0] += rf" Likewise {misses} and $P({{-}} \mid \neg h) = {tex(1 - spec.false_alarm)}$."
    for name, prior, chance, joint in (
        ("h", spec.prior, spec.sensitivity, joints[0]),
        (r"\neg h", 1 - spec.prior, spec.false_alarm, joints[1]),
    ):
        factors = [prior, *(1 - chance if result else chance for result in spec.results)]
        product = r" \times ".join(map(tex, factors))
        opening = (
            "Multiply the prior by the likelihood of what was seen"
            if name == "h"
            else ("Do the same for the other hypothesis")
        )
        lines.append(
            f"{opening}: " + equation(rf"P({name})\,P(D \mid {name})", product, tex(joint))
        )
    posterior = solved[f"Posterior of {spec.story.names[0]}"]
    return (
        *lines,
        "Add the two: " + equation("P(D)", " + ".join(map(tex, joints)), tex(evidence)),
        "Normalise: "
        + equation(r"P(h \mid D)", over(tex(joints[0]), tex(evidence)), tex(posterior)),
    )


def one_test(dice: Dice) -> Problem:
    told, spec, text = _screened(dice, (0,))
    solved, name = Solved(_TOPIC, spec), f"Posterior of {spec.story.names[0]}"
    joint, misread = (
        solved.column(_TOTALS, "joint")[0],
        solved.but(false_alarm=1 - spec.false_alarm),
    )
    wrong_rate = f"The share that {spec.story.results[1]} was taken for the share of false alarms."
    parts = (
        probability(
            f"Probability that a {told.one} {told.results[0]}",
            solved["Evidence P(D)"],
            (joint, "That leaves out the false alarms."),
            (misread["Evidence P(D)"], wrong_rate),
        ),
        probability(
            f"Probability that it {told.state}, if it {told.results[0]}",
            solved[name],
            (spec.sensitivity, setting.REVERSED),
            (solved.but(prior=0.5)[name], setting.PRIOR_IGNORED),
            (joint, setting.NOT_NORMALISED),
            (misread[name], wrong_rate),
        ),
    )
    question = f"{text} One {told.one} is picked at random."
    working = _screening_working(told, spec, solved)
    return Problem(
        solved.scene("One test"), question, (), _screening_givens(spec), parts, working, solved.plot
    )


def two_tests(dice: Dice) -> Problem:
    results = dice.choice(((0, 0), (0, 0), (0, 1)))
    told, spec, text = _screened(dice, results)
    solved, name = Solved(_TOPIC, spec), f"Posterior of {spec.story.names[0]}"
    first = solved.but(results=results[:1])
    parts = tuple(
        probability(
            f"Probability that it {told.state}, after {after}",
            each[name],
            (each.column(_TOTALS, "likelihood")[0], setting.REVERSED),
            (each.but(prior=0.5)[name], setting.PRIOR_IGNORED),
            (each.column(_TOTALS, "joint")[0], setting.NOT_NORMALISED),
            *([(first[name], "That uses only the first result.")] if each is solved else []),
        )
        for each, after in ((first, "the first result"), (solved, "both results"))
    )
    question = (
        f"{text} One {told.one} is picked at random and checked twice. The first time it "
        f"{told.results[0]}, and the second time it {told.results[results[1]]}. The two results "
        f"are independent of each other, whether or not it {told.state}."
    )
    setup, *_ = lines = _screening_working(told, spec, solved)
    joints = first.column(_TOTALS, "joint")
    products = (
        rf"{tex(spec.prior)} \times {tex(spec.sensitivity)}",
        rf"{tex(1 - spec.prior)} \times {tex(spec.false_alarm)}",
    )
    once = "After the first result, " + equation(
        r"P(h \mid {+})",
        over(products[0], " + ".join(products)),
        over(tex(joints[0]), tex(sum(joints))),
        tex(first[name]),
    )
    working = setup, once, *lines[1:]
    return Problem(
        solved.scene("Two tests"),
        question,
        (),
        _screening_givens(spec),
        parts,
        working,
        solved.plot,
    )


# The sentence, what a hypothesis is, and the outcomes.
_SOURCES = (
    ("One of three urns is picked, and balls are drawn from it and put back.", "Urn", "red blue"),
    ("A crate of bolts comes from one of three mills, and some are gauged.", "Mill", "long short"),
    (
        "A packet of seed is of one of three strains, and a few seeds are sown.",
        "Strain",
        "pink white",
    ),
    ("A signal comes from one of three beacons, and its pulses are read.", "Beacon", "dot dash"),
    ("A catch comes from one of three lakes, and some fish are looked at.", "Lake", "perch trout"),
)


def map_and_ml(dice: Dice) -> Problem:
    opening, noun, pair = dice.choice(_SOURCES)
    names, outcomes = [f"{noun} {letter}" for letter in "ABC"], tuple(pair.split())
    priors, tenths = dice.shares(3, 10), dice.sample(range(1, 10), 3)
    seen = tuple(dice.whole(0, 1) for _ in range(dice.whole(3, 4)))
    hypotheses = tuple(
        Hypothesis(name, prior, (tenth / 10, (10 - tenth) / 10))
        for name, prior, tenth in zip(names, priors, tenths, strict=True)
    )
    spec = BayesSpec(
        mode="table", outcomes=outcomes, hypotheses=hypotheses, observations=seen, step=END
    )
    solved = Solved(_TOPIC, spec)
    likelihoods, joints = (solved.column(_TOTALS, name) for name in ("likelihood", "joint"))
    likeliest, best = solved.text("ML"), solved.text("MAP")
    require(
        setting.leads(likelihoods), setting.leads(joints), (likeliest != best) == (dice.aim < 0.7)
    )
    require(dice.aim < 0.35 or priors[names.index(best)] < max(priors))
    at, posterior = names.index(best), solved["Posterior of the MAP hypothesis"]
    parts = (
        choice("The ML hypothesis", likeliest, names, (best, "That is MAP. ML ignores the prior.")),
        choice(
            "The MAP hypothesis", best, names, (likeliest, "The prior was ignored: that is ML.")
        ),
        probability(
            "Posterior of the MAP hypothesis",
            posterior,
            (likelihoods[at], setting.REVERSED),
            (joints[at], setting.NOT_NORMALISED),
            (likelihoods[at] / sum(likelihoods), setting.PRIOR_IGNORED),
        ),
    )
    observed = [outcomes[each] for each in seen]
    chances = [
        (f"P({name})", [h.chances[n] for h in hypotheses]) for n, name in enumerate(outcomes)
    ]
    table = printed("The hypotheses", ("hypothesis", names), ("prior", priors), *chances)
    products = [r" \times ".join(tex(h.chances[each]) for each in seen) for h in hypotheses]
    weighed = [rf"{tex(p)} \times {tex(each)}" for p, each in zip(priors, likelihoods, strict=True)]
    working = (
        "A likelihood is the product of the chances of what was seen."
        + _for_each(names, products, likelihoods),
        f"The ML hypothesis has the largest likelihood: {likeliest}.",
        "Multiply each by its prior." + _for_each(names, weighed, joints),
        f"The MAP hypothesis has the largest of those products: {best}.",
        "Normalise: "
        + equation(
            r"P(h \mid D)", over(tex(joints[at]), " + ".join(map(tex, joints))), tex(posterior)
        ),
    )
    question = (
        f"{opening} The results are {words.listed(observed)}. They are independent, given the "
        f"{noun.lower()}."
    )
    scene = solved.scene("MAP against ML")
    return Problem(scene, question, (table,), {"observations": observed}, parts, working)


def _for_each(names: list[str], sums: list[str], values: list[float]) -> str:
    lines = zip(names, sums, values, strict=True)
    return "".join(f"\n- {name}: {equation(each, tex(value))}" for name, each, value in lines)


# What is tried, what counts as heads, and the verb for trying it.
_TRIALS = (
    ("A bent coin", "lands heads", "tosses"),
    ("A drawing pin", "lands point up", "throws"),
    ("A slice of toast", "lands butter side down", "drops"),
    ("An old engine", "starts at once", "tries"),
    ("A new bus", "is punctual", "journeys"),
)


def coin(dice: Dice) -> Problem:
    thing, event, trials = dice.choice(_TRIALS)
    a, b, total = dice.whole(2, 6), dice.whole(2, 6), dice.whole(7, 20)
    heads = dice.whole(2, total - 1)
    tails = total - heads
    tosses = tuple(dice.shuffled([0] * heads + [1] * tails))
    solved = Solved(_TOPIC, BayesSpec(mode="coin", alpha=a, beta=b, tosses=tosses, step=END))
    likeliest, mode, mean = solved["ML"], solved["MAP"], solved["Heads next"]
    require(between(0.1, likeliest, 0.9), not math.isclose(likeliest, 0.5))
    ignored = likeliest, "The prior was ignored: that is the ML estimate."
    parts = (
        probability("ML estimate of θ", likeliest, (mode, "That is MAP. ML ignores the prior.")),
        probability(
            "MAP estimate of θ",
            mode,
            ignored,
            (mean, "That is the posterior's mean, not its peak."),
        ),
        probability(
            f"Probability that it {event} next time",
            mean,
            ignored,
            (mode, "That uses only the MAP θ. A prediction averages over the whole posterior."),
        ),
    )
    question = (
        rf"{thing} {event} with an unknown probability $\theta$, whose prior is Beta({a}, {b}). "
        f"In {total} independent {trials} it {event} {heads} times."
    )
    first, second = a + heads, b + tails
    working = (
        "The likelihood peaks at the share that was seen: "
        + equation(r"\theta_{ML}", over(heads, total), tex(likeliest)),
        f"The counts add to the prior's, so the posterior is Beta({a} + {heads}, {b} + {tails}) = "
        f"Beta({first}, {second}).",
        "Its peak is the MAP estimate: "
        + equation(r"\theta_{MAP}", over(f"{first} - 1", f"{first} + {second} - 2"), tex(mode)),
        "Its mean is the chance next time: "
        + equation(over(first, f"{first} + {second}"), tex(mean)),
    )
    givens = {"alpha": a, "beta": b, "trials": total, "successes": heads}
    return Problem(solved.scene("A Beta prior"), question, (), givens, parts, working)


KINDS = (
    Kind("one-test", _TOPIC, "The posterior after one test", one_test),
    Kind("two-tests", _TOPIC, "The posterior after two tests", two_tests),
    Kind("map-and-ml", _TOPIC, "MAP against ML", map_and_ml),
    Kind("coin", _TOPIC, "A chance with a Beta prior", coin),
)
