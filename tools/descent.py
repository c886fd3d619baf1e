"""Gradient descent for the two small networks. PyTorch is needed here and never in Glint."""

from collections.abc import Callable

import numpy as np
import torch


def optimise(
    network: torch.nn.Module,
    loss_of: Callable[[torch.Tensor], torch.Tensor],
    examples: int,
    epochs: int,
    batch_size: int,
) -> None:
    """`loss_of` takes the indices of a batch of examples."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * -(-examples // batch_size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.2)
    for epoch in range(epochs):
        losses = []
        for batch in torch.randperm(examples).split(batch_size):
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
