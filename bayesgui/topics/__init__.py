"""Per topic: a frozen spec, its edits, and a pure function to a frozen result. No Qt."""
