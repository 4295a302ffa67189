"""Blocks as a PDF with real text, vector figures and typeset formulas. It needs no TeX."""
