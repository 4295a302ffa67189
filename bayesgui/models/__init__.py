"""The signals between gestures and results. No widgets."""
