"""Fine-tunes the network on the epochs that prepare.ts wrote."""

import argparse
import random
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from batches import Batch, Case, batches_of, collate, read_cases
from network import BASE_MODEL, CLASSES, Network

# The kind of each class in src/triage/embedded/labels.ts.
KINDS = functional.one_hot(torch.tensor([0, 0, 0, 0, 1, 2, 2, 2, 3, 4, 5, 6])).float()
SMOOTHING = 0.03
WARM_UP_STEPS = 100
# The checkpoint is a running average of the weights, over about this many steps.
AVERAGED_STEPS = 200


def loss_of(batch: Batch, acts: Tensor, targets: Tensor) -> Tensor:
    wanted = functional.one_hot(torch.tensor([case["labels"] for case in batch.cases]), CLASSES).float()
    wanted = wanted * (1 - SMOOTHING) + SMOOTHING / CLASSES
    by_class = -(wanted * acts.log_softmax(-1)).sum(-1)
    by_kind = -((wanted[:, 0] @ KINDS) * (acts[:, 0].softmax(-1) @ KINDS).log()).sum(-1)
    aimed = torch.tensor([case["targets"] for case in batch.cases])
    by_target = functional.cross_entropy(targets.flatten(0, 1), aimed.flatten(), reduction="sum")
    return by_class[:, 0].sum() * 0.6 + by_kind.sum() * 0.4 + by_class[:, 1].sum() * 0.5 + by_target * 0.5


def predict(network: Network, cases: list[Case]) -> tuple[Tensor, Tensor]:
    """The logits of acts and targets, in the order of the cases."""
    network.eval()
    found: dict[int, tuple[Tensor, Tensor]] = {}
    for rows in batches_of(cases, 8, random.Random(0)):
        batch = collate(rows)
        with torch.no_grad():
            acts, targets = network(batch)
        found.update({id(case): (acts[index], targets[index]) for index, case in enumerate(batch.cases)})
    return torch.stack([found[id(case)][0] for case in cases]), torch.stack([found[id(case)][1] for case in cases])


def first_kinds(cases: list[Case], acts: Tensor) -> tuple[Tensor, Tensor]:
    """Of each case's first act: the chance given to each kind, and the right kind."""
    return acts[:, 0].softmax(-1) @ KINDS, KINDS[torch.tensor([case["labels"][0] for case in cases])].argmax(-1)


def is_right(cases: list[Case], acts: Tensor) -> Tensor:
    kinds, wanted = first_kinds(cases, acts)
    return kinds.argmax(-1) == wanted


def summarise(cases: list[Case], acts: Tensor) -> str:
    kinds, wanted = first_kinds(cases, acts)
    return (
        f"accuracy {is_right(cases, acts).float().mean():.4f} log loss {functional.nll_loss(kinds.log(), wanted):.4f}"
    )


def optimiser_for(network: Network, rate: float, decay: float) -> torch.optim.AdamW:
    """Lower layers, which hold what pretraining taught, learn more slowly than upper and new ones."""
    depth = len(network.layers)
    groups = [
        {"params": layer.parameters(), "lr": rate * decay ** (depth - 1 - i)} for i, layer in enumerate(network.layers)
    ]
    groups.append({"params": [network.positions, *network.norm.parameters()], "lr": rate * decay**depth})
    # No decay, so that a word which no case uses stays where pretraining left it.
    groups.append({"params": [network.words], "lr": rate * decay**depth, "weight_decay": 0.0})
    groups.append({"params": [network.marks, *network.acts.parameters()], "lr": 1e-3})
    groups.append({"params": network.pointer.parameters(), "lr": 3e-4})
    return torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--base", default=BASE_MODEL)
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from")
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--context-depth", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--last-rate", type=float, default=0.0, help="where the rate ends, as a share of its peak")
    parser.add_argument("--decay", type=float, default=0.85)
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--rows", type=int, default=12)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)
    dice = random.Random(0)

    shape = {"base": options.base, "depth": options.depth, "context_depth": options.context_depth}
    network = Network(**shape, dropout=options.dropout)
    if options.start:
        network.load_state_dict(torch.load(options.start)["state"])
    dev = read_cases(options.data / "dev.jsonl")
    optimiser = optimiser_for(network, options.rate, options.decay)
    peaks = [group["lr"] for group in optimiser.param_groups]
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS))

    began = time.monotonic()
    for epoch in range(options.epochs):
        cases = read_cases(options.data / f"epoch-{epoch}.jsonl")
        batches = batches_of(cases, options.rows, dice)
        network.train()
        total = 0.0
        for step, rows in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / options.epochs
            warmth = min(1, (epoch * len(batches) + step + 1) / WARM_UP_STEPS)
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * warmth * (1 - progress * (1 - options.last_rate))
            batch = collate(rows)
            loss = loss_of(batch, *network(batch))
            (loss * len(batches) / len(cases)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            averaged.update_parameters(network)
            total += loss.item()
        acts, _ = predict(averaged.module, dev)
        seconds = f"{time.monotonic() - began:.0f} s ({time.process_time():.0f} s of CPU)"
        print(
            f"epoch {epoch}: {seconds}, training loss {total / len(cases):.3f}, dev {summarise(dev, acts)}", flush=True
        )
        torch.save({"shape": shape, "state": averaged.module.state_dict()}, options.out)


if __name__ == "__main__":
    main()
