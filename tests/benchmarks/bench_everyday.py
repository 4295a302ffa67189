"""Each model on a mixed table of 200, 5,000 and 1M rows: in Python, and as a whole command.

In Python the peers are scikit-learn and statsmodels, which must encode the categories first. A
command's peers are a script that uses them, and one in R.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import bayesgui
from bayesgui import caches
from bayesgui.data.writing import write_csv
from tests.benchmarks.bench_commands import process
from tests.benchmarks.bench_window import table_of
from tests.benchmarks.harness import Row, once, peer_timed, timed

MEASURES = [f"m{i}" for i in range(6)]
_ENCODED = "pd.get_dummies(d.drop(columns=['label', *{}]), drop_first=True, dtype=float)"
_YES = "d.label == 'yes'"

# By name: our call, the command's flags, the peer's imports and call, and R's.
WORK = {
    "EM, 3 components": (
        lambda d: bayesgui.Mixture(3).fit(d[MEASURES]).predict_proba(d),
        f"em -k 3 --columns {','.join(MEASURES)}",
        "from sklearn.mixture import GaussianMixture as G",
        f"G(3, random_state=0).fit(d[{MEASURES}]).predict_proba(d[{MEASURES}])",
        "library(mclust); Mclust(d[1:6], 3, 'VVV')",
    ),
    "EM, 3 components, the peer also from ten starts to 1e-8": (
        lambda d: bayesgui.Mixture(3).fit(d[MEASURES]).predict_proba(d),
        f"em -k 3 --columns {','.join(MEASURES)}",
        "from sklearn.mixture import GaussianMixture as G",
        f"G(3, n_init=10, tol=1e-8, random_state=0).fit(x := d[{MEASURES}]).predict_proba(x)",
        None,
    ),
    "EM, the search to k = 9": (
        lambda d: bayesgui.Mixture("auto", max_components=9).fit(d[MEASURES]),
        f"em -k auto --max-k 9 --columns {','.join(MEASURES)}",
        "from sklearn.mixture import GaussianMixture as G",
        f"[G(k, covariance_type=c, random_state=0).fit(d[{MEASURES}]).bic(d[{MEASURES}])"
        " for k in range(1, 10) for c in ('full', 'tied', 'diag', 'spherical')]",
        "library(mclust); Mclust(d[1:6])",
    ),
    "naive Bayes, 10 folds": (
        lambda d: bayesgui.NaiveBayes().cross_validate(d, "label", folds=10),
        "naive-bayes --label label --folds 10",
        "from sklearn.naive_bayes import GaussianNB as N\n"
        "from sklearn.model_selection import cross_val_predict as V",
        f"V(N(), {_ENCODED.format([])}, {_YES}, cv=10, method='predict_proba')",
        None,
    ),
    "least squares": (
        lambda d: bayesgui.LeastSquares().fit(d[[*MEASURES, "site"]], "m0"),
        f"least-squares --y m0 --columns {','.join(MEASURES[1:])},site",
        "from statsmodels.api import OLS, add_constant as C",
        f"OLS(d.m0, C({_ENCODED.format(['m0'])})).fit().pvalues",
        "summary(lm(m0 ~ . - label, d))",
    ),
    "logistic": (
        lambda d: bayesgui.Logistic().fit(d, "label"),
        "cross-entropy --label label --positive yes",
        "from statsmodels.api import Logit, add_constant as C",
        f"Logit({_YES}, C({_ENCODED.format([])})).fit(disp=0).pvalues",
        "summary(glm(label ~ ., binomial, d))",
    ),
    "a tree, chosen by MDL or by 5 folds": (
        lambda d: bayesgui.MdlTree().fit(d, "label"),
        "mdl --label label",
        "from sklearn.tree import DecisionTreeClassifier as T\n"
        "from sklearn.model_selection import GridSearchCV as S",
        f"S(T(), {{'max_leaf_nodes': [2, 4, 8, 16, 32]}}).fit({_ENCODED.format([])}, {_YES})",
        "library(rpart); rpart(label ~ ., d)",
    ),
}
_TOO_SLOW = (
    "EM, the search to k = 9",
    "a tree, chosen by MDL or by 5 folds",
)  # for the peers, at 1M rows


def _script(*command):
    return partial(subprocess.run, command, check=True, capture_output=True)


def compared(path, rows, name):
    ours, flags, imports, call, in_r = WORK[name]
    large, scope = rows > 100_000, {"d": bayesgui.read(path)}
    title, contested = f"{rows:,} rows, {name}", not (large and name in _TOO_SLOW)
    exec(f"import pandas as pd\n{imports}", scope)
    peer = partial(eval, compile(call, name, "eval"), scope)

    def afresh():
        caches.clear()
        ours(scope["d"])

    def typical(work):
        return statistics.median(once(work) for _ in range(1 if large else 3))

    theirs = (once if large else partial(peer_timed, least=1))(peer) if contested else None
    yield Row(f"{title}: Python", (once if large else timed)(afresh), theirs, "its Python peer")
    command, *options = flags.split()
    seconds = typical(partial(process, path.parent, command, path, *options))
    source = f"import pandas as pd\n{imports}\nd = pd.read_csv({str(path)!r})\n{call}"
    script = typical(_script(sys.executable, "-c", source)) if contested else None
    yield Row(f"{title}: command", seconds, script, "a Python script")
    if contested and in_r and shutil.which("Rscript"):
        source = f"d <- read.csv('{path}', stringsAsFactors = TRUE); {in_r}"
        yield Row(f"{title}: command", seconds, typical(_script("Rscript", "-e", source)), "R")


def run(sizes=(200, 5000, 1_000_000)):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for rows in sizes:
            write_csv(table_of(rows, len(MEASURES)), path := Path(folder, "table.csv"))
            for name in WORK:
                yield from compared(path, rows, name)
