"""The MAP, Bayes optimal and Gibbs rules, and how often each is wrong."""
