"""Description lengths in real prefix codes, for polynomials and for decision trees."""
