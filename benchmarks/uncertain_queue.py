"""How many labels the uncertain queue needs to match labelling at random, on the real sets.

The labeller is simulated by each set's own labels. Both ways start from the same random batch,
train after every batch, and are scored on the same held-out slides or articles.
"""

import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from core.method import Method
from core.samples import Samples
from core.splits import Split, make_splits
from glint.evaluation import Protocol
from glint.methods import kind_of, make_method
from glint.reading import Collection
from glint.study import labelled_samples

SETS = {"spots": "polar-svm", "figures": "layout"}
BATCH = 20
BUDGETS = (100, 200, 400)
CUTS = ("threshold", "boundary")


def trained(name: str, samples: Samples, labelled: np.ndarray) -> Method:
    method = make_method(name, {})
    method.fit(samples.take(labelled), seed=0)
    return method


def accuracy(method: Method, test: Samples) -> list[float]:
    """At each of CUTS."""
    scores = method.decision_function(test)
    return [np.mean((scores >= getattr(method, cut)) == test.positive) for cut in CUTS]


def trial(name: str, samples: Samples, split: Split, seed: int) -> tuple[list, list]:
    """Held-out accuracy at random for each of BUDGETS, and by the queue after each batch."""
    rng, test = np.random.default_rng(seed), samples.take(split.test)
    pool = rng.permutation(split.train)
    while np.bincount(samples.positive[pool[:BATCH]], minlength=2).min() < 3:
        pool = rng.permutation(pool)
    at_random = [accuracy(trained(name, samples, pool[:budget]), test) for budget in BUDGETS]
    by_queue, labelled, rest = [], pool[:BATCH], pool[BATCH:]
    while len(labelled) <= max(BUDGETS):
        method = trained(name, samples, labelled)
        by_queue.append(accuracy(method, test))
        # The portal's order: see Item.uncertainty.
        distance = np.abs(method.decision_function(samples.take(rest)) - method.boundary)
        rest = rest[np.argsort(distance, kind="stable")]
        labelled, rest = np.append(labelled, rest[:BATCH]), rest[BATCH:]
    return at_random, by_queue


def labels_needed(curve: np.ndarray, target: float) -> float:
    """The first batch from which the curve stays at the target or above; inf if there is none."""
    stays = np.minimum.accumulate(curve[::-1])[::-1] >= target
    return BATCH * (int(stays.argmax()) + 1) if stays.any() else np.inf


def report(title: str, name: str, samples: Samples, protocol: Protocol) -> None:
    splits = make_splits(samples.positive, samples.groups, protocol)
    trials = [trial(name, samples, split, seed) for seed, split in enumerate(splits)]
    at_random, by_queue = (np.mean(part, 0).T for part in zip(*trials, strict=True))
    for cut, targets, curve in zip(CUTS, at_random, by_queue, strict=True):
        print(f"\n{title}: {len(samples)} items, {name} at its {cut}, {len(splits)} splits")
        for budget, target in zip(BUDGETS, targets, strict=True):
            needed = labels_needed(curve, target)
            print(
                f"{budget} labels: {target:.1%} at random, "
                f"{curve[budget // BATCH - 1]:.1%} by the queue, "
                f"which matches random with {needed} ({needed / budget:.0%})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--most", type=int, default=900, help="items of each set, at random")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    threadpool_limits(1)
    for folder in arguments.sets:
        name = SETS[folder]
        extractor = make_method(name, {}).extractor
        collection = Collection([arguments.data / folder], kind_of(name))
        drawn = np.random.default_rng(0).permutation(len(collection.entries))[: arguments.most]
        collection.entries = [collection.entries[index] for index in sorted(drawn)]
        samples = labelled_samples(collection, [extractor])[extractor.key]
        report(folder, name, samples, Protocol(repeats=arguments.repeats, seed=arguments.seed))


if __name__ == "__main__":
    main()
