"""Rectangles on a page, in points from its top left corner."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    def x_overlap(self, other: "Rect") -> float:
        """Negative where there is a gap."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def y_overlap(self, other: "Rect") -> float:
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def gap(self, other: "Rect") -> float:
        """Negative where the two overlap."""
        return -min(self.x_overlap(other), self.y_overlap(other))

    def holds(self, other: "Rect") -> bool:
        return (
            self.x0 <= other.x0 <= other.x1 <= self.x1
            and self.y0 <= other.y0 <= other.y1 <= self.y1
        )

    def padded(self, by: float) -> "Rect":
        return Rect(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def turned(self, quarters: int, width: float, height: float) -> "Rect":
        """Where this lies once a page of that size is turned clockwise."""
        rect = self
        for _ in range(quarters % 4):
            rect = Rect(height - rect.y1, rect.x0, height - rect.y0, rect.x1)
            width, height = height, width
        return rect

    def pixels(self, scale: float = 1) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(0, round(value * scale)) for value in self)
        return slice(y0, y1), slice(x0, x1)


def hull(rects: Iterable[Rect]) -> Rect:
    x0, y0, x1, y1 = zip(*rects, strict=True)
    return Rect(min(x0), min(y0), max(x1), max(y1))
