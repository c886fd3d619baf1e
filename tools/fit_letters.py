"""Fit the letter reader on synthetic figures: python -m tools.fit_letters [DATA]"""

from random import Random

import numpy as np
import torch

from benchmarks.layout_accuracy import data_folder
from figures.layout.letters import ALPHABET, PATCH_COLUMNS, PATCH_ROWS, find_blots, patches
from tools.descent import optimise
from tools.synthetic.compose import figure, lettered
from tools.synthetic.layouts import read_layouts
from tools.synthetic.page import Figure
from tools.training import on_sheet, save

FIGURES, PAGES, EPOCHS, BATCH = 5000, 4000, 14, 256
NO_LETTER = len(ALPHABET)


def examples(drawn: Figure, share_of_others: float) -> tuple[np.ndarray, np.ndarray]:
    sheet, _, letters = on_sheet(drawn)
    blots = find_blots(sheet)
    labels = np.full(len(blots), NO_LETTER)
    for x0, y0, x1, y1, place in letters:
        x, y = (x0 + x1) / 2, 0.45 * y0 + 0.55 * y1
        covers = (blots[:, :2] < (x, y)).all(1) & (blots[:, 2:] > (x, y)).all(1)
        height = (blots[:, 3] - blots[:, 1]) / (y1 - y0)
        labels[covers & (height > 0.35) & (height < 1.8)] = min(place, NO_LETTER)
    lot = np.random.default_rng(blots.sum()).random(len(blots))
    kept = (labels < NO_LETTER) | (lot < share_of_others)
    return (patches(sheet, blots[kept]) * 255).astype(np.uint8), labels[kept]


def main() -> None:
    layouts = read_layouts(data_folder())
    found = [examples(figure(seed, layouts), 0.8) for seed in range(FIGURES)]
    found += [examples(lettered(Random(seed)), 0.2) for seed in range(PAGES)]
    x, y = (torch.from_numpy(np.concatenate(column)) for column in zip(*found, strict=True))
    print("examples by letter:", y.bincount().tolist())
    torch.manual_seed(0)
    sizes = [PATCH_ROWS * PATCH_COLUMNS, 128, 64, NO_LETTER + 1]
    layers = [torch.nn.Linear(sizes[k], sizes[k + 1]) for k in range(3)]
    net = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])

    def loss(batch: torch.Tensor) -> torch.Tensor:
        # Other fonts are bolder or lighter than ours.
        pixels = (x[batch] / 255 * (0.7 + 0.8 * torch.rand(len(batch), 1))).clamp(max=1)
        return torch.nn.functional.cross_entropy(net(pixels), y[batch])

    optimise(net, loss, len(y), EPOCHS, BATCH)
    arrays = {}
    for k, layer in enumerate(layers):
        arrays[f"weight{k}"] = layer.weight.detach().T.half().numpy()
        arrays[f"bias{k}"] = layer.bias.detach().numpy()
    save("letters", arrays)


if __name__ == "__main__":
    main()
