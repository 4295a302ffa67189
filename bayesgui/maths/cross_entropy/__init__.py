"""Logistic models, fitted by cross entropy. Losses here are in nats."""
