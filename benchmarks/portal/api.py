"""The same work as in `site`, through the REST API."""

import io
import time
import zipfile

from benchmarks.portal.site import Client


class Api(Client):
    def __init__(self, site):
        super().__init__(f"{site.url}/api")
        token = site.shell(
            "from webapp.api.tokens import create_token\n"
            "print(create_token(User.objects.get(), 'benchmark'))"
        )
        self.session.headers["Authorization"] = f"Bearer {token.strip()}"

    def finish(self, path, **request):
        """Start something, and return its description once its job is done."""
        made = self.post(path, **request).json()
        pause = 0.05
        while (job := self.get(f"/jobs/{made['job']['id']}").json())["status"] != "done":
            assert job["status"] in ("waiting", "running"), job
            time.sleep(pause := min(0.5, pause * 1.1))
        return made

    def upload(self, dataset, files, **form):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        parts = {"files": ("upload.zip", packed.getvalue())}
        self.finish(f"/datasets/{dataset}/upload", files=parts, data=form)

    def experiment(self, dataset, method, **protocol):
        """Returns the ids of the experiment and its result."""
        body = {"methods": [{"method": method}], "protocol": protocol}
        made = self.finish(f"/datasets/{dataset}/experiments", json=body)
        return made["id"], made["results"][0]["id"]

    def train(self, result):
        return self.finish("/models", json={"result_id": result})["id"]

    def predict(self, version, dataset):
        return self.finish(f"/models/{version}/run", json={"dataset_id": dataset})["id"]
