from tests.lab import client_for, finished, run_experiment
from tests.two_panels import BOXES, import_two_panels
from webapp.experiments.review import Review
from webapp.registry.services import start_training


def test_layout_shows_the_gutter_between_two_panels(lab, tmp_path):
    item = import_two_panels(lab.project, tmp_path)
    viewer, url = client_for(lab.viewer), f"/items/{item.pk}/evidence/"

    marks = viewer.get(url).context["marks"]

    middles = [(mark.box[0] + mark.box[2]) / 2 for mark in marks if mark.kind == "gutter"]
    assert any(BOXES[0][2] <= middle <= BOXES[1][0] for middle in middles)
    assert viewer.get(url, {"model": lab.other_project.model_versions.get().pk}).status_code == 404
    assert viewer.get(f"/models/{item.dataset.default_model_id}/words/").status_code == 400


def test_a_bag_of_words_shows_its_keypoints_and_its_words(lab, figures):
    result = run_experiment(figures, "bow-knn").results.get()
    version = start_training(Review(result, result.own_point), None)
    finished(version.job)
    viewer, words = client_for(lab.viewer), f"/models/{version.pk}/words/"

    why = viewer.get(f"/items/{figures.items.first().pk}/evidence/", {"model": version.pk})

    assert why.text.count("<circle") == len(why.context["dots"]) > 10
    assert words in viewer.get(version.get_absolute_url()).text
    assert viewer.get(words, {"page": 2}).text.count("<img") == 60
    assert client_for(lab.outsider).get(words).status_code == 404
