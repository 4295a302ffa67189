"""The document, and its file format."""
