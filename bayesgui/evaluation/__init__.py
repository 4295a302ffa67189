"""One evaluation for every model: on folds or a second table, beside the baseline."""
