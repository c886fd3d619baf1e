import csv
import io
import json
import os
import shutil

import numpy as np
import PIL.Image
import pytest
import safetensors.numpy
import tifffile

from core.errors import GlintError
from glint import load_model
from tests.portal import glint
from tests.shared import DATA, needs_shared


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def cascade_file(object_files, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "cascade.glint"
    done = glint("train", "cascade", object_files, "-o", path, "--set", "sensitivity=0.9")
    assert done.returncode == 0, done.stderr
    return path


def test_predict_keeps_the_sensitivity_that_training_was_asked_for(cascade_file, object_files):
    rows = table(glint("predict", cascade_file, object_files).stdout)
    truth = {row["file"]: row["label"] for row in table((object_files / "labels.csv").read_text())}
    assert list(rows[0])[:4] == ["file", "label", "score", "flags"]
    assert {row["file"] for row in rows} == set(truth)
    found = [row["label"] == "hemozoin" for row in rows if truth[row["file"]] != "distractor"]
    assert 0.9 <= np.mean(found) < 1


def test_tables_are_utf_8_whatever_the_terminal_takes(cascade_file, object_files, tmp_path):
    shutil.copy(next(object_files.rglob("*.png")), tmp_path / "µ.png")
    done = glint("predict", cascade_file, tmp_path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert [row["file"] for row in table(done.stdout)] == ["µ.png"]


def test_the_library_gives_the_commands_scores(cascade_file, object_files):
    printed = table(glint("predict", cascade_file, object_files).stdout)
    rows = load_model(cascade_file).predict(object_files)
    assert [row["score"] for row in rows] == pytest.approx([float(r["score"]) for r in printed])


def test_predict_says_when_the_model_was_trained_on_synthetic_data(
    cascade_file, object_files, tmp_path
):
    image, model = next(object_files.rglob("*.png")), load_model(cascade_file)
    model.card["synthetic"] = True
    model.save(tmp_path / "marked.glint")
    plain, marked = (glint("predict", m, image) for m in (cascade_file, tmp_path / "marked.glint"))
    assert (plain.stderr, marked.stdout) == ("", plain.stdout)
    assert marked.stderr == "note: This model was trained on synthetic data.\n"


def test_numbers_have_the_digits_that_their_precision_holds(cascade_file, object_files):
    image = next(object_files.rglob("*.png"))
    (verdict,) = table(glint("predict", cascade_file, image).stdout)
    (features,) = table(glint("features", "cascade", image).stdout)
    printed = [verdict["score"], verdict["asymmetry"], *list(features.values())[1:]]
    assert printed == [str(np.float32(text)) for text in printed]


def test_evaluate_prints_json_with_intervals(figure_files):
    options = ["--set", "vocabulary=20", "--set", "folds=2", "--set", "repeats=1", "--json"]
    report = json.loads(glint("evaluate", "bow-knn,lbp-svm", figure_files, *options).stdout)
    assert [result["title"] for result in report["results"]] == ["bow-knn vocabulary=20", "lbp-svm"]
    for result in report["results"]:
        low, high = result["intervals"]["accuracy"]
        assert low < result["accuracy"] < high


def test_a_bad_file_is_named_and_the_rest_is_measured(object_files, tmp_path):
    shutil.copy(next(object_files.rglob("*.png")), tmp_path / "good.png")
    (tmp_path / "bad.png").write_bytes(b"not a picture")
    done = glint("features", "cascade", tmp_path)
    assert [row["file"] for row in table(done.stdout)] == ["good.png"]
    assert done.returncode == 1
    assert done.stderr.startswith("glint: bad.png: ")


def test_dim_16_bit_files_need_a_bit_depth(object_files, tmp_path):
    source = next(object_files.rglob("*.png"))
    pixels = np.rint(np.asarray(PIL.Image.open(source)) / 255 * 4095).astype(np.uint16)
    tifffile.imwrite(tmp_path / "deep.tif", pixels, photometric="rgb")
    assert "--bit-depth" in glint("features", "cascade", tmp_path).stderr
    (deep,) = table(glint("features", "cascade", tmp_path, "--bit-depth", 12).stdout)
    (plain,) = table(glint("features", "cascade", source).stdout)
    assert float(deep["purity"]) == pytest.approx(float(plain["purity"]), abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evaluate", "magic", "{objects}"], "no method 'magic'"),
        (["evaluate", "cascade", "{objects}", "--set", "colour=blue"], "no setting 'colour'"),
        (["evaluate", "cascade", "{objects}", "--set", "folds=10000"], "folds: "),
        (["evaluate", "cascade,layout", "{objects}"], "different kinds"),
        (["evaluate", "cascade", "{empty}"], "no images"),
        (["predict", "{objects}/labels.csv", "{objects}"], "not a Glint model file"),
        (["predict", "{empty}/absent.glint", "{objects}"], "absent.glint"),
        (["features", "cascade", "{empty}/absent"], "does not exist"),
    ],
)
def test_bad_input_gets_one_plain_line(object_files, tmp_path, arguments, words):
    done = glint(*(part.format(objects=object_files, empty=tmp_path) for part in arguments))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert words in done.stderr


def rewritten(source, target, change):
    with safetensors.safe_open(source, "numpy") as file:
        header = json.loads(file.metadata()["glint"])
    arrays = safetensors.numpy.load_file(source)
    change(header, arrays)
    safetensors.numpy.save_file(arrays, target, {"glint": json.dumps(header)})
    return target


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda header, arrays: header.update(format=99), "format 99"),
        (lambda header, arrays: header.update(method="os:system"), "no method"),
        (lambda header, arrays: header.update(features_version=0), "features"),
        (lambda header, arrays: header.update(settings=[]), "valid"),
        (lambda header, arrays: arrays.clear(), "damaged"),
    ],
)
def test_a_model_file_that_does_not_fit_is_refused(cascade_file, tmp_path, change, words):
    with pytest.raises(GlintError, match=words):
        load_model(rewritten(cascade_file, tmp_path / "changed.glint", change))


def test_a_mangled_model_file_is_refused_or_still_scores(cascade_file, tmp_path):
    rng, intact, refused = np.random.default_rng(0), cascade_file.read_bytes(), 0
    for _ in range(150):
        data = bytearray(intact)
        data[rng.integers(2500)] = rng.choice(list(b'0129"[]{}-e\xff'))
        (tmp_path / "mangled").write_bytes(data)
        try:
            assert np.isfinite(load_model(tmp_path / "mangled").method.threshold)
        except GlintError:
            refused += 1
    assert refused > 30


@needs_shared
def test_on_real_spots_polar_svm_beats_the_cascade():
    done = glint("evaluate", "cascade,polar-svm", DATA / "spots", "--set", "repeats=1", "--json")
    cascade, ours = json.loads(done.stdout)["results"]
    assert min(cascade["sensitivity"], ours["sensitivity"]) > 0.9
    assert 0.6 < cascade["specificity"] < 0.85 < 0.97 < ours["specificity"]
