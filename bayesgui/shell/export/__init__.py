"""Figures, animations and worked solutions, for any topic, from the window or the command line."""
