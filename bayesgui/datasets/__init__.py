"""From a table and the user's selection to what a model is fitted on, by one rule for all."""
