"""A client that calls the API with a personal token."""

from django.test import Client

from webapp.api.tokens import create_token


class Api:
    def __init__(self, user, read_only=False):
        self.secret = create_token(user, "test", read_only)
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"}
        )

    def get(self, path, status=200, **query):
        return _checked(self.client.get(f"/api{path}", query), status)

    def post(self, path, status=200, **body):
        return _checked(self.client.post(f"/api{path}", body, "application/json"), status)

    def put(self, path, status=200, **body):
        return _checked(self.client.put(f"/api{path}", body, "application/json"), status)

    def upload(self, path, status=200, **form):
        return _checked(self.client.post(f"/api{path}", form), status)

    def all(self, path, **query):
        pages = [self.get(path, **query)]
        while link := pages[-1]["next"]:
            pages.append(self.client.get(link).json())
        return [row for page in pages for row in page["results"]]


def _checked(response, status):
    """The JSON, a refusal's `detail`, or a download's bytes."""
    assert response.status_code == status, response.getvalue()
    if "Content-Disposition" in response:
        return response.getvalue()
    return response.json() if status == 200 else response.json()["detail"]
