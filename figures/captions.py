"""Find the panel markers in a caption, and split the caption at them.

A lone "(A)" or "B," proves nothing, so markers count only as a run from A onwards, all written
in one style. Every pattern repeats a bounded number of times, which keeps the time linear.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from string import ascii_lowercase
from typing import NamedTuple


class Marker(NamedTuple):
    """caption[start:end] names these panels: letters as written, or places such as "top left"."""

    start: int
    end: int
    names: tuple[str, ...]


_DASH = r"[-‐‑‒–—−~]|to\b|through\b"
_LETTER = r"[A-Za-z](?![A-Za-z0-9])"
_LETTERS = rf"(?P<names>{_LETTER}(?: ?(?:, and |and |[,&]|{_DASH}) ?{_LETTER}){{0,25}})"
_CLAUSE_START = r"(?:^|(?<=[.;:|] ))"
_LIST_START = r"(?:^|(?<=[.;:,|] )|(?<= and ))"
_LETTER_STYLES = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![^\W\d])[(\[] ?{_LETTERS} ?(?:[,;] ?(?:left|right|top|bottom) ?)?[)\]]",
        rf"(?<![^ .;:]){_LETTERS} ?\)",
        # A full stop before a small letter abbreviates a genus: "A. annua".
        rf"(?:{_LIST_START}|(?<=\())(?:[Pp]anels? )?{_LETTERS} ?(?:[,:]|\.(?= [^a-z])| [-–—])(?= )",
        rf"(?:{_CLAUSE_START}|{_LIST_START}(?=[b-z] ))(?=[a-z]){_LETTERS}(?= [^\W])",
        rf"{_CLAUSE_START}(?=[A-Z]){_LETTERS}(?= [A-Z0-9])",
        rf"\b[Pp]anels? {_LETTERS}",
    )
]
_PLACE = r"(?P<names>(?:top|upper|bottom|lower)[ -](?:left|right)|left|right|top|upper|above|"
_PLACE += r"bottom|lower|below|middle|cent(?:er|re))"
_PANEL = r"(?:[ -]hand)? (?:panel|plot|graph|image|figure|side|row|column)s?"
_PLACE_MARKER = re.compile(
    rf"\( ?{_PLACE}(?:{_PANEL})? ?\)"
    rf"|{_LIST_START}(?:(?:on|at) the |the )?{_PLACE.replace('names', 'leading')}"
    rf"(?:(?:{_PANEL})? ?[:,)]|{_PANEL}\b)",
    re.IGNORECASE,
)
_SAME_PLACE = {"upper": "top", "above": "top", "lower": "bottom", "below": "bottom"}
_SAME_PLACE |= {"center": "middle", "centre": "middle"}
PLACE_GRIDS = [
    [["left", "right"]],
    [["left", "middle", "right"]],
    [["top"], ["bottom"]],
    [["top"], ["middle"], ["bottom"]],
    [["top left", "top right"], ["bottom left", "bottom right"]],
]

_OWN_LABEL = re.compile(r"(?:fig(?:ure)?\.?) ?S?\d{1,3}(?:\.\d{1,3})?[ .:|]{0,3}", re.IGNORECASE)
_NAMES_SOMETHING_ELSE = re.compile(
    r"\b(?:(?:fig(?:ure)?s?|tables?|eq(?:uation|n)?s?|sections?|supplement|movie|video)\.? ?"
    r"S?\d{1,3}(?:\.\d{1,3})?(?: ?\(? ?[a-z] ?\)? ?(?:,|and|[-–])){0,6}"
    r"|vitamins?|poly|hepatitis|influenza|appendix) ?$",
    re.IGNORECASE,
)
_JOINT = re.compile(rf" ?(?:,|and|, and|&|(?P<range>{_DASH}))? ?")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bvs)(?<!\bv\.s)(?<!\bal)(?<!Fig)[.!?] (?![a-z]{2})")
_ENDS_A_PHRASE = re.compile(r"(?:[,;:.]|\b(?:and|or|of|for|in|with|vs|versus)) ?$")
_STARTS_A_PHRASE = re.compile(r" ?(?:[,;.]|(?:and|or|vs|v\.s|versus)\b|$)")
_LOOSE_ENDS = re.compile(r"^(?:and|or|vs\.?|v\.s\.|versus) |[,;]? (?:and|or|vs\.?|versus)$")


def panel_names(caption: str) -> list[str]:
    """The panels that a caption names: ["A", "B", "C"], ["left", "right"], or none."""
    return sorted({name for marker in _find_markers(_tidy(caption)) for name in marker.names})


def split_caption(caption: str) -> dict[str, str]:
    """Each named panel's part of the caption, by name. Empty where no panels are named."""
    text = _tidy(caption)
    markers = _find_markers(text)
    parts: dict[str, list[str]] = defaultdict(list)
    for names, part in _parts(text, markers):
        if part := _LOOSE_ENDS.sub("", part.lstrip(" ,;:.-–—").rstrip(" ,;:(")):
            for name in names:
                parts[name].append(part)
    every_name = sorted({name for marker in markers for name in marker.names})
    return {name: " ".join(parts[name]) or text for name in every_name}


def _tidy(caption: str) -> str:
    text = " ".join(caption.split())
    label = _OWN_LABEL.match(text)
    return text[label.end() :] if label else text


