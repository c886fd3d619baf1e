"""Compound figures to the boxes of their panels."""

from figures.panels.boxes import reading_order, score
from figures.panels.splitter import split_panels, whole_box

__all__ = ["reading_order", "score", "split_panels", "whole_box"]
