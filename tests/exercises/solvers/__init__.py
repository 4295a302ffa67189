"""A second solver for each kind of exercise, which knows only what the sheet prints.

Each takes the Markdown of one question and returns a `Part` for each thing asked, in order.
They import nothing from bayesgui, and enumerate where the application has a formula.
"""

from . import bayes, coding, concepts, em, lines, naive_bayes

SOLVERS = {
    "one-test": bayes.one_test,
    "two-tests": bayes.two_tests,
    "map-and-ml": bayes.map_and_ml,
    "coin": bayes.coin,
    "boundaries": concepts.boundaries,
    "vote": concepts.vote,
    "rectangles": concepts.rectangles,
    "ml-line": lines.ml_line,
    "likelihood": lines.likelihood,
    "map-slope": lines.map_slope,
    "bits": coding.bits,
    "logistic": coding.logistic,
    "two-trees": coding.two_trees,
    "tree-bits": coding.tree_bits,
    "three-rules": bayes.three_rules,
    "unsure-votes": bayes.unsure_votes,
    "query": naive_bayes.query,
    "smoothing": naive_bayes.smoothing,
    "words": naive_bayes.words,
    "gaussian": naive_bayes.gaussian,
    "e-step": em.e_step,
    "m-step": em.m_step,
    "two-coins": em.two_coins,
}
