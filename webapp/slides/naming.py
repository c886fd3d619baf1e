"""Which slide a folder of fields, or a row of a table, means."""

from collections import Counter
from collections.abc import Iterable

from core.file_names import folder_of
from webapp.datasets.items import MAX_GROUP_NAME

# What microscopes and people call a folder inside a slide's own.
INNER_FOLDERS = frozenset({"fields", "images", "fov", "fovs", "raw", "tif", "tiff", "png", "jpg"})


def slide_key(name: str) -> str:
    """Equal for two spellings of one slide. Spreadsheets turn 007 into 7."""
    words = " ".join(name.casefold().split())
    return words.lstrip("0") or "0" if words.isdecimal() else words


def slides_of_folders(folders: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The slide of each folder that holds fields, or "" for fields that lie in none.

    It is the folder's name, with as many outer names as tell it from the others. A slide that is
    `known`, from a slide table, also takes the folders inside its own.
    """
    spellings = {slide_key(name): name for name in known}
    places = {folder: _slide_folder(folder, spellings) for folder in folders}
    endings = {place: _endings(place) for place in places.values()}
    uses = Counter(slide_key(ending) for own in endings.values() for ending in own)
    slides = {}
    for folder, place in places.items():
        unique = [ending for ending in endings[place] if uses[slide_key(ending)] == 1]
        named = [spellings[key] for key in map(slide_key, unique) if key in spellings]
        slides[folder] = (named[-1] if named else unique[0] if unique else place)[-MAX_GROUP_NAME:]
    return slides


def _slide_folder(folder: str, spellings: dict[str, str]) -> str:
    place = folder
    while place:
        if any(slide_key(ending) in spellings for ending in _endings(place)):
            return place
        place = folder_of(place)
    while folder_of(folder) and folder.rpartition("/")[2].lower() in INNER_FOLDERS:
        folder = folder_of(folder)
    return folder


def _endings(folder: str) -> list[str]:
    """For a/b/c: c, b/c and a/b/c."""
    parts = folder.split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
