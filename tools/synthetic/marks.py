"""Panel letters, in the styles that journals use."""

from random import Random
from string import ascii_lowercase

from tools.synthetic.pen import BOLD, PLAIN, Pen, lettering


class Marks:
    """One figure's way of lettering its panels."""

    def __init__(self, rng: Random, place: str, size: float) -> None:
        self.rng, self.place = rng, place
        subtitle = place in ("below", "above")
        self.font = rng.choice(PLAIN if subtitle or rng.random() < 0.25 else BOLD)
        self.size = max(size, 9) * (rng.uniform(1, 1.4) if subtitle else rng.uniform(1.15, 2.3))
        self.form = rng.choice(["({})"] * (24 if subtitle else 2) + ["{}"] * 7 + ["{})", "{}."])
        self.upper = rng.random() < (0.1 if subtitle else 0.35 if "(" in self.form else 0.75)
        self.worded = rng.random() < (0.65 if subtitle else 0.1)
        self.corner = rng.choice([(0, 0)] * 5 + [(0, 1)] * 3 + [(1, 1), (1, 0)])
        self.plate = rng.choice([None] * 5 + [Pen.box, Pen.box, Pen.oval])
        self.inset, self.white = rng.uniform(1, 8), rng.random() < 0.7
        room = self.size * rng.uniform(1.15, 2.0 if subtitle else 1.6)
        # Left, top, right and bottom margins that the letter takes from its panel.
        self.margins = {
            "below": (0, 0, 0, room),
            "above": (0, room, 0, 0),
            "outside": rng.choice(
                [(0, room, 0, 0), (room, 0, 0, 0), (room, room, 0, 0), (room / 2, room / 2, 0, 0)]
            ),
        }.get(place, (0, 0, 0, 0))

    def write(self, pen: Pen, index: int) -> tuple[int, int, int, int]:
        mark = self.form.format(
            ascii_lowercase[index].upper() if self.upper else ascii_lowercase[index]
        )
        rest = " " + pen.words(pen.width * self.rng.uniform(0.15, 0.55)) if self.worded else ""
        cover = lettering(mark + rest, self.font, self.size)
        anchor = {"below": (0.5, 1), "above": (0.5, 0), "outside": (0, 0)}.get(
            self.place, self.corner
        )
        inset = self.inset * (self.place == "inside")
        x, y = (
            inset + a * (side - 2 * inset)
            for a, side in zip(anchor, (pen.width, pen.height), strict=True)
        )
        x0, y0, x1, y1 = pen.stamp(cover * 0, x, y, anchor, 0)
        ground = pen.pixels[y0:y1, x0:x1].mean()
        if self.place == "inside" and self.plate:
            ground = 255 * self.white
            self.plate(pen, x0 - 4, y0 - 2, x1 + 4, y1 + 1, fill=ground, outline=False)
        pen.stamp(cover, x, y, anchor, 255 * (ground < (170 if self.white else 90)))
        start, end = (
            x0 + lettering(text, self.font, self.size).shape[1] for text in ("(", mark[:2])
        )
        if mark[0] == "(":
            return start, y0, end, y1
        return x0, y0, x0 + lettering(mark[0], self.font, self.size).shape[1], y1
