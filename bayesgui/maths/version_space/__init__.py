"""Concept learning: hypothesis spaces, their version spaces and their posteriors."""
