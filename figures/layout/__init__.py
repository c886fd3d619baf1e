"""Compound figures, told by their arrangement: gutters, lines, seams, parts and letters."""

from figures.layout.method import Layout, LayoutSettings
from figures.layout.overlay import Evidence, evidence

__all__ = ["Evidence", "Layout", "LayoutSettings", "evidence"]
