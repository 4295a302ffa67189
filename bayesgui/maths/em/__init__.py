"""EM for Gaussian mixtures."""
