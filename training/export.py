"""Writes a checkpoint as 8-bit weights, with the outputs that the TypeScript network must match."""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from batches import CONTEXT_POSITION, read_cases
from network import CLASSES, HEADS, Network, load_checkpoint
from ngrams import logits_of
from train import predict

ROOT = Path(__file__).parent.parent
PARITY_CASES = 12


def quantise(matrix: nn.Parameter) -> tuple[Tensor, Tensor]:
    """8-bit rows and their scales. The matrix is rounded in place, so the network now computes what ships."""
    scales = matrix.data.abs().amax(1).clamp(min=1e-12) / 127
    rounded = (matrix.data / scales[:, None]).round()
    matrix.data = rounded * scales[:, None]
    return rounded.to(torch.int8), scales


def tensors_of(network: Network) -> dict[str, Tensor]:
    tensors = dict(network.state_dict())
    tensors["words"], tensors["words.scale"] = quantise(network.words)
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear) and isinstance(module.weight, nn.Parameter):
            rounded, tensors[f"{name}.scale"] = quantise(module.weight)
            # The tiled order that `linear` in assembly/kernels.ts reads.
            tensors[f"{name}.weight"] = rounded.view(-1, 8, module.in_features // 2, 2).transpose(1, 2).contiguous()
    return tensors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("ngrams", type=Path)
    options = parser.parse_args()
    network = load_checkpoint(options.checkpoint)
    blend = torch.load(options.ngrams)
    # The blend goes into the first act's head, so that the two routes' logits need only be added.
    network.acts.weight.data[:CLASSES] *= blend["network_share"]
    network.acts.bias.data[:CLASSES] = network.acts.bias.data[:CLASSES] * blend["network_share"] + blend["bias"]

    shape = {
        "depth": len(network.layers),
        "contextDepth": network.context_depth,
        "contextPosition": CONTEXT_POSITION,
        "heads": HEADS,
    }
    tensors = tensors_of(network)
    by_class = nn.Parameter(blend["table"].T)
    rounded, tensors["ngrams.scale"] = quantise(by_class)
    tensors["ngrams"] = rounded.T.contiguous()
    save_file(tensors, ROOT / "weights/triage.safetensors", {"shape": json.dumps(shape)})

    dev = read_cases(options.data / "dev.jsonl")
    cases = [
        case
        for several in (True, False)
        for case in [c for c in dev if bool(c["candidates"]) == several][::25][: PARITY_CASES // 2]
    ]
    lines = []
    all_acts, all_targets = predict(network, cases)
    all_acts[:, 0] += logits_of(by_class.data.T, cases)
    for case, acts, targets in zip(cases, all_acts, all_targets, strict=True):
        outputs = {"acts": acts, "targets": targets[:, : 1 + len(case["candidates"])]}
        logits = {name: rows.double().round(decimals=3).tolist() for name, rows in outputs.items()}
        given = {"context": case["context"], "remark": case["remark"], "candidates": case["candidates"]}
        given["ngrams"] = case["ngrams"]
        lines.append(json.dumps({"input": given, "logits": logits}, separators=(",", ":")) + "\n")
    (ROOT / "test/triage/parity.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
