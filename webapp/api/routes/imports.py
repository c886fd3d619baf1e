from datetime import datetime
from typing import IO, Any, cast

from ninja import File, Form, Query, Router, Schema, UploadedFile
from pydantic import Field

from core.errors import GlintError
from webapp.api.shapes import Input, JobOut, Page, Paging, oldest_first
from webapp.datasets.models import Dataset
from webapp.imports import services
from webapp.imports.models import Import
from webapp.projects.access import Role, fetch, fetch_in_sight
from webapp.requests import Request

router = Router()


class NewImport(Input):
    as_fields: bool = Field(False, description="The images are whole microscope fields.")


class BitDepth(Input):
    bit_depth: int


class ImportOut(Schema):
    id: int
    dataset_id: int
    job: JobOut | None = Field(description="Null until the import is started.")
    tally: dict[str, int]
    problem_count: int
    created: datetime

    @staticmethod
    def resolve_problem_count(upload: Import) -> int:
        return upload.problems.count()


class ProblemOut(Schema):
    file: str
    message: str


@router.post("/datasets/{int:pk}/upload", response=ImportOut)
def upload(
    request: Request,
    pk: int,
    files: File[list[UploadedFile]],
    names: Form[list[str]] = [],  # noqa: B006
    as_fields: Form[bool] = False,
) -> Import:
    """Import up to 500 images, tables, PDFs or ZIPs in one request.

    Forms drop the folders from a file's name. To keep them, send a ZIP, or one of `names` for
    each file. `as_fields` says that the images are whole microscope fields.
    """
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    named = _named(files, names)
    begun = services.begin(dataset, request.user, as_fields)
    services.add_files(begun, named)
    services.start(begun)
    return begun


@router.post("/datasets/{int:pk}/imports", response=ImportOut)
def begin_import(request: Request, pk: int, body: NewImport) -> Import:
    """For an upload in several requests: begin, add files any number of times, then start."""
    dataset = fetch(Dataset, request.user, pk, Role.MANAGER)
    return services.begin(dataset, request.user, body.as_fields)


@router.post("/imports/{int:pk}/files", response=ImportOut)
def add_files(
    request: Request,
    pk: int,
    files: File[list[UploadedFile]],
    names: Form[list[str]] = [],  # noqa: B006
) -> Import:
    """Sending a batch again does no harm."""
    begun = fetch(Import, request.user, pk, Role.MANAGER)
    services.add_files(begun, _named(files, names))
    return begun


@router.post("/imports/{int:pk}/start", response=ImportOut)
def start_import(request: Request, pk: int) -> Import:
    begun = fetch(Import, request.user, pk, Role.MANAGER)
    services.start(begun)
    return begun


@router.get("/imports/{int:pk}", response=ImportOut)
def get_import(request: Request, pk: int) -> Import:
    return fetch(Import, request.user, pk)


@router.get("/imports/{int:pk}/problems", response=Page[ProblemOut])
def list_problems(request: Request, pk: int, paging: Query[Paging]) -> Any:
    """The files and table rows that were left out, and why."""
    found = fetch_in_sight(Import, request.user, pk)
    return oldest_first(request, found.problems.all(), paging)


@router.post("/imports/{int:pk}/bit-depth", response=ImportOut)
def answer_bit_depth(request: Request, pk: int, body: BitDepth) -> Import:
    """Take up an import that stopped to ask for the camera's bit depth."""
    services.answer_bit_depth(fetch(Import, request.user, pk, Role.MANAGER), body.bit_depth)
    return fetch(Import, request.user, pk)


def _named(files: list[UploadedFile], names: list[str]) -> list[tuple[str, IO[bytes]]]:
    names = names or [file.name or "" for file in files]
    if len(names) != len(files):
        raise GlintError(f"There are {len(files)} files and {len(names)} names.")
    if len(set(names)) < len(names):
        raise GlintError("Two files have one name. Give their folders in `names`, or send a ZIP.")
    return list(zip(names, cast(list[IO[bytes]], files), strict=True))
