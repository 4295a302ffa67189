"""Plots composed from small layers. The only place that imports pyqtgraph."""
