"""Trains the n-gram table, a linear model that tempers the network where it is too sure, and compares the routes."""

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

# As in src/triage/embedded/ngrams.ts and network.ts.
BUCKETS = 2**17
NETWORK_SHARE = 0.7
NGRAM_SHARE = 0.4
BATCH = 64
RATE = 0.3


def logits_of(table: Tensor, cases: list[Case]) -> Tensor:
    """Of the first act only."""
    counts = [len(case["ngrams"]) for case in cases]
    rows = torch.tensor([row for case in cases for row in case["ngrams"]])
    sums = functional.embedding_bag(rows, table, torch.tensor([0, *accumulate(counts[:-1])]), mode="sum")
    return sums / torch.tensor(counts)[:, None].sqrt()


def blend(acts: Tensor, table: Tensor, cases: list[Case]) -> Tensor:
    return torch.stack([NETWORK_SHARE * acts[:, 0] + NGRAM_SHARE * logits_of(table, cases), acts[:, 1]], 1)


def fit(data: Path) -> Tensor:
    table = torch.zeros(BUCKETS, CLASSES, requires_grad=True)
    optimiser = torch.optim.Adagrad([table], RATE, initial_accumulator_value=1e-3, fused=True)
    dice = random.Random(0)
    for path in sorted(data.glob("epoch-*.jsonl")):
        cases = read_cases(path)
        dice.shuffle(cases)
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            wanted = torch.tensor([case["labels"][0] for case in batch])
            functional.cross_entropy(logits_of(table, batch), wanted, reduction="sum").backward()
            optimiser.step()
            optimiser.zero_grad()
    return table.detach()


def mcnemar(first: Tensor, second: Tensor) -> str:
    """The exact test between two routes, given which cases each got right."""
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    chance = binomtest(only_first, max(1, only_first + only_second)).pvalue
    return f"only this right {only_first}, only the network {only_second}, p {chance:.2g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    table = fit(options.data)
    torch.save(table, options.out)

    dev = read_cases(options.data / "dev.jsonl")
    network, _ = predict(load_checkpoint(options.checkpoint), dev)
    print("network:", summarise(dev, network))
    for name, route in {"n-grams": logits_of(table, dev)[:, None], "both": blend(network, table, dev)}.items():
        print(f"{name}:", summarise(dev, route), "|", mcnemar(is_right(dev, route), is_right(dev, network)))


if __name__ == "__main__":
    main()
