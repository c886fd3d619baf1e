from datetime import datetime
from typing import Any

from ninja import Query, Router, Schema
from pydantic import Field

from core.labels import Kind
from webapp.api.shapes import Input, JobOut, Name, Page, Paging, Username, oldest_first
from webapp.datasets.models import Dataset
from webapp.datasets.services import create_dataset
from webapp.experiments.pages import open_dataset
from webapp.jobs.models import Job
from webapp.projects.access import Role, fetch
from webapp.projects.models import Project
from webapp.projects.services import create_project
from webapp.requests import Request
from webapp.snapshots.services import start_snapshot

router = Router()


class PersonOut(Schema):
    id: int
    username: str


class NewProject(Input):
    name: Name
    description: str = Field("", max_length=2000, pattern=r"^[^\x00]*$")


class ProjectOut(Schema):
    id: int
    name: str
    description: str
    created: datetime


class MemberOut(Schema):
    user: PersonOut
    role: str

    @staticmethod
    def resolve_role(membership: Any) -> str:
        return Role(membership.role).name.lower()


class NewDataset(Input):
    name: Name
    kind: Kind


class DatasetOut(Schema):
    id: int
    project_id: int
    name: str
    kind: Kind
    labels: list[str]
    item_count: int
    counts: dict[str, int] | None = Field(description='By label, "" for none. Null if blind.')
    default_model_id: int | None
    synthetic: bool
    blind: bool
    archived: bool
    created: datetime

    @staticmethod
    def resolve_counts(dataset: Dataset, context: dict[str, Any]) -> dict[str, int] | None:
        if dataset.blinds(context["request"].user):
            return None
        return {label: count for label, count in dataset.counts.items() if count}


class GroupOut(Schema):
    id: int
    name: str
    patient: str
    status: str = Field(description="A slide's known status. Empty if blind.")
    title: str
    doi: str
    licence: str

    @staticmethod
    def resolve_status(group: Any, context: dict[str, Any]) -> str:
        return "" if group.dataset.blinds(context["request"].user) else group.status


class NewSnapshot(Input):
    name: Name


class SnapshotOut(Schema):
    id: int
    name: str
    counts: dict[str, int]
    author: Username
    created: datetime


@router.get("/me", response=PersonOut)
def who_am_i(request: Request) -> Any:
    return request.user


@router.get("/projects", response=Page[ProjectOut])
def list_projects(request: Request, paging: Query[Paging]) -> Any:
    return oldest_first(request, Project.objects.restrict(request.user), paging)


@router.post("/projects", response=ProjectOut)
def add_project(request: Request, body: NewProject) -> Project:
    """You become its manager."""
    return create_project(body.name, request.user, body.description)


@router.get("/projects/{int:pk}", response=ProjectOut)
def get_project(request: Request, pk: int) -> Project:
    return fetch(Project, request.user, pk)


@router.get("/projects/{int:pk}/members", response=Page[MemberOut])
def list_members(request: Request, pk: int, paging: Query[Paging]) -> Any:
    members = fetch(Project, request.user, pk).memberships.select_related("user")
    return oldest_first(request, members, paging)


@router.get("/projects/{int:pk}/datasets", response=Page[DatasetOut])
def list_datasets(request: Request, pk: int, paging: Query[Paging]) -> Any:
    return oldest_first(request, fetch(Project, request.user, pk).datasets.all(), paging)


@router.post("/projects/{int:pk}/datasets", response=DatasetOut)
def add_dataset(request: Request, pk: int, body: NewDataset) -> Dataset:
    return create_dataset(fetch(Project, request.user, pk, Role.MANAGER), body.name, body.kind)


@router.get("/datasets/{int:pk}", response=DatasetOut)
def get_dataset(request: Request, pk: int) -> Dataset:
    return fetch(Dataset, request.user, pk)


@router.get("/datasets/{int:pk}/groups", response=Page[GroupOut])
def list_groups(request: Request, pk: int, paging: Query[Paging]) -> Any:
    """The dataset's slides or articles."""
    return oldest_first(request, fetch(Dataset, request.user, pk).groups.all(), paging)


@router.get("/datasets/{int:pk}/snapshots", response=Page[SnapshotOut])
def list_snapshots(request: Request, pk: int, paging: Query[Paging]) -> Any:
    snapshots = open_dataset(request, pk).snapshots.select_related("author")
    return oldest_first(request, snapshots, paging)


@router.post("/datasets/{int:pk}/snapshots", response=JobOut)
def take_snapshot(request: Request, pk: int, body: NewSnapshot) -> Job:
    return start_snapshot(fetch(Dataset, request.user, pk, Role.MANAGER), body.name, request.user)
