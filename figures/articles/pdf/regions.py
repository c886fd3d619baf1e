"""Decide which part of a page belongs to which caption."""

from collections.abc import Iterable
from typing import NamedTuple

from figures.articles.pdf.geometry import Rect, hull
from figures.articles.pdf.layout import Layout
from figures.articles.pdf.legends import Caption

# Distances are in points.
_SMALLEST_FIGURE = 24
_LABEL_REACH = 20
_PANEL_REACH = 90
_MAX_CAPTIONS = 24
# What each side of a caption costs, on top of the distance to the drawings there.
_SIDE_COSTS = {"above": 0, "left": 70, "right": 70, "below": 60}


class _Option(NamedTuple):
    cost: float
    side: str
    drawings: list[Rect]


def assign_regions(layout: Layout) -> tuple[dict[Caption, Rect], Rect | None]:
    """Each caption's figure, and the largest figure that is left without a caption."""
    tables = [table for caption in layout.table_captions if (table := _table(layout, caption))]
    free = [d for d in layout.drawings if not any(table.holds(d) for table in tables)]
    barriers = layout.barriers + tables
    seeds: dict[Caption, _Option] = {}
    waiting = list(layout.captions)[:_MAX_CAPTIONS]
    while waiting:
        options = {c: _options(layout.captions[c], free, barriers) for c in waiting}
        # A caption with no choice goes first, which settles whether captions lead or follow.
        caption = min(waiting, key=lambda c: (len(options[c]) != 1, [o.cost for o in options[c]]))
        waiting.remove(caption)
        if options[caption]:
            seeds[caption] = options[caption][0]
            free = [drawing for drawing in free if drawing not in seeds[caption].drawings]

    regions = {caption: hull(seed.drawings) for caption, seed in seeds.items()}
    for caption, seed in seeds.items():
        place = layout.captions[caption]
        others = [region for other, region in regions.items() if other is not caption]
        walls = [wall for wall in barriers + others if wall != place]
        beside = place.x_overlap(regions[caption]) <= 0
        limit = _own_side(place, "left" if beside else seed.side, layout.sheet)
        drawings = [drawing for drawing in free if limit.holds(drawing)]
        scraps = [scrap for scrap in layout.scraps if limit.holds(scrap)]
        region = _grow(regions[caption], drawings, scraps, walls)
        if seed.side == "above":
            between = Rect(region.x0, region.y1, region.x1, place.y0)
            region = hull([region, *(s for s in scraps if between.padded(4).holds(s))])
        regions[caption] = region

    walls = barriers + list(regions.values())
    for caption, place in list(layout.captions.items())[:_MAX_CAPTIONS]:
        if caption not in regions and (found := _text_figure(caption, place, layout, walls)):
            regions[caption] = found
    free = [d for d in free if all(region.gap(d) >= 0 for region in regions.values())]
    spare = _grow(free[0], free, layout.scraps, walls) if free else None
    return regions, spare if spare and spare.area > 0.06 * layout.sheet.area else None


def _options(caption: Rect, drawings: list[Rect], barriers: list[Rect]) -> list[_Option]:
    options = []
    for side, cost in _SIDE_COSTS.items():
        seen = _in_sight(caption, side, drawings, barriers)
        if seen and min(hull(seen).width, hull(seen).height) >= _SMALLEST_FIGURE:
            distance = hull(seen).gap(caption)
            if side == "above" or distance < _PANEL_REACH:
                options.append(_Option(cost + distance, side, seen))
    return sorted(options)


def _in_sight(caption: Rect, side: str, marks: Iterable[Rect], barriers: list[Rect]) -> list[Rect]:
    """The marks that face one side of a caption with no barrier between."""
    seen = []
    for mark in marks:
        if side in ("above", "below"):
            upper, lower = (mark, caption) if side == "above" else (caption, mark)
            # A short caption, flush left, may miss a centred figure.
            slack = _PANEL_REACH if caption.width < 200 and caption.height < 30 else 0
            if caption.x_overlap(mark) <= -slack or upper.y1 > lower.y0 + 6:
                continue
            left, right = sorted((max(mark.x0, caption.x0), min(mark.x1, caption.x1)))
            path = Rect(left, upper.y1, right, lower.y0)
            if caption.x_overlap(mark) <= 0:
                path = hull([path, Rect(mark.x0, upper.y1, mark.x1, caption.y1)])
        else:
            first, second = (mark, caption) if side == "left" else (caption, mark)
            if caption.y_overlap(mark) <= 0 or first.x1 > second.x0 + 6:
                continue
            path = Rect(first.x1, max(mark.y0, caption.y0), second.x0, min(mark.y1, caption.y1))
        if not any(barrier.gap(path) < -1 for barrier in barriers if barrier != caption):
            seen.append(mark)
    return seen


def _own_side(caption: Rect, side: str, sheet: Rect) -> Rect:
    """Where the rest of a figure may lie. It may wrap around a corner of its caption."""
    sheet = sheet.padded(20)
    if side == "above":
        return sheet._replace(y1=caption.y1 + 6 if caption.height > 40 else caption.y0 + 6)
    return sheet._replace(y0=caption.y0 - 6) if side == "below" else sheet


def _grow(region: Rect, drawings: list[Rect], scraps: list[Rect], walls: list[Rect]) -> Rect:
    """Take in nearby drawings and labels, for as long as the region runs into no wall."""
    # A wall that the drawings already surround is text of the figure.
    walls = [wall for wall in walls if wall.gap(region) > -2]
    pending = [(mark, _PANEL_REACH) for mark in drawings] + [(s, _LABEL_REACH) for s in scraps]
    for _ in range(20):
        before = region
        pending = [(mark, reach) for mark, reach in pending if not region.holds(mark)]
        for mark, reach in pending:
            if region.gap(mark) > reach or _is_page_rule(mark, region):
                continue
            wider = hull([region, mark])
            if all(wall.gap(wider) > -2 for wall in walls):
                region = wider
        if region == before:
            break
    return region


def _is_page_rule(mark: Rect, region: Rect) -> bool:
    across = mark.height < 4 and mark.width > max(0.95 * region.width, 150)
    down = mark.width < 4 and mark.height > max(1.2 * region.height, 150)
    return (across or down) and region.gap(mark) > 1


def _table(layout: Layout, caption: Rect) -> Rect | None:
    """The rules and cells that follow a table's caption or, failing that, come before it."""
    for side in ("below", "above"):
        marks = _in_sight(caption, side, layout.drawings + layout.scraps, layout.barriers)
        marks.sort(key=caption.gap)
        if not marks or marks[0].gap(caption) > 30:
            continue
        table = marks[0]
        for mark in marks:
            is_picture = mark in layout.drawings and mark.height > 40
            if table.y_overlap(mark) < (-4 if is_picture else -_LABEL_REACH):
                break
            table = hull([table, mark])
        return table
    return None


def _text_figure(caption: Caption, place: Rect, layout: Layout, walls: list[Rect]) -> Rect | None:
    """A figure of text and thin lines alone, such as an alignment or a listing."""
    marks = _in_sight(place, "above", layout.scraps, walls)
    nearest = min(marks, key=place.gap, default=None)
    if not caption.punctuated or not nearest or nearest.gap(place) > 40:
        return None
    limit = _own_side(place, "above", layout.sheet)
    region = _grow(nearest, [], [scrap for scrap in layout.scraps if limit.holds(scrap)], walls)
    return region if min(region.width, region.height) >= _SMALLEST_FIGURE else None
