import re
import sys
from pathlib import Path
from types import ModuleType

from glint import methods
from tests.lab import client_for, finished, run_experiment
from webapp.experiments.review import Review
from webapp.registry.services import start_run, start_training

PAGE = Path(__file__).resolve().parents[2] / "docs" / "adding-a-method.md"


def test_the_manuals_method_works_from_form_to_predictions(lab, objects, monkeypatch):
    source, line = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    module = ModuleType("detection.brightness")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(methods.METHODS, "brightness", None)  # so that it is removed afterwards
    exec(source, vars(module))
    exec(line, vars(methods))

    row = f"/datasets/{objects.pk}/experiments/new/row/?key=0&method0=brightness"
    assert "Stresses bright pixels." in client_for(lab.manager).get(row).text
    result = run_experiment(objects, "brightness").results.get()
    version = finished(start_training(Review(result, result.own_point), None).job).version
    assert finished(start_run(version, objects, None).job).run.predictions.count() == 150
