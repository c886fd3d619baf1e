import csv
import io

from tests.lab import client_for, finished, run_experiment
from webapp.registry.models import ModelVersion, Run


def test_a_model_trained_at_a_chosen_point_scores_a_dataset(lab, objects):
    result = run_experiment(objects, "cascade").results.get()
    manager = client_for(lab.manager)

    manager.post(f"/results/{result.pk}/train/", {"point": 3})
    finished(ModelVersion.objects.get(number=1).job)
    version = ModelVersion.objects.get(number=1)
    assert (
        result.points[3]["changes"].items() <= version.load().method.settings.model_dump().items()
    )
    assert len(version.load().seen) == 150

    manager.post(f"/models/{version.pk}/run/", {"dataset": objects.pk})
    run = Run.objects.get()
    finished(run.job)
    rows = list(
        csv.DictReader(io.StringIO(manager.get(f"/runs/{run.pk}/csv/").getvalue().decode()))
    )
    assert {row["file"]: row["label"] for row in rows} == dict(
        objects.items.values_list("name", "predicted")
    )
    assert len(rows) == 150
    assert "was trained on this dataset" in manager.get(run.get_absolute_url()).text
