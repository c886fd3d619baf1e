"""Files and folders on disk as items, for the command line and notebooks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from core.errors import GlintError, Problem
from core.folders import Entry, describe_images, list_files
from core.images import AMBIGUOUS_PEAK, BIT_DEPTH_QUESTION, Image, read_image
from core.labels import POSITIVE_LABELS, UNSURE, Kind
from core.method import Extractor
from core.samples import Samples
from glint.extraction import extract
from glint.parallel import chunks, spread

CHUNK_ITEMS = 256
T = TypeVar("T")
Load = Callable[[Entry], Image]
# For each entry of a chunk: a result, or the GlintError that says why there is none.
Measure = Callable[[list[Entry], Load], Iterable[Any]]
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]


def silent(steps: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    return steps


class _Read(NamedTuple):
    """What one process made of one chunk."""

    result: Any
    problems: list[Problem]
    peaks: list[int]


@dataclass
class Collection:
    """The images under some paths. Those that can't be used gather in `problems`."""

    paths: Sequence[Path]
    kind: Kind
    bit_depth: int | None = None
    processes: int = 1
    progress: Progress = silent
    problems: list[Problem] = field(default_factory=list)
    # If so, 16-bit images that are all dim raise the question of their bit depth.
    needs_white_level: bool = True

    def __post_init__(self) -> None:
        self.files = list_files(self.paths)
        self.entries, self.table_problems = describe_images(self.files, self.kind)
        if not self.entries:
            raise GlintError(f"There are no images in {', '.join(map(str, self.paths))}.")

    def keep_labelled(self) -> None:
        self.problems += self.table_problems
        self.entries = [entry for entry in self.entries if entry.label not in (None, UNSURE)]
        if not self.entries:
            self.raise_problems()
            raise GlintError(
                f"No image in {self.paths[0]} has a label for {self.kind}. Use a folder per "
                "label, or a labels.csv with the columns file and label."
            )

    def features(self, extractors: Sequence[Extractor]) -> dict[str, Samples]:
        """All usable images' samples, by extractor key. `entries` then lists just those."""
        parts = list(self._read(partial(_extract, extractors), _as_is))
        self.entries = [entry for entries, _ in parts for entry in entries]
        rows = [row for _, own in parts for row in own]
        return {
            extractor.key: self._samples(self.entries, [row[k] for row in rows])
            for k, extractor in enumerate(extractors)
        }

    def rows(
        self, extractor: Extractor, columns: Callable[[Samples], Mapping[str, Sequence[Any]]]
    ) -> list[dict[str, Any]]:
        """`columns` of every usable image, chunk by chunk, so that features never pile up."""
        parts = self._read(partial(_extract, [extractor]), partial(self._tabulate, columns))
        return [row for part in parts for row in part]

    def each(
        self, function: Callable[[Image, Entry], T], title: str, chunk_items: int
    ) -> Iterator[tuple[Entry, T]]:
        """Every usable image's entry with what `function` makes of it, as they become ready."""
        for entries, results in self._read(partial(_apply, function), _as_is, title, chunk_items):
            yield from zip(entries, results, strict=True)

    def raise_problems(self) -> None:
        if self.problems:
            raise GlintError("\n".join(describe_problems(self.problems)))

    def _read(
        self,
        measure: Measure,
        finish: Callable[[list[Entry], list[Any]], Any],
        title: str = "Reading images",
        most: int = CHUNK_ITEMS,
    ) -> Iterator[Any]:
        """For each chunk, what `finish` makes of its usable entries and their measurements."""
        tasks = chunks(range(len(self.entries)), most, self.processes)
        work = spread(partial(self._read_chunk, measure, finish), tasks, self.processes)
        peaks, any_usable = [], False
        for part in self.progress(work, len(tasks), title):
            peaks += part.peaks
            self.problems += part.problems
            if part.result is not None:
                any_usable = True
                yield part.result
        if self.needs_white_level and peaks and max(peaks) <= AMBIGUOUS_PEAK:
            raise GlintError(BIT_DEPTH_QUESTION)
        if not any_usable:
            self.raise_problems()

    def _read_chunk(
        self, measure: Measure, finish: Callable[..., Any], indices: Sequence[int]
    ) -> _Read:
        peaks = []

        def load(entry: Entry) -> Image:
            image = read_image(self.files[entry.name], self.bit_depth)
            if image.white_assumed:
                peaks.append(int(image.pixels.max()))
            return image

        entries = [self.entries[index] for index in indices]
        kept, rows, problems = [], [], []
        for entry, outcome in zip(entries, measure(entries, load), strict=True):
            if isinstance(outcome, GlintError):
                problems.append(Problem(entry.name, str(outcome)))
            else:
                kept.append(entry)
                rows.append(outcome)
        return _Read(finish(kept, rows) if kept else None, problems, peaks)

    def _tabulate(
        self,
        columns: Callable[[Samples], Mapping[str, Sequence[Any]]],
        entries: list[Entry],
        rows: list[list[np.ndarray]],
    ) -> list[dict[str, Any]]:
        samples = self._samples(entries, [row[0] for row in rows])
        table = {"file": [entry.name for entry in entries], **columns(samples)}
        return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]

    def _samples(self, entries: Sequence[Entry], features: list[np.ndarray]) -> Samples:
        return Samples(
            features,
            [entry.caption for entry in entries],
            [partial(read_image, self.files[entry.name], self.bit_depth) for entry in entries],
            np.array([entry.label in POSITIVE_LABELS for entry in entries]),
        )


def _extract(extractors: Sequence[Extractor], entries: list[Entry], load: Load) -> list[Any]:
    return extract(extractors, [partial(load, entry) for entry in entries])


def _apply(function: Callable[..., Any], entries: list[Entry], load: Load) -> Iterator[Any]:
    for entry in entries:
        try:
            yield function(load(entry), entry)
        except GlintError as error:
            yield error


def _as_is(*parts: Any) -> tuple[Any, ...]:
    return parts


def describe_problems(problems: Iterable[Problem]) -> list[str]:
    """One line per cause, however many files share it."""
    files = defaultdict(list)
    for problem in problems:
        files[problem.message].append(problem.file)
    return [
        f"{', '.join(names[:3])}{f' and {len(names) - 3} more' if names[3:] else ''}: {message}"
        for message, names in files.items()
    ]
