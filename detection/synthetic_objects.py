"""Drawings of single dark-field objects: the light that each adds, as (SIDE, SIDE, 3) RGB.

These are caricatures for demos and tests. Their ranges of colour and shape overlap on purpose.
"""

import colorsys

import numpy as np
from numpy.random import Generator

SIDE = 41
CELL_RADIUS = 17
_Y, _X = (np.mgrid[:SIDE, :SIDE] - SIDE // 2).astype(np.float32)


def hemozoin(rng: Generator) -> np.ndarray:
    """A few blue crystals around a ring. Small clusters look round."""
    count = rng.integers(2, 8)
    angles = rng.uniform(0, 2 * np.pi, count)
    radii = rng.uniform(1, 4.2) * rng.uniform(0.7, 1.15, count)
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1)
    return _grains(rng, points, rng.normal(0.6, 0.018), 0.012, rng.normal(0.6, 0.09), (1.1, 1.7))


def gametocyte(rng: Generator) -> np.ndarray:
    """Many crystals along a crescent, turned every way and so of many colours."""
    along = rng.uniform(-6, 6, rng.integers(10, 18))
    points = np.stack([along, along**2 / 16 + rng.normal(0, 1.3, len(along))], 1)
    return _grains(rng, points @ _turn(rng), 0.52, 0.2, rng.normal(0.55, 0.08), (1.0, 1.5))


def debris(rng: Generator) -> np.ndarray:
    """Irregular and bluish: the distractor that is hardest to tell from hemozoin."""
    points = np.cumsum(rng.normal(0, 1.5, (rng.integers(2, 7), 2)), 0)
    return _grains(rng, points, rng.normal(0.57, 0.04), 0.015, rng.normal(0.42, 0.12), (1.2, 2.1))


def dust(rng: Generator) -> np.ndarray:
    """A nearly round speck, mostly white."""
    width = rng.uniform(1.5, 3)
    shape = np.exp(-_squared_radius(rng, 1.3) / (2 * width**2))
    return _lit(rng, shape[..., None] * _pale(rng))


def bubble(rng: Generator) -> np.ndarray:
    """A thin, even ring."""
    off_ring = np.sqrt(_squared_radius(rng, 1.08)) - rng.uniform(2.8, 5.5)
    shape = np.exp(-(off_ring**2) / (2 * rng.uniform(0.9, 1.3) ** 2))
    return _lit(rng, shape[..., None] * _pale(rng))


def red_cell(rng: Generator) -> np.ndarray:
    """A dim disc whose rim glows more on one side."""
    off_rim = np.sqrt(_squared_radius(rng, 1.1)) - CELL_RADIUS * rng.uniform(0.85, 1)
    glow = rng.uniform(0.08, 0.16) * (1 + 0.3 * _X / CELL_RADIUS)
    shape = glow * np.exp(-(off_rim**2) / 2.5) + 0.025 * (off_rim < 0)
    return shape[..., None] * np.array([1, 0.85, 0.75], np.float32)


def _grains(
    rng: Generator,
    points: np.ndarray,
    hue: float,
    hue_spread: float,
    purity: float,
    widths: tuple[float, float],
) -> np.ndarray:
    x, y = (points - points.mean(0)).T
    squared = (_X[..., None] - x) ** 2 + (_Y[..., None] - y) ** 2
    shapes = np.exp(-squared / (2 * rng.uniform(*widths, len(x)) ** 2))
    colours = [
        colorsys.hsv_to_rgb(own % 1, min(max(purity, 0), 0.95), rng.uniform(0.6, 1))
        for own in rng.normal(hue, hue_spread, len(x))
    ]
    return _lit(rng, shapes @ np.array(colours))


def _pale(rng: Generator) -> np.ndarray:
    if rng.random() < 0.3:
        return np.array(colorsys.hsv_to_rgb(rng.normal(0.59, 0.03), rng.uniform(0.1, 0.6), 1))
    return np.array(colorsys.hsv_to_rgb(rng.uniform(0.05, 0.2), rng.uniform(0, 0.25), 1))


def _lit(rng: Generator, light: np.ndarray) -> np.ndarray:
    return light * (rng.uniform(0.55, 0.85) / light.max())


def _turn(rng: Generator) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]], np.float32)


def _squared_radius(rng: Generator, longest: float) -> np.ndarray:
    """Squared distance from the centre, stretched into an ellipse at any angle."""
    (cos, sin), stretch = _turn(rng)[0], rng.uniform(1, longest)
    return (cos * _X + sin * _Y) ** 2 / stretch + (cos * _Y - sin * _X) ** 2 * stretch
