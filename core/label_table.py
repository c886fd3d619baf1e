"""What label and caption tables say about images."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import GlintError, Problem
from core.file_names import ImageFinder, ancestors, folder_of, is_image, title_of
from core.labels import LABELS, parse_label
from core.tables import Table, header_key, is_table, read_tables

FILE_HEADINGS = (
    "file filename filepath files filenames imagefile imagefilename imagename imagepath image "
    "images img path relativepath thumbnail"
)
# These could be anything's, so they count only beside a label or a caption.
VAGUE_HEADINGS = "imageid figureid figid id name figure"
SLIDE_HEADINGS = "slide slideid slidename"
PATIENT_HEADINGS = "patient patientid subject subjectid"
HEADINGS = {
    "file": f"{FILE_HEADINGS} {VAGUE_HEADINGS}",
    "label": "label labels class classname classlabel category groundtruth annotation",
    "caption": "caption captions figurecaption captiontext legend",
    "group": f"group groupid {SLIDE_HEADINGS} article articleid",
    "patient": PATIENT_HEADINGS,
}
YES_OR_NO = ("yes", "no", "true", "false", "positive", "negative", "pos", "neg")  # to any question
SWALLOWED_ROW = re.compile(r"\n[^,;\t\n]{1,300}\.(?:png|jpe?g|tiff?)[,;\t]", re.IGNORECASE)
NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "unlabelled", "unlabeled"})


@dataclass(slots=True)
class Facts:
    """Each column's value for one image, and where it was read. None marks a conflict."""

    values: dict[str, str | None] = field(default_factory=dict)
    sources: dict[str, tuple[str, str]] = field(default_factory=dict)
    extra: dict[str, str] = field(default_factory=dict)


class LabelTables:
    """Reads every table among `files` that speaks of images, and passes over the others."""

    def __init__(self, files: Mapping[str, Path], images: Iterable[str], kind: str) -> None:
        self.kind = kind
        self.facts: dict[str, Facts] = defaultdict(Facts)
        self.problems: list[Problem] = []
        self.labels_by_folder: dict[str, set[str]] = defaultdict(set)
        self._spellings: dict[tuple[str, ...], str] = {}
        tables = [name for name in files if is_table(name)]
        finders = _finders({folder_of(name) for name in tables}, images) if tables else {}
        for name in tables:
            self._read_file(name, files[name], finders[folder_of(name)])

    def _read_file(self, name: str, path: Path, finder: ImageFinder) -> None:
        meant = "label" in title_of(name) or "caption" in title_of(name)
        used = False
        try:
            for table in read_tables(path, HEADINGS):
                if not table.header:
                    _guess_header(table, finder, self.kind, meant)
                elif "label" in title_of(name) and "label" not in table.columns:
                    _guess_label_column(table, self.kind)
                if self._describes_images(name, table, finder, meant):
                    used = True
                    self._read_rows(name, table, finder)
                elif "group" in table.columns:
                    used = True  # a slide table
        except GlintError as error:
            if meant or used or not title_of(name).endswith(".txt"):
                self.problems.append(Problem(name, str(error)))
            return
        if meant and not used:
            message = "No table was found with a 'file' column and a 'label' or 'caption' column."
            self.problems.append(Problem(name, message))

    def _describes_images(self, name: str, table: Table, finder: ImageFinder, meant: bool) -> bool:
        if "file" not in table.columns:
            return False
        keys = [header_key(heading) for heading in table.header]
        at = table.columns["file"]
        if keys[at] in VAGUE_HEADINGS.split():
            ids = (row.cells[at] for row in table.head if at < len(row.cells))
            if "slide" in title_of(name) or not {"label", "caption"} & set(table.columns):
                return False
            if not meant and not any(map(finder.find, ids)):
                return False
        if title_of(name).startswith("label") and not {"label", "caption"} & set(table.columns):
            self.problems.append(Problem(name, "The table has no 'label' column."))
        if meant:
            return True
        if "score" in keys and "label" in table.columns:
            message = (
                "This looks like a model's predictions, since it has a 'score' column. "
                "To use it as labels, name it labels.csv."
            )
            self.problems.append(Problem(name, message))
            return False
        return "x0" not in keys or "label" in table.columns  # Panel boxes have captions too.

    def _read_rows(self, name: str, table: Table, finder: ImageFinder) -> None:
        known = set(table.columns.values())
        extra = {i: h.lower() for i, h in enumerate(table.header) if h and i not in known}
        for row in table.rows:
            source = name, table.where(row)
            try:
                record = table.record(row)
                facts = self.facts[_one_image(finder, record.pop("file"), record.get("group", ""))]
            except GlintError as error:
                self._report(source, str(error))
                continue
            if SWALLOWED_ROW.search(" ".join(row.cells)):
                self._report(
                    source, "An unclosed quote took in the next rows, which were not read."
                )
            if "label" in record:
                record["label"] = self._label(record["label"], source, facts)
            for column, value in record.items():
                self._note(facts, column, value, source)
            for at, heading in extra.items():
                if at < len(row.cells) and row.cells[at]:
                    facts.extra[heading] = str(row.cells[at])

    def _label(self, text: str, source: tuple[str, str], facts: Facts) -> str:
        if label := parse_label(text, self.kind):
            self.labels_by_folder[folder_of(source[0])].add(label)
        elif text.lower() not in NO_VALUE:
            facts.values["label"] = None
            known = ", ".join(LABELS[self.kind])
            self._report(source, f"Unknown label {text[:80]!r}. Use one of: {known}.")
        return label or ""

    def _note(self, facts: Facts, column: str, value: str, source: tuple[str, str]) -> None:
        if not value or (len(value) < 5 and value.lower() in NO_VALUE):
            if column == "group":
                facts.values.setdefault(column, "")  # It stands alone, whatever its folder.
            return
        if column in ("group", "patient"):  # "Slide 1" and "slide 1" must not be split apart.
            value = self._spellings.setdefault((column, *value.casefold().split()), value)
        earlier = facts.values.get(column, "")
        if earlier == "":
            facts.values[column], facts.sources[column] = str(value), source
        elif earlier is not None and earlier != value:
            table, where = facts.sources[column]
            where = where[0].lower() + where[1:] + ("" if table == source[0] else f" of {table}")
            outcome = "The first is kept."
            if column == "label":
                facts.values[column], outcome = None, "The image is left unlabelled."
            conflict = f"The {column} {value[:80]!r} conflicts with {earlier[:80]!r} in {where}."
            self._report(source, f"{conflict} {outcome}")

    def _report(self, source: tuple[str, str], message: str) -> None:
        self.problems.append(Problem(source[0], f"{source[1]}: {message}"))


