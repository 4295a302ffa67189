"""Naive Bayes over any mix of numbers, categories and text. Scores are (classes, rows)."""
