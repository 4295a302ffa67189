"""One tab per topic, each unknown to the others."""
