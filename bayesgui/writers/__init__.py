"""Reports written out as text, Markdown and LaTeX."""
