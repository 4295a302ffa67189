"""Least squares: why Gaussian noise means squared error."""
