"""Fit the whole-figure network on synthetic figures: python -m tools.fit_gist [DATA]"""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate, mse_loss

from benchmarks.layout_accuracy import data_folder
from core.method import State
from figures.layout.gist import CELLS, LAYERS, OUTPUTS, thumbnail
from tools.descent import optimise
from tools.synthetic.compose import figure
from tools.synthetic.layouts import read_layouts
from tools.synthetic.page import KINDS, Figure
from tools.training import on_sheet, save

FIGURES, EPOCHS, BATCH, HIDDEN = 22_000, 4, 32, 24
FIRST_SEED = 2_000_000
MAP_CELLS = 12


def example(drawn: Figure) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Input, OUTPUTS, and maps of each kind of panel and of panels' centres.

    The maps are only a teaching aid: they give the network far more to learn from per figure.
    """
    sheet, panels, _ = on_sheet(drawn)
    corner, size = np.array(sheet.content[:2]), np.subtract(sheet.content[2:], sheet.content[:2])
    boxes = ((panels.reshape(-1, 2, 2) - corner) / size).clip(0, 1)
    maps = np.zeros((len(KINDS) + 2, MAP_CELLS, MAP_CELLS), np.float32)
    centres = (np.arange(MAP_CELLS) + 0.5) / MAP_CELLS
    for (low, high), kind in zip(boxes, drawn.kinds, strict=True):
        # 1 in the middle of the panel, falling to 0 at its sides.
        across, down = (
            (1 - np.abs(2 * centres[:, None] - low - high) / (high - low + 1e-3)).clip(0).T
        )
        inside = np.outer(down, across) > 0
        maps[kind][inside] = 1
        maps[-2:] = np.where(inside, np.broadcast_arrays(across, down[:, None]), maps[-2:])
    counts = np.bincount(drawn.kinds, minlength=len(KINDS))
    outputs = np.array([len(panels) > 1, *np.log2([len(panels), *(counts + 1)])], np.float32)
    return thumbnail(sheet), outputs, maps


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [6, *(channels for channels, _ in LAYERS)]
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(before, after, 3, stride, 1, bias=False),
                nn.BatchNorm2d(after),
                nn.ReLU(True),
            )
            for before, (after, stride) in zip(widths, LAYERS, strict=False)
        )
        self.hidden = nn.Linear(2 * widths[-1], HIDDEN)
        self.output = nn.Linear(HIDDEN, len(OUTPUTS))
        self.fine, self.coarse = (nn.Conv2d(widths[k], len(KINDS) + 2, 1) for k in (5, 7))

    def forward(self, values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        stages = [values := block(values) for block in self.blocks]
        pooled = torch.cat([values.mean((2, 3)), values.amax((2, 3))], 1)
        maps = self.fine(stages[4]) + interpolate(self.coarse(values), MAP_CELLS, mode="bilinear")
        return self.output(self.hidden(pooled).relu()), maps

    def arrays(self) -> State:
        """With each batch normalisation folded into its convolution."""
        self.eval()
        tensors = {}
        for k, block in enumerate(self.blocks):
            folded = nn.utils.fuse_conv_bn_eval(block[0], block[1])
            tensors[f"weight{k}"] = folded.weight.permute(2, 3, 1, 0).flatten(0, 2).half()
            tensors[f"bias{k}"] = folded.bias
        for name, layer in (("hidden", self.hidden), ("output", self.output)):
            tensors |= {f"{name}_weight": layer.weight.T, f"{name}_bias": layer.bias}
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def fit(inputs: np.ndarray, outputs: np.ndarray, maps: np.ndarray) -> State:
    torch.manual_seed(0)
    x, y, dense = map(torch.from_numpy, (inputs, outputs, maps))
    network = Network().to(memory_format=torch.channels_last)

    def loss(batch: torch.Tensor) -> torch.Tensor:
        # Real figures are crisper or softer than ours, and are cropped less neatly.
        gain = (0.7 + 0.6 * torch.rand(len(batch), 1, 1, 6)) / 255
        top, left, bottom, right = torch.randint(3, (4,)).tolist()
        cropped = (x[batch, top : CELLS - bottom, left : CELLS - right] * gain).clamp_(max=1)
        said, drawn = network(cropped.permute(0, 3, 1, 2))
        return (
            binary_cross_entropy_with_logits(said[:, 0], 0.02 + 0.96 * y[batch, 0])
            + mse_loss(said[:, 1:], y[batch, 1:])
            + 4 * binary_cross_entropy_with_logits(drawn, dense[batch])
        )

    optimise(network, loss, len(x), EPOCHS, BATCH)
    return network.arrays()


def main() -> None:
    layouts = read_layouts(data_folder())
    examples = [example(figure(FIRST_SEED + k, layouts)) for k in range(FIGURES)]
    save("gist", fit(*map(np.stack, zip(*examples, strict=True))))


if __name__ == "__main__":
    main()