def _finders(folders: set[str], images: Iterable[str]) -> dict[str, ImageFinder]:
    """A table speaks of the images under its folder, or under the nearest that has any."""
    by_folder = defaultdict(list)
    for image in images:
        by_folder[folder_of(image)].append(image)
    under: dict[str, list[str]] = {around: [] for f in folders for around in ancestors(f)}
    for folder, names in by_folder.items():
        for around in ancestors(folder):
            if around in under:
                under[around] += names
    scopes = {f: next((around for around in ancestors(f) if under[around]), "") for f in folders}
    finders = {scope: ImageFinder(scope, under[scope]) for scope in set(scopes.values())}
    return {folder: finders[scope] for folder, scope in scopes.items()}


def _one_image(finder: ImageFinder, written: str, group: str) -> str:
    if not written:
        raise GlintError("It names no file.")
    found = finder.find(written, group)
    if not found:
        raise GlintError(f"There is no image {written[:200]!r}.")
    if len(found) > 1:
        raise GlintError(
            f"{written[:200]!r} could be {found[0]} or {found[1]}: give its folder and extension."
        )
    return found[0]


def _guess_label_column(table: Table, kind: str) -> None:
    """In a file named for its labels, take the one column that spells them, by any heading."""
    spelled = {
        at
        for row in table.head
        for at, cell in enumerate(row.cells)
        if cell[:1].isalpha() and cell.lower() not in YES_OR_NO and parse_label(cell, kind)
    }
    if len(candidates := spelled - set(table.columns.values())) == 1:
        table.columns["label"] = candidates.pop()


def _guess_header(table: Table, finder: ImageFinder, kind: str, meant: bool) -> None:
    """Take rows of an image and its label or caption, as ImageCLEF writes them, for a table."""
    pairs = [row.cells for row in table.head if len(row.cells) > 1]
    if not pairs:
        return
    two_columns = 2 * sum(len(cells) == 2 for cells in pairs) > len(pairs)
    if 2 * sum(bool(parse_label(cells[1], kind)) for cells in pairs) > len(pairs):
        # Any list of measurements may hold ones and zeros.
        column, likely = "label", meant or any(cells[1][:1].isalpha() for cells in pairs[1:])
    else:
        prose = 2 * sum(" " in cells[1] for cells in pairs) > len(pairs)
        column, likely = (
            "caption",
            kind == "figures" and (meant or (prose and table.delimiter == "\t")),
        )
    named = meant or any(
        is_image(c[0]) or (not c[0].isdecimal() and finder.find(c[0])) for c in pairs
    )
    if two_columns and likely and named:
        table.header, table.columns = ["file", column], {"file": 0, column: 1}
