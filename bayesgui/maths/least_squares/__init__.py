"""Fitting polynomials under Gaussian or Laplace noise, with or without a prior."""
