"""A grey canvas with the few marks that figures are made of."""

from functools import cache
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
from numpy.typing import ArrayLike

# Debian's fonts-liberation and fonts-dejavu.
PLAIN = ["LiberationSans-Regular"] * 4 + ["LiberationSerif-Regular", "DejaVuSans"] * 2
PLAIN += ["LiberationSans-Bold", "LiberationMono-Regular", "LiberationSerif-Italic"]
BOLD = ["LiberationSans-Bold"] * 4 + ["LiberationSerif-Bold"] * 2 + ["DejaVuSans-Bold"]
BOLD += ["DejaVuSerif", "LiberationSans-BoldItalic", "LiberationSerif-BoldItalic"]
LETTER_FREQUENCY = "eeeeetttaaaooiiinnnsssrrhllddccuumfpgwybvkx"
OVERSAMPLING = 3


@cache
def _font(name: str, size: int) -> PIL.ImageFont.FreeTypeFont:
    return PIL.ImageFont.truetype(f"{name}.ttf", size * OVERSAMPLING)


@cache
def _glyph(name: str, size: int, character: str) -> np.ndarray:
    font, height = _font(name, size), round(1.2 * size)
    width = max(1, round(font.getlength(character) / OVERSAMPLING))
    large = PIL.Image.new("L", (width * OVERSAMPLING, height * OVERSAMPLING))
    PIL.ImageDraw.Draw(large).text((0, 0.93 * font.size), character, 255, font, anchor="ls")
    return np.asarray(large.reduce(OVERSAMPLING))


def lettering(text: str, font: str, size: float) -> np.ndarray:
    """How much of each pixel a line of text covers, from 0 to 255."""
    return np.concatenate([_glyph(font, max(5, round(size)), c) for c in text or " "], axis=1)


def words(rng: Random, most: int) -> str:
    """Made-up words of at most this many characters."""
    made = []
    for _ in range(1 + most // 7):
        word = "".join(rng.choices(LETTER_FREQUENCY, k=rng.randint(2, 9)))
        numbered = word[:3].upper() + rng.choice("123456789")
        made.append(
            rng.choice([word, word, word.title(), word[:4].upper(), numbered, f"({word[:3]})"])
        )
    return " ".join(made)[: max(2, most)].strip()


class Pen:
    """`look` decides the style and `rng` the content, so equal looks give look-alike panels."""

    def __init__(self, rng: Random, look: int, width: int, height: int, size: float) -> None:
        self.rng, self.look = rng, Random(look)
        self.noise = np.random.default_rng(rng.getrandbits(32))
        self.width, self.height, self.size = width, height, size
        self.pixels = np.full((height, width), 255, np.uint8)
        self.font = self.look.choice(PLAIN)
        self.dark = self.look.choice([0, 0, 0, 30, 70, 110])
        self.thickness = self.look.choice([1, 1, 1, 1, 2])

    def maybe(self, chance: float) -> bool:
        return self.look.random() < chance

    def tone(self) -> int:
        return self.look.randint(20, 235)

    def words(self, room: float) -> str:
        return words(self.rng, int(room / (0.55 * self.size)))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        anchor: tuple[float, float] = (0.5, 0.5),
        scale: float = 1,
        upright: bool = False,
        tone: int | None = None,
    ) -> tuple[int, int, int, int]:
        cover = lettering(text, self.font, self.size * scale)
        tone = self.dark // 2 if tone is None else tone
        return self.stamp(np.rot90(cover) if upright else cover, x, y, anchor, tone)

    def stamp(
        self, cover: np.ndarray, x: float, y: float, anchor: tuple[float, float], tone: int
    ) -> tuple[int, int, int, int]:
        """Paint through a mask, moved onto the canvas if need be. Returns where."""
        cover = cover[: self.height, : self.width]
        height, width = cover.shape
        x0 = min(max(round(x - anchor[0] * width), 0), self.width - width)
        y0 = min(max(round(y - anchor[1] * height), 0), self.height - height)
        under = self.pixels[y0 : y0 + height, x0 : x0 + width]
        under[:] = under + (np.float32(tone) - under) * (cover * np.float32(1 / 255))
        return x0, y0, x0 + width, y0 + height

    def line(self, *ends: float, tone: int | None = None, thickness: int = 0) -> None:
        x0, y0, x1, y1 = map(round, ends)
        style = cv2.LINE_8 if x0 == x1 or y0 == y1 else cv2.LINE_AA
        tone = self.dark if tone is None else tone
        cv2.line(self.pixels, (x0, y0), (x1, y1), tone, thickness or self.thickness, style)

    def curve(self, xs: ArrayLike, ys: ArrayLike, tone: int, thickness: int = 1) -> None:
        points = np.column_stack([xs, ys]).astype(np.int32)
        cv2.polylines(self.pixels, [points], False, tone, thickness, cv2.LINE_AA)

    def arrow(self, *ends: float) -> None:
        x0, y0, x1, y1 = map(round, ends)
        tip = min(0.5, 6 / (np.hypot(x1 - x0, y1 - y0) + 1))
        cv2.arrowedLine(
            self.pixels, (x0, y0), (x1, y1), self.dark, self.thickness, cv2.LINE_AA, 0, tip
        )

    def box(self, *corners: float, fill: int | None = None, outline: bool = True) -> None:
        x0, y0, x1, y1 = map(round, corners)
        if fill is not None:
            cv2.rectangle(self.pixels, (x0, y0), (x1, y1), fill, -1)
        if outline:
            cv2.rectangle(self.pixels, (x0, y0), (x1, y1), self.dark, self.thickness)

    def oval(self, *corners: float, fill: int | None = None, outline: bool = True) -> None:
        x0, y0, x1, y1 = corners
        shape = ((x0 + x1) / 2, (y0 + y1) / 2), (abs(x1 - x0), abs(y1 - y0)), 0
        if fill is not None:
            cv2.ellipse(self.pixels, shape, fill, -1)
        if outline:
            cv2.ellipse(self.pixels, shape, self.dark, self.thickness, cv2.LINE_AA)

    def dots(self, xs: np.ndarray, ys: np.ndarray, tone: int, radius: int) -> None:
        for point in np.column_stack([xs, ys]).astype(int).tolist():
            cv2.circle(self.pixels, point, radius, tone, -1)

    def paste(self, pixels: np.ndarray, *corners: float, smooth: bool = True) -> None:
        x0, y0, x1, y1 = (max(0, round(value)) for value in corners)
        target = self.pixels[y0:y1, x0:x1]
        if target.size:
            how = cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
            target[:] = cv2.resize(pixels, target.shape[::-1], interpolation=how)

    def part(self, width: float, height: float, look: int | None = None) -> "Pen":
        look = self.look.getrandbits(32) if look is None else look
        return Pen(self.rng, look, max(12, round(width)), max(12, round(height)), self.size)
