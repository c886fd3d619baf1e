from tests.lab import run_jobs
from webapp.datasets.services import create_dataset
from webapp.jobs.services import submit


def test_the_demo_goes_from_fields_to_slide_results(lab):
    dataset = create_dataset(lab.project, "Demo", "objects", synthetic=True)
    submit("demo", "Draw", dataset, None, {})
    run_jobs()

    assert set(dataset.jobs.values_list("status", "error")) == {("done", "")}
    assert dataset.experiments.get().results.count() == 2
    assert dataset.items.filter(label="").exists()
    assert not dataset.items.filter(score=None).exists()
    report = dataset.slide_reports.get()
    assert report.synthetic
    unknown = [v.row["result"] for v in report.verdicts.all() if not v.row["known_status"]]
    assert unknown == ["hemozoin detected", "not detected"]
