"""What linear and logistic regression share: factoring a design, and inference on coefficients."""
