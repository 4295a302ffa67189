"""See Bayesian learning happen."""

__version__ = "0.1.0"
