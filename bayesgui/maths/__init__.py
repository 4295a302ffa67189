"""Arrays in, frozen values out. No Qt, no tables, no sentences."""
