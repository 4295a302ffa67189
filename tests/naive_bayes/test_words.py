"""Stop words, the least count and the ranking by information, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.stats import norm
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

import bayesgui
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories
from bayesgui.maths.naive_bayes.bags import bag
from bayesgui.maths.naive_bayes.vocabulary import STOP_WORDS
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import TOPIC
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from tests.naive_bayes.tables import by, labelled

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")

RNG = np.random.default_rng(0)
POOL = np.array(["the", "w0", "of", "w1", "And", *(f"w{i}" for i in range(2, 60))])
Y = np.array(["p", "q"])[np.arange(40) % 2]
TEXTS = [" ".join(POOL[(RNG.zipf(1.4, 9) + (y == "q")) % len(POOL)]) for y in Y]
TABLE = Table("texts", (categories("text", TEXTS, kind="text"), categories("y", Y, "label")))


def information(one, other):
    return mutual_info_score(one, other) / np.log(2)


@pytest.mark.parametrize("leave_one_out", [False, True])
@pytest.mark.parametrize(
    ("text", "peer"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)]
)
def test_each_fold_filters_its_own_words(text, peer, leave_one_out):
    filters = {"text": text, "stop_words": True, "least_count": 3}
    trial = TOPIC.solve(
        NaiveSpec(mode="evaluate", testing=by(leave_one_out, 4), **filters), TABLE
    ).scores.trial
    pipeline = make_pipeline(CountVectorizer(stop_words=list(STOP_WORDS), min_df=3), peer())
    folds = PredefinedSplit(trial.folds.of_rows)
    held = cross_val_predict(pipeline, TEXTS, Y, cv=folds, method="predict_proba")
    np.testing.assert_allclose(trial.predictions.probabilities.T, held)

    expected, frame = pipeline.fit(TEXTS, Y).predict_proba(TEXTS), pd.DataFrame({"text": TEXTS})
    model = bayesgui.NaiveBayes(text=text, stop_words="english", least_count=3).fit(frame, Y)
    np.testing.assert_allclose(model.predict_proba(frame), expected)
    explained = TOPIC.solve(NaiveSpec(mode="explain", step=END, **filters), TABLE)
    np.testing.assert_allclose(explained.product.posteriors[:, -1], expected[0])


def test_filters_that_leave_no_word_get_a_sentence():
    with pytest.raises(ValueError, match="no word left"):
        bayesgui.NaiveBayes(least_count=99).fit(pd.DataFrame({"text": TEXTS}), Y)


def test_words_are_ranked_by_the_information_of_their_presence(command, tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "y": Y})
    frame.to_csv(tmp_path / "a.csv", index=False)
    out = command("naive-bayes", tmp_path / "a.csv", "--rank", "--stop-words", "--json")[1]
    found = pd.DataFrame(json.loads(out)["information"])
    assert found.equals(bayesgui.NaiveBayes(stop_words=["the", "of", "AND"]).rank(frame, "y"))
    assert (np.diff(found.bits) < 1e-12).all() and not STOP_WORDS & set(found.word)
    for word, bits, favours in zip(found.word, found.bits, found.favours, strict=True):
        present = np.array([word in text.split() for text in TEXTS])
        assert bits == pytest.approx(information(Y, present), abs=1e-12)
        assert present[favours == Y].mean() >= present[favours != Y].mean()


def test_play_tennis_has_mitchells_gains(app):
    app.go("naive-bayes", "PlayTennis").choose("Mode", "Rank the inputs")
    tennis, shown = sample_table("sample:tennis"), app.page.table.texts(9)[1:]
    assert [row[0] for row in shown] == ["Outlook", "Humidity", "Wind", "Temperature"]
    for name, bits, _ in shown:
        assert bits == f"{information(tennis.label.values, tennis.column(name).values):.4f}"


def test_a_number_has_the_information_of_its_gaussians_and_a_gap_none():
    y = np.arange(300) % 3 == 0
    x = np.random.default_rng(1).normal(size=300) * np.where(y, 0.05, 2) + y
    table = labelled(y.astype(int), x=x, half=np.where(np.arange(300) < 150, x, np.nan))
    ranking = TOPIC.solve(NaiveSpec(mode="ranking"), table).ranking
    normals, priors = [norm(x[at].mean(), x[at].std()) for at in (~y, y)], (2 / 3, 1 / 3)

    def surprise(at):
        density = sum(prior * each.pdf(at) for prior, each in zip(priors, normals, strict=True))
        return -density * np.log(density)

    nats = quad(surprise, -14, 14, points=(0.7, 1, 1.3))[0] - np.dot(
        priors, [n.entropy() for n in normals]
    )
    assert ranking.bits[0] == pytest.approx(nats / np.log(2), rel=2e-3)
    assert ranking.bits[1] == pytest.approx(ranking.bits[0] / 2, rel=0.1)


@pytest.mark.parametrize("word", ["अच्छा", "nai\u0308ve", "\U00011107\U00011128\U0001111f"])
def test_a_word_of_any_script_keeps_its_marks(word):
    assert bag([f"{word}, ok\ufe0f"]).spellings == [word, "ok"]
