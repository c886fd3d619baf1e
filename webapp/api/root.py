from typing import Any

from django.http import Http404, HttpRequest
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.operation import Operation
from ninja.renderers import BaseRenderer
from pydantic_core import to_json

from webapp.api import errors
from webapp.api.tokens import PersonalToken

AREAS = "projects imports items labels jobs experiments models slides panels exports"
DESCRIPTION = """\
[Make a personal token](/tokens/), and send it as `Authorization: Bearer TOKEN`, or press
Authorize here. It has your role in each project.

Lists come as `{"results": [...], "next": URL or null}`, and failures as `{"detail": "why"}`.
Long work answers at once with a `job`: ask for that job until it is no longer `active`.
"""


class Json(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data, inf_nan_mode="null")


class Docs(Swagger):
    template = "api/docs.html"


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


api = Api(
    title="Glint API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=PersonalToken(),
    renderer=Json(),
    docs=Docs({"deepLinking": False, "defaultModelsExpandDepth": -1, "syntaxHighlight": False}),
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, errors.answer)  # type: ignore[arg-type]
for area in AREAS.split():
    api.add_router("", f"webapp.api.routes.{area}.router", tags=[area])
