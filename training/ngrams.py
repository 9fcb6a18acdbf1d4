"""Trains a linear model over n-grams, fits its blend with the network on dev, and compares the routes."""

import argparse
import random
from itertools import accumulate
from pathlib import Path

import torch
from scipy.stats import binomtest
from torch import Tensor
from torch.nn import functional

from batches import Case, read_cases
from network import CLASSES, load_checkpoint
from train import is_right, predict, summarise

# As in src/triage/embedded/ngrams.ts.
BUCKETS = 2**17
BATCH = 64
RATE = 0.3
BLEND_STEPS = 300


def logits_of(table: Tensor, cases: list[Case]) -> Tensor:
    """Of the first act only."""
    counts = [len(case["ngrams"]) for case in cases]
    rows = torch.tensor([row for case in cases for row in case["ngrams"]])
    sums = functional.embedding_bag(rows, table, torch.tensor([0, *accumulate(counts[:-1])]), mode="sum")
    return sums / torch.tensor(counts)[:, None].sqrt()


def fit(folders: list[Path]) -> Tensor:
    table = torch.zeros(BUCKETS, CLASSES, requires_grad=True)
    optimiser = torch.optim.Adagrad([table], RATE, initial_accumulator_value=1e-3, fused=True)
    dice = random.Random(0)
    for path in (path for folder in folders for path in sorted(folder.glob("epoch-*.jsonl"))):
        cases = read_cases(path)
        dice.shuffle(cases)
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            wanted = torch.tensor([case["labels"][0] for case in batch])
            functional.cross_entropy(logits_of(table, batch), wanted, reduction="sum").backward()
            optimiser.step()
            optimiser.zero_grad()
    return table.detach()


def fit_blend(network: Tensor, ngrams: Tensor, cases: list[Case]) -> tuple[Tensor, Tensor]:
    """Each route's share, and a bias for each class, since the training cases lean to the kinds that are hard."""
    shares, bias = torch.tensor([0.7, 0.3], requires_grad=True), torch.zeros(CLASSES - 1, requires_grad=True)
    wanted = torch.tensor([case["labels"][0] for case in cases])
    optimiser = torch.optim.Adam([shares, bias], 0.02)
    for _ in range(BLEND_STEPS):
        # Dev has no other languages, so their class takes no part.
        functional.cross_entropy((shares[0] * network + shares[1] * ngrams)[:, :-1] + bias, wanted).backward()
        optimiser.step()
        optimiser.zero_grad()
    return shares.detach(), functional.pad((bias - bias.mean()).detach(), (0, 1))


def mcnemar(first: Tensor, second: Tensor) -> str:
    """The exact test between two routes, given which cases each got right."""
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    chance = binomtest(only_first, max(1, only_first + only_second)).pvalue
    return f"only this right {only_first}, only the network {only_second}, p {chance:.2g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    table = fit(options.data)
    dev = read_cases(options.data[-1] / "dev.jsonl")
    network, _ = predict(load_checkpoint(options.checkpoint), dev)
    ngrams = logits_of(table, dev)
    shares, bias = fit_blend(network[:, 0], ngrams, dev)
    torch.save({"table": shares[1] * table, "network_share": shares[0], "bias": bias}, options.out)

    print("network:", summarise(dev, network))
    for name, logits in {"n-grams": ngrams, "both": shares[0] * network[:, 0] + shares[1] * ngrams + bias}.items():
        route = logits[:, None]
        print(f"{name}:", summarise(dev, route), "|", mcnemar(is_right(dev, route), is_right(dev, network)))


if __name__ == "__main__":
    main()
