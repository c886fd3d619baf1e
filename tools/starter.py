"""Rebuild figures/starter.glint: python -m tools.starter [DATA]"""

import sys
from pathlib import Path

from glint import study
from glint.evaluation import Row
from glint.model import STARTER, model_path
from glint.reading import Collection


def main(data: Path) -> None:
    model = study.train(Row("layout"), Collection([data / "figures"], "figures"))
    model.card["notes"] = [
        "Trained on 1,773 figures from biomedical and computer-science articles."
    ]
    model.save(model_path(STARTER))


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"))
