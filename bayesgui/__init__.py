"""See Bayesian learning happen."""

__version__ = "0.2.0"
