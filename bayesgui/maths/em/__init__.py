"""EM for mixtures of Gaussians, and of coins."""