def _find_markers(text: str) -> list[Marker]:
    best: list[Marker] = []
    most = 1
    for style in _LETTER_STYLES:
        found = list(_letter_markers(text, style))
        named = {name for marker in found for name in marker.names}
        for alphabet in (ascii_lowercase.upper(), ascii_lowercase):
            run = set(takewhile(named.__contains__, alphabet))
            if len(run) > most:
                best, most = [marker for marker in found if run.issuperset(marker.names)], len(run)
    return best or _place_markers(text)


def _letter_markers(text: str, style: re.Pattern[str]) -> Iterator[Marker]:
    """Candidates in one style, with "(a) and (b)" or "(a)-(c)" joined into one."""
    last = None
    for match in style.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()]
        closes_a_bracket = match[0].endswith(")") and match[0][0] not in "(["
        if closes_a_bracket and before.rfind("(") > before.rfind(")"):
            continue
        if _NAMES_SOMETHING_ELSE.search(before):
            continue
        marker = Marker(match.start(), match.end(), _expand(match["names"]))
        if last and (joint := _JOINT.fullmatch(text, last.end, marker.start)):
            between = _expand(f"{last.names[-1]}-{marker.names[0]}") if joint["range"] else ()
            names = dict.fromkeys(last.names + between + marker.names)
            marker = Marker(last.start, marker.end, tuple(names))
        elif last:
            yield last
        last = marker
    if last:
        yield last


def _expand(letters: str) -> tuple[str, ...]:
    """The letters of "a, c-e" are a, c, d and e."""
    names: list[str] = []
    for dash, letter in re.findall(rf"({_DASH})? ?\b([A-Za-z])\b", letters):
        if dash and names and names[-1].islower() == letter.islower():
            names += map(chr, range(ord(names[-1]) + 1, ord(letter)))
        names.append(letter)
    return tuple(names)


def _place_markers(text: str) -> list[Marker]:
    markers = []
    for match in _PLACE_MARKER.finditer(text):
        words = re.split("[ -]", (match["names"] or match["leading"]).lower())
        place = " ".join(_SAME_PLACE.get(word, word) for word in words)
        markers.append(Marker(match.start(), match.end(), (place,)))
    named = {marker.names[0] for marker in markers}
    fills_a_grid = any(named == {place for row in grid for place in row} for grid in PLACE_GRIDS)
    return markers if fills_a_grid else []


def _parts(text: str, markers: list[Marker]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Stretches of the text, each with the panels that it describes."""
    inside = {index for marker in markers for index in range(marker.start, marker.end)}
    ends = (end for end in _SENTENCE_END.finditer(text) if end.start() not in inside)
    starts = [0, *(end.end() for end in ends)]
    if markers and markers[0].start > 0 and markers[-1][:2] == (starts[-1], len(text)):
        # Each marker stands after its own full stop: "Liver. (A) Kidney. (B)".
        yield from _cut_after(text, 0, len(text), markers)
        return
    markers = _without_cross_references(markers, set(starts))
    by_sentence = groupby(markers, lambda marker: starts[bisect_right(starts, marker.start) - 1])
    sentences = {start: list(group) for start, group in by_sentence}
    owners: tuple[str, ...] = ()
    for start, end in pairwise([*starts, len(text)]):
        own = sentences.get(start)
        if not own:
            yield owners, text[start:end]
        elif own[0].start == start and _follow_their_text(text, own[1:]):
            # "(A, B) Counts in liver (A) and kidney (B)."
            owners = tuple({name: None for marker in own for name in marker.names})
            yield owners, text[own[0].end : end]
        elif _follow_their_text(text, own):
            owners = ()
            yield from _cut_after(text, start, end, own)
        else:
            owners = own[-1].names
            yield from _cut_before(text, start, end, own)


def _without_cross_references(markers: list[Marker], sentence_starts: set[int]) -> list[Marker]:
    """Drop the likes of "as in (A)": mid-sentence mentions of panels introduced elsewhere."""
    introduced = {name for m in markers if m.start in sentence_starts for name in m.names}
    kept = []
    for marker in markers:
        if marker.start in sentence_starts or not introduced.issuperset(marker.names):
            kept.append(marker)
            introduced.update(marker.names)
    return kept


def _follow_their_text(text: str, markers: list[Marker]) -> bool:
    """True for "liver (A) and kidney (B)", false for "(A) liver and (B) kidney"."""
    votes = 0
    for start, end, _ in markers:
        if text[start] not in "([":
            return False
        leads = start == 0 or _ENDS_A_PHRASE.search(text, max(0, start - 10), start)
        votes += -1 if leads else bool(_STARTS_A_PHRASE.match(text, end))
    return votes > 0


def _cut_before(
    text: str, start: int, end: int, markers: list[Marker]
) -> Iterator[tuple[tuple[str, ...], str]]:
    stem = text[start : markers[0].start].rstrip(" (")
    stops = [marker.start for marker in markers[1:]] + [end]
    for marker, stop in zip(markers, stops, strict=True):
        part = text[marker.end : stop].lstrip(" ,;:.")
        # "Plots for (A) speed and (B) mass": each part needs the opening words.
        yield marker.names, f"{stem} {part}" if stem[-1:].isalnum() and len(stem) < 500 else part


def _cut_after(
    text: str, start: int, end: int, markers: list[Marker]
) -> Iterator[tuple[tuple[str, ...], str]]:
    rest = text[markers[-1].end : end].rstrip(" .")
    for marker in markers:
        part = text[start : marker.start].rstrip()
        yield marker.names, part + rest if marker is markers[-1] else part
        start = marker.end
