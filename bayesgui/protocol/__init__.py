"""What every topic is made of, and the colours and formulas that their results share."""
