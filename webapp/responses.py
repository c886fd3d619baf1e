"""Downloads, images and charts. Nothing that a user supplied is ever served as a page."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from core.csv_out import write_csv
from core.images import Image, preview

PICTURE_CACHE = "private, max-age=600"


def download(file: Path, name: str) -> FileResponse:
    return FileResponse(
        file.open("rb"),
        as_attachment=True,
        filename=_file_name(name),
        content_type="application/octet-stream",
    )


def attachment(name: str, content_type: str, content: bytes | str = b"") -> HttpResponse:
    disposition = content_disposition_header(True, _file_name(name))
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def csv_download(name: str, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> HttpResponse:
    response = attachment(f"{name}.csv", "text/csv; charset=utf-8")
    write_csv(response, header, rows)
    return response


def picture(image: Image, longest_side: int, stretch: bool = False) -> HttpResponse:
    """A display copy that Glint encoded itself."""
    data, media_type = preview(image, longest_side, stretch)
    return HttpResponse(data, media_type, headers={"Cache-Control": PICTURE_CACHE})


def _file_name(name: str) -> str:
    return "".join(filter(str.isprintable, PurePosixPath(name).name)) or "download"
