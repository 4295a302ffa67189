"""Bayes' rule over a few hypotheses, and over a coin's bias."""
