"""The classifier against scikit-learn and against the obvious way, and its invariants."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import multivariate_normal
from sklearn import metrics, naive_bayes
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import CountVectorizer

from bayesgui.data import edits
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, coded, numbers
from bayesgui.errors import InputError
from bayesgui.maths import blocks
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import TOPIC, presets, solve
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import train
from tests.naive_bayes.tables import labelled, mixed, obvious

USUAL = NaiveSpec()
SETTINGS = [
    NaiveSpec(smoothing=smoothing, text=text, m=2.5)
    for smoothing in ("none", "laplace", "weka", "m")
    for text in ("multinomial", "bernoulli")
]
each_setting = pytest.mark.parametrize("spec", SETTINGS, ids=lambda s: f"{s.smoothing}-{s.text}")


def close(ours, theirs, within=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=within)


@pytest.fixture(params=[None, 1 << 9], ids=["one block", "many blocks"])
def _blocked(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(blocks, "BLOCK_VALUES", request.param)
        monkeypatch.setattr(blocks, "_FEWEST_ROWS", 16)


@pytest.mark.usefixtures("_blocked")
@pytest.mark.parametrize("classes", [2, 5])
def test_it_matches_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    y = np.append(np.arange(classes), rng.integers(classes, size=600))
    label = coded("y", y, "abcde"[:classes], "label")

    def ours(columns, **choices):
        return train(NaiveSpec(**choices), Table("t", (*columns, label))).probabilities.T

    x = rng.normal(size=(len(y), 6)) * (1 + y[:, None]) + y[:, None]
    columns, priors = [numbers(f"x{i}", v) for i, v in enumerate(x.T)], rng.dirichlet([1] * classes)
    close(ours(columns), naive_bayes.GaussianNB(var_smoothing=0).fit(x, y).predict_proba(x))
    close(
        ours(columns, priors="typed", weights=tuple(zip("abcde", 3 * priors, strict=False))),
        naive_bayes.GaussianNB(priors=priors, var_smoothing=0).fit(x, y).predict_proba(x),
    )
    x = np.minimum(rng.integers(4, size=(len(y), 6)), y[:, None] + 2)
    columns = [coded(f"x{i}", v, "pqrs") for i, v in enumerate(x.T)]
    close(ours(columns), naive_bayes.CategoricalNB().fit(x, y).predict_proba(x))
    pool = ["Free", "FREE!", "it's", "a", "Größe", "x_1", "42", "ok\0ok", "line\nbreak", "£5", "né"]
    texts = [" ".join(rng.choice(pool[k:], rng.integers(1, 9))) for k in y]
    x, columns = CountVectorizer().fit_transform(texts), [categories("t", texts, kind="text")]
    close(ours(columns), naive_bayes.MultinomialNB().fit(x, y).predict_proba(x))
    close(ours(columns, text="bernoulli"), naive_bayes.BernoulliNB().fit(x, y).predict_proba(x))


@pytest.mark.usefixtures("_blocked")
@each_setting
def test_mixed_columns_with_gaps_and_their_explanations(spec):
    table = mixed(1)
    found = train(spec, table).probabilities
    for row in range(0, table.rows, 2):
        close(found[:, row], obvious(table, range(table.rows), row, spec))
        explained = solve(replace(spec, mode="explain", row=row, step=END), table)
        close(explained.product.posteriors[:, -1], found[:, row])
        for term in explained.product.terms:
            if ratio := term.ratio(0):
                close((ratio[0] / ratio[1]) ** term.power, np.exp(term.logs[0]))


@pytest.mark.usefixtures("_blocked")
@each_setting
@pytest.mark.parametrize("leave_one_out", [False, True])
@pytest.mark.parametrize(("seed", "rows", "classes"), [(2, 40, 3), (3, 9, 5)])
def test_cross_validation_equals_refitting(spec, leave_one_out, seed, rows, classes):
    table = edits.with_enabled(mixed(seed, rows + 1, classes), np.array([4]), False)
    result = solve(replace(spec, mode="evaluate", folds=4, leave_one_out=leave_one_out), table)
    folds = np.arange(table.rows) if leave_one_out else result.tested.folds
    for row in np.flatnonzero(table.enabled):
        others = np.flatnonzero((folds != folds[row]) & table.enabled)
        close(result.tested.held_out.probabilities[:, row], obvious(table, others, row, spec))


def test_leaving_out_an_outlier_keeps_the_rest_exact():
    x = np.random.default_rng(0).normal(size=30)
    x[3] = 1e9
    table = labelled(np.arange(30) % 2, x=x)
    held = solve(NaiveSpec(mode="evaluate", leave_one_out=True), table).tested.held_out
    close(held.probabilities[:, 3], obvious(table, np.delete(np.arange(30), 3), 3, USUAL))


def test_folds_are_stratified_and_seeded_and_scores_match_scikit_learn():
    table, spec = mixed(4, 203), NaiveSpec(mode="evaluate", columns=("a", "c"), positive="k1")
    result, y = solve(spec, table), table.label.values
    tested, shares = result.tested, result.tested.held_out.probabilities
    assert np.ptp(np.bincount(tested.folds)) <= 1
    assert all(np.ptp(np.bincount(tested.folds[y == k])) <= 1 for k in range(3))
    assert (solve(replace(spec, seed=1), table).tested.folds != tested.folds).any()
    assert (solve(spec, table).tested.folds == tested.folds).all()
    assert (tested.confusion == metrics.confusion_matrix(y, shares.argmax(axis=0))).all()
    close(tested.score.log_loss, metrics.log_loss(y, shares.T))
    k = result.positive
    close(result.roc.area, metrics.roc_auc_score(y == k, shares[k]))
    close(np.trapezoid(result.roc.true, result.roc.false), result.roc.area)

    bins = result.calibration
    close([bins.observed, bins.predicted], calibration_curve(y == k, shares[k], n_bins=10))
    assert result.baseline.correct == np.bincount(y).max()


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1, 1e7)])
def test_units_and_offsets_change_nothing(scale, offset):
    table = moved = mixed(5, 90)
    for key in "ab":
        column = table.column(key)
        moved = edits.with_column(moved, column.holding("number", column.values * scale + offset))
    for leave_one_out in (False, True):
        spec = NaiveSpec(mode="evaluate", leave_one_out=leave_one_out)
        one, other = solve(spec, table), solve(spec, moved)
        close(one.trained.probabilities, other.trained.probabilities, 1e-5)
        close(one.tested.held_out.probabilities, other.tested.held_out.probabilities, 1e-5)


def test_close_classes_are_told_apart_beside_a_distant_one():
    y = np.arange(300) % 3
    table = labelled(
        y, x=np.random.default_rng(0).normal(size=300) + np.array([0, 1e7, 1e7 + 1])[y]
    )
    close(train(USUAL, table).probabilities[:, 1], obvious(table, range(300), 1, USUAL), 1e-7)


def test_wide_tables_and_long_texts_do_not_underflow():
    rng, y = np.random.default_rng(0), np.arange(12) % 2
    wide = labelled(y, **{f"x{i}": rng.normal(size=12) for i in range(2000)})
    texts = [" ".join(f"w{i}" for i in rng.integers(5000, size=10_000)) for _ in y]
    long = Table("long", (categories("t", texts, kind="text"), wide.label))
    for table in (wide, long):
        result = solve(NaiveSpec(mode="explain", step=END), table)
        close(result.trained.probabilities.sum(axis=0), 1)
        close(result.product.posteriors[:, -1], result.trained.probabilities[:, 0])
        assert np.isfinite(solve(NaiveSpec(mode="evaluate", folds=2), table).tested.score.log_loss)


def test_undefined_and_tied_answers_say_so():
    table = labelled("ab", p=["r", "s"], q=["u", "v"])
    spec = NaiveSpec(mode="explain", smoothing="none", step=END)
    assert "undefined" in solve(replace(spec, query=(("p", "r"), ("q", "v"))), table).working.text
    assert "a tie between" in solve(replace(spec, query=()), table).working.text


def test_degenerate_labels_and_columns_are_named():
    with pytest.raises(InputError, match="Every row's “y” is “a”"):
        train(USUAL, labelled("aaa", x=[1, 2, 3]))
    table = labelled("aabb", x=[1, 1, 2, 3], flat=[7] * 4, part=[1, 2, np.nan, np.nan])
    trained = train(USUAL, edits.with_levels(table, "y", ["c"]))
    said = " ".join(notice.text for notice in trained.notices)
    for part in ("variance floor", "“b” has no values", "“flat” (constant)", "labelled “c”"):
        assert part in said
    assert (trained.data.classes, trained.correct) == (["a", "b"], 4)
    with pytest.raises(InputError, match="too extreme"):
        train(USUAL, labelled([0, 1] * 500, x=np.append(np.arange(999.0), -1e300)))
    with pytest.raises(InputError, match="too many to be classes"):
        train(NaiveSpec(label="x"), labelled([0, 1] * 1000, x=np.arange(2000.0)))


@pytest.mark.parametrize("hold", [False, True])
def test_the_regions_are_the_classifier(hold):
    table = sample_table("sample:penguins")
    result = solve(replace(presets.OPENING, hold=hold), table)
    axes = tuple(result.trained.data.columns[place].key for place in result.places)
    expected = train(NaiveSpec(columns=None if hold else axes), table).probabilities[:, 19]
    close(result.regions.posterior(*result.marked), expected)
    close(result.product.posteriors[:, -1], expected)
    ends = result.regions.borders(np.linspace(30, 60, 150), np.linspace(13, 22, 150))
    gaps = [np.diff(np.sort(result.regions.posterior(*end)))[-1] for end in ends[:, 0]]
    assert len(gaps) > 100 and np.quantile(gaps, 0.98) < 1e-3


def test_full_covariances_are_maximum_likelihood_gaussians():
    result = solve(presets.CORRELATED, sample_table(presets.CORRELATED.table))
    scatter, points = result.scatter, np.column_stack([result.scatter.x, result.scatter.y])
    for k, logs in enumerate(result.regions.full.logs(scatter.x, scatter.y)):
        own = points[scatter.labels == k]
        close(logs, multivariate_normal(own.mean(0), np.cov(own.T, bias=True)).logpdf(points))
    assert result.scores[1][1] > result.scores[0][1]


def test_another_table_is_matched_by_names():
    table = mixed(6)
    result = solve(NaiveSpec(), table)
    backwards = np.arange(table.rows)[::-1]
    rebuilt = [
        categories(c.name.upper(), [c.cell(i) or None for i in backwards]) for c in table.columns
    ]
    applied = TOPIC.apply(result, Table("other", tuple(rebuilt[::-1])))
    close(
        applied.column("P(k1)").values[::-1],
        result.trained.probabilities[result.trained.data.classes.index("k1")],
    )
    assert f"right about {result.trained.correct} of its 40" in applied.notes[-1]

    strange = Table("other", (categories("c", ["new"]), categories("a", ["oops"])))
    applied = TOPIC.apply(result, strange)
    close([column.values[0] for column in applied.columns[-3:]], result.trained.priors)
    assert "lacks “b” and “t”" in applied.notes[0] and "“oops”" in applied.notes[1]
    with pytest.raises(InputError, match="none of the model's columns"):
        TOPIC.apply(result, Table("other", (numbers("z", [1]),)))
