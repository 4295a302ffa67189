"""The fitted models, a module each: what it needs, its options, `fit`, and the model.

They know nothing of specs, steps, colours or caches, so the window, the commands and the Python
API share them.
"""
