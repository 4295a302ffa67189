"""The classifier against scikit-learn and against the obvious way, and its invariants."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import multivariate_normal
from sklearn import naive_bayes
from sklearn.feature_extraction.text import CountVectorizer

from bayesgui.data import edits
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, coded, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.maths import blocks
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import TOPIC, presets
from bayesgui.topics.naive_bayes.fitting import fit_of
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from tests.naive_bayes.tables import by, labelled, mixed, obvious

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
        return fit_of(
            NaiveSpec(**choices), Table("t", (*columns, label))
        ).predictions.probabilities.T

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
    found = fit_of(spec, table).predictions.probabilities
    for row in range(0, table.rows, 2):
        close(found[:, row], obvious(table, range(table.rows), row, spec))
        explained = TOPIC.solve(replace(spec, mode="explain", row=row, step=END), table)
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
    result = TOPIC.solve(replace(spec, mode="evaluate", testing=by(leave_one_out, 4)), table)
    rows = np.flatnonzero(table.enabled)
    folds = rows if leave_one_out else result.scores.trial.folds.of_rows
    for place, row in enumerate(rows):
        found = result.scores.judged.answers.probabilities[:, place]
        close(found, obvious(table, rows[folds != folds[place]], row, spec))


def test_leaving_out_an_outlier_keeps_the_rest_exact():
    x = np.random.default_rng(0).normal(size=30)
    x[3] = 1e9
    table = labelled(np.arange(30) % 2, x=x)
    held = TOPIC.solve(NaiveSpec(mode="evaluate", testing=by(True)), table).scores.judged.answers
    close(held.probabilities[:, 3], obvious(table, np.delete(np.arange(30), 3), 3, USUAL))


@pytest.mark.usefixtures("_blocked")
@each_setting
def test_the_quick_choices_are_those_of_the_probabilities(spec):
    tied = Table("tied", (categories("a", [*"xxyyz"]), coded("y", [0, 1, 0, 1, 0], "pq", "label")))
    for table in (mixed(1), mixed(3, 9, 5), edits.with_enabled(tied, np.array([4]), False)):
        fit = fit_of(spec, table)
        assert fit.chosen.tolist() == fit.predictions.chosen.tolist()


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1, 1e7)])
def test_units_and_offsets_change_nothing(scale, offset):
    table = moved = mixed(5, 90)
    for key in "ab":
        column = table.column(key)
        moved = edits.with_column(moved, column.holding("number", column.values * scale + offset))
    for leave_one_out in (False, True):
        spec = NaiveSpec(mode="evaluate", testing=by(leave_one_out))
        one, other = TOPIC.solve(spec, table), TOPIC.solve(spec, moved)
        close(*(fit_of(spec, each).predictions.probabilities for each in (table, moved)), 1e-5)
        close(
            one.scores.judged.answers.probabilities, other.scores.judged.answers.probabilities, 1e-5
        )


def test_close_classes_are_told_apart_beside_a_distant_one():
    y = np.arange(300) % 3
    table = labelled(
        y, x=np.random.default_rng(0).normal(size=300) + np.array([0, 1e7, 1e7 + 1])[y]
    )
    close(
        fit_of(USUAL, table).predictions.probabilities[:, 1],
        obvious(table, range(300), 1, USUAL),
        1e-7,
    )


def test_wide_tables_and_long_texts_do_not_underflow():
    rng, y = np.random.default_rng(0), np.arange(12) % 2
    wide = labelled(y, **{f"x{i}": rng.normal(size=12) for i in range(2000)})
    texts = [" ".join(f"w{i}" for i in rng.integers(5000, size=10_000)) for _ in y]
    long = Table("long", (categories("t", texts, kind="text"), wide.label))
    for table in (wide, long):
        result = TOPIC.solve(NaiveSpec(mode="explain", step=END), table)
        close(result.fit.predictions.probabilities.sum(axis=0), 1)
        close(result.product.posteriors[:, -1], result.fit.predictions.probabilities[:, 0])
        assert np.isfinite(
            TOPIC.solve(
                NaiveSpec(mode="evaluate", testing=by(False, 2)), table
            ).scores.score.log_loss
        )


def test_undefined_and_tied_answers_say_so():
    table = labelled("ab", p=["r", "s"], q=["u", "v"])
    spec = NaiveSpec(mode="explain", smoothing="none", step=END)
    assert (
        "undefined"
        in TOPIC.solve(replace(spec, query=(("p", "r"), ("q", "v"))), table).working.text
    )
    assert "a tie between" in TOPIC.solve(replace(spec, query=()), table).working.text


def test_degenerate_labels_and_columns_are_named():
    with pytest.raises(InputError, match="Every row's “y” is “a”"):
        fit_of(USUAL, labelled("aaa", x=[1, 2, 3]))
    table = labelled("aabb", x=[1, 1, 2, 3], flat=[7] * 4, part=[1, 2, np.nan, np.nan])
    spec = NaiveSpec(data=Selection(kinds=(("part", "number"),)))
    fit = fit_of(spec, edits.with_levels(table, "y", ["c"]))
    said = " ".join(notice.text for notice in fit.notices)
    for part in ("variance floor", "“b” has no values", "“flat” (constant)", "labelled “c”"):
        assert part in said
    assert (list(fit.model.classes), fit.correct) == (["a", "b"], 4)
    with pytest.raises(InputError, match="too extreme"):
        fit_of(USUAL, labelled([0, 1] * 500, x=np.append(np.arange(999.0), -1e300)))
    with pytest.raises(InputError, match="too many to be classes"):
        fit_of(NaiveSpec(data=Selection(label="x")), labelled([0, 1] * 1000, x=np.arange(2000.0)))


@pytest.mark.parametrize("hold", [False, True])
def test_the_regions_are_the_classifier(hold):
    table = sample_table("sample:penguins")
    result = TOPIC.solve(replace(presets.OPENING, hold=hold), table)
    axes = tuple(result.dataset.inputs[place].key for place in result.places)
    expected = fit_of(
        NaiveSpec(data=replace(result.spec.data, inputs=None if hold else axes)), table
    ).predictions.probabilities[:, 19]
    close(result.regions.posterior(*result.case_at), expected)
    close(result.product.posteriors[:, -1], expected)
    ends = result.regions.boundaries(np.linspace(30, 60, 150), np.linspace(13, 22, 150))
    gaps = [np.diff(np.sort(result.regions.posterior(*end)))[-1] for end in ends[:, 0]]
    assert len(gaps) > 100 and np.quantile(gaps, 0.98) < 1e-3


def test_full_covariances_are_maximum_likelihood_gaussians():
    result = TOPIC.solve(presets.CORRELATED, sample_table(presets.CORRELATED.table))
    scatter, points = result.scatter, np.column_stack([result.scatter.x, result.scatter.y])
    for k, logs in enumerate(result.regions.full.logs(scatter.x, scatter.y)):
        own = points[scatter.labels == k]
        close(logs, multivariate_normal(own.mean(0), np.cov(own.T, bias=True)).logpdf(points))
    assert result.scores[1][1] > result.scores[0][1]


def test_another_table_is_matched_by_names():
    table = mixed(6)
    result = TOPIC.solve(NaiveSpec(), table)
    backwards = np.arange(table.rows)[::-1]
    rebuilt = [
        categories(c.name.upper(), [c.cell(i) or None for i in backwards]) for c in table.columns
    ]
    applied = result.model.apply(Table("other", tuple(rebuilt[::-1])))
    close(applied.probabilities[:, ::-1], result.fit.predictions.probabilities)
    assert f"right about {result.fit.correct} of its 40" in applied.notices[-1].text

    applied = result.model.apply(
        Table("other", (categories("c", ["new"]), categories("a", ["oops"])))
    )
    close(applied.probabilities[:, 0], result.model.priors)
    assert "lacks “b” and “t”" in applied.notices[0].text and "“oops”" in applied.notices[1].text
    with pytest.raises(InputError, match="lacks “a”"):
        result.model.apply(Table("other", (numbers("z", [1]),)))


@pytest.mark.parametrize("mode", [{}, {"testing": by(True)}])
def test_a_weight_of_three_is_three_rows(mode):
    table, counts = mixed(7), np.arange(40) % 4
    weighted = edits.beside(table, "weighted", [numbers("n", counts, "weight")])
    weighted = edits.with_role(weighted, "n", "weight")
    rows, spec = np.arange(40).repeat(counts), NaiveSpec(mode="evaluate", **mode)
    result = TOPIC.solve(spec, weighted)
    expected = np.transpose([obvious(table, rows, row, spec) for row in range(40)])
    close(fit_of(spec, weighted).predictions.probabilities, expected)
    assert result.scores.training.confusion.correct == counts @ (
        expected.argmax(axis=0) == table.label.values
    )
    folds = np.arange(len(rows)) if mode else result.scores.trial.folds.of_rows
    for place in range(0, len(rows), 3):
        found = result.scores.judged.answers.probabilities[:, place]
        close(found, obvious(table, rows[folds != folds[place]], rows[place], spec))
    assert result.exported("held-out predictions").rows == len(rows)
    assert (np.diff(result.scores.rows_in(0, 0)) > 0).all()


def test_rows_that_are_left_out_copy_no_column():
    table = edits.with_enabled(mixed(8), np.array([4]), False)
    encoded = fit_of(USUAL, table).encoded
    assert all(f.values is c.values for f, c in zip(encoded.features, table.columns, strict=False))


def test_a_change_of_view_or_of_prior_does_not_refit():
    table = mixed(8)
    first = TOPIC.solve(USUAL, table).model
    assert TOPIC.solve(NaiveSpec(mode="explain", row=3), table).model is first
    assert TOPIC.solve(NaiveSpec(priors="uniform"), table).model.factors is first.factors


def with_ids(ids):
    return edits.with_role(
        edits.beside(mixed(9, len(ids)), "visits", [numbers("id", ids)]), "id", "ignored"
    )


@pytest.mark.parametrize("leave_one_out", [False, True])
def test_rows_that_share_an_id_are_held_out_together(leave_one_out):
    ids = np.append(np.random.default_rng(0).integers(12, size=38), [np.nan, np.nan])
    table = edits.with_enabled(with_ids(ids), np.array([4]), False)
    spec = NaiveSpec(mode="evaluate", testing=by(leave_one_out, 4))
    result, rows = TOPIC.solve(spec, table), np.flatnonzero(table.enabled)
    folds, known = result.scores.trial.folds.of_rows, set(ids[rows[:-2]])
    assert all(len(set(folds[ids[rows] == each])) == 1 for each in known)
    assert (
        len(set(folds))
        == result.scores.trial.folds.count
        == (len(known) + 2 if leave_one_out else 4)
    )
    plain = Table("plain", table.columns[:-1])
    for place, row in enumerate(rows):
        found = result.scores.judged.answers.probabilities[:, place]
        close(found, obvious(plain, rows[folds != folds[place]], row, spec))
    assert any("share “id” are held out together" in notice.text for notice in result.notices)


def test_one_id_cannot_be_held_out_and_too_many_are_refused():
    spec = NaiveSpec(mode="evaluate", testing=by(True))
    result = TOPIC.solve(spec, with_ids(np.ones(20)))
    assert result.scores.trial.folds.count == 20 and any(
        "same “id”" in notice.text for notice in result.notices
    )
    with pytest.raises(InputError, match="takes 1,001 models here, and the limit is 1,000"):
        TOPIC.solve(spec, with_ids(np.arange(2002) // 2))


def test_a_text_without_words_gives_no_factor():
    table = labelled("aabb", x=[1, 2, 3, 5])
    blank = categories("t", ["a", "b", "c", "!"], kind="text")
    for text in ("multinomial", "bernoulli"):
        spec = NaiveSpec(mode="explain", text=text, step=END)
        result = TOPIC.solve(spec, Table("t", (blank, *table.columns)))
        close(result.fit.predictions.probabilities, fit_of(spec, table).predictions.probabilities)
        assert any("no word of two letters" in notice.text for notice in result.notices)
    with pytest.raises(InputError, match="no word of two letters"):
        fit_of(USUAL, Table("t", (blank, table.label)))
