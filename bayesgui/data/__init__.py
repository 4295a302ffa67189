"""The immutable typed table, its readers and its samples. No Qt, no inference."""
