"""Tables, fits and oracles that the EM tests share."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, numbers
from bayesgui.documents.document import Document
from bayesgui.maths.em.rows import responsibilities
from bayesgui.protocol.topic import END
from bayesgui.topics.em import TOPIC, fit
from bayesgui.topics.em.spec import EmSpec

FAITHFUL, IRIS = sample_table("sample:faithful"), sample_table("sample:iris")


def as_table(points, **options):
    columns = np.array(points, float).reshape(len(points), -1).T
    return Table("points", tuple(numbers(f"x{i}", x) for i, x in enumerate(columns)), **options)


def counted(points, counts):
    table = as_table(points)
    return Table(table.name, (*table.columns, numbers("n", counts, "weight")))


def points_of(table):
    return np.array([column.values for column in table.columns if column.kind == "number"]).T


def groups(seed, rows=300, columns=3, k=3, apart=2.5):
    """Tilted groups of unequal size and shape."""
    rng = np.random.default_rng(seed)
    which = rng.choice(k, rows, p=rng.dirichlet(np.full(k, 8)))
    roots = np.eye(columns) + rng.normal(size=(k, columns, columns)) / (2 * columns**0.5)
    noise = np.einsum("nij,nj->ni", roots[which], rng.normal(size=(rows, columns)))
    return apart * rng.normal(size=(k, columns))[which] + noise


def best(table, **fields):
    return TOPIC.solve(fit.best_fit(EmSpec(**fields), table), table)


def at(spec, table, step=END):
    return TOPIC.solve(TOPIC.go_to(spec, step), table)


def preset(title, step=END):
    spec = next(p.spec for p in TOPIC.presets if p.title == title)
    return at(spec, Document().table(spec.table), step)


def responsibilities_of(result):
    return responsibilities(result.data, result.run.mixture)


def said(result):
    return " ".join(f"{notice.text} {notice.advice}" for notice in result.notices)


def log_joints(points, weights, means, covariances):
    """By scipy, from each row's observed cells: (k, rows)."""
    logs, seen = np.zeros((len(weights), len(points))), ~np.isnan(points)
    for cells in np.unique(seen, axis=0):
        rows = (seen == cells).all(axis=1)
        for log, weight, mean, cov in zip(logs, weights, means, covariances, strict=True):
            normal = multivariate_normal(mean[cells], cov[np.ix_(cells, cells)])
            log[rows] = np.log(weight) + normal.logpdf(points[rows][:, cells])
    return logs


def log_densities(points, mixture):
    joints = log_joints(points, mixture.weights, mixture.means, mixture.covariances())
    return logsumexp(joints, axis=0)
