"""The report, and the worked solution that is written from it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import entropy, norm
from sklearn.metrics import adjusted_rand_score

from bayesgui import words
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.mixture import even_mixture
from bayesgui.topics.em import TOPIC, presets, sweep
from bayesgui.topics.em.method import method
from bayesgui.topics.em.spec import EmSpec
from bayesgui.views import typesetting
from bayesgui.writers.blocks import Rows
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution
from bayesgui.writers.text import as_text, summary
from tests.em.cases import (
    IRIS,
    at,
    best,
    counted,
    groups,
    log_densities,
    log_joints,
    points_of,
    preset,
)


def solution(spec):
    return worked_solution("EM", TOPIC, spec, Document().table(spec.table))


def tables(blocks, caption):
    return [b.cells for b in blocks if isinstance(b, Rows) and b.caption.startswith(caption)]


def test_a_small_solution_has_every_responsibility_and_mean_of_every_step():
    blocks, x, means = solution(presets.MEANS_ONLY), np.array([1, 2, 3, 5, 6, 8]), np.array([2, 3])
    e_steps, m_steps = tables(blocks, "Responsibilities"), tables(blocks, "New weights")
    assert len(e_steps) == len(m_steps) + 1 == preset("Mitchell's two means").run.iteration + 1
    assert tables(blocks, "Starting weights")[0][2][1:] == ["2.000 ± 1.000", "3.000 ± 1.000"]
    for e_step, m_step in zip(e_steps, m_steps, strict=False):
        wanted = softmax(norm.logpdf(x[:, None], means), axis=1)
        means = x @ wanted / wanted.sum(axis=0)
        found = [[float(words.plain(cell)) for cell in row[1:3]] for row in e_step[1:]]
        assert_allclose(found, wanted, rtol=1e-3)
        assert_allclose([float(cell.split()[0]) for cell in m_step[2][1:]], means, rtol=1e-3)


def test_a_solution_has_the_columns_that_are_not_plotted_and_the_bic():
    spec = EmSpec(table="sample:iris", k=3, principal=True)
    blocks, end = solution(spec), at(spec, IRIS)
    names = [column.name for column in IRIS.columns[:4]]
    for which in ("Starting", "Fitted"):
        assert [row[0] for row in tables(blocks, f"{which} weights")[0][2:]] == names
    found = [float(words.plain(row[1])) for row in tables(blocks, "Fitted covariances")[0][1:]]
    assert_allclose(found, end.run.mixture.covariances()[0][np.triu_indices(4)], rtol=1e-3)
    assert end.report["Free parameters"].value == 44
    assert words.fixed(44 * np.log(150) - 2 * end.run.log_likelihood, 2) in as_markdown(blocks)


@pytest.mark.parametrize("example", TOPIC.presets, ids=lambda example: example.title)
def test_no_solution_speaks_of_the_screen(example, monkeypatch):
    monkeypatch.setattr("bayesgui.writers.solution.MOST_STEPS", 6)
    text = as_markdown(solution(example.spec))
    assert not re.search(r"click|drag|colour|move one|find best fit", text, re.IGNORECASE)


def test_the_coins_have_a_table_at_every_e_step_and_no_model():
    first, *rest = tables(solution(presets.COINS), "The sets")
    assert first[2] == ["2", "9", "0.805", "0.195", "7.2, 0.8", "1.8, 0.2"]
    assert len(rest) == preset("Two coins").run.iteration
    with pytest.raises(InputError, match="Fit Gaussians first"):
        preset("Two coins").fitted()


def test_a_counted_row_is_exported_and_listed_once():
    points, counts = groups(0, 15, 2), np.arange(15) % 3 * 20
    result = at(EmSpec(k=1, side="unlikely"), counted(points, counts))
    logs = np.where(counts, log_densities(points, result.run.mixture), np.nan)
    assert_allclose(result.exported().find("log density").values, logs)
    listed = result.report.table("least likely rows").make().find("row").values
    assert listed.tolist() == (logs.argsort()[:10] + 1).tolist()


def test_a_finished_run_reports_what_a_paper_needs():
    end = best(IRIS, k=3)
    mixture, report = end.run.mixture, end.report
    joints = log_joints(points_of(IRIS), mixture.weights, mixture.means, mixture.covariances())
    found = softmax(joints, axis=0)
    assert report["ICL"].value == pytest.approx(end.model.bic - 2 * np.log(found.max(0)).sum())
    assert report["Entropy"].value == pytest.approx(1 - entropy(found, base=3).mean())
    assert report["Class sizes"].text == words.listed(np.bincount(found.argmax(axis=0)))
    rand = adjusted_rand_score(IRIS.columns[4].values, found.argmax(axis=0))
    assert report["Adjusted Rand index"].value == pytest.approx(rand)
    assert "ICL" not in [fact.name for fact in at(end.spec, IRIS, 1).report.answers]


@pytest.mark.parametrize("noise", [False, True])
def test_every_family_has_formulas_of_its_own_that_can_be_drawn(noise, qapp):
    seen = set()
    for family in FAMILIES.values():
        workings = method(
            even_mixture(replace(family, noise=noise), np.eye(2), np.ones(2)),
            holed=False,
            leapt=True,
        )
        parts = tuple(part for working in workings for part in working.formula)
        assert not any(typesetting.outline(part).path.isEmpty() for part in parts)
        assert any(r"\pi_0" in part for part in parts) == noise
        seen.add(parts)
    assert len(seen) == 14


def test_a_search_is_told_in_tables_that_fit_a_terminal():
    spec = sweep.choose(EmSpec(), IRIS)
    text = as_text(summary(TOPIC.solve(spec, IRIS)))
    families = text.split("Best model of each family\n")[1].split("\n\n")[0].splitlines()
    assert len(families) == 15 and families[1].split()[:5] == ["2", "VEV", "26", "561.73", "0.00"]
    assert max(map(len, families)) < 80
