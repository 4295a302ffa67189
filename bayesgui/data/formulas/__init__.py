"""Formulas over columns. They come from strangers, so none of Python's own machinery sees one."""
