"""The network. src/triage/embedded/network.ts computes the same function, and a test holds the two together."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from batches import HINTS, MARKS, ROW_LENGTH, Batch

BASE_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
VOCABULARY = Path(__file__).parent.parent / "weights/vocabulary.tsv"
HEADS = 12
CLASSES = 12
EPSILON = 1e-12


class Layer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.value = nn.Linear(width, width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width, EPSILON)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)
        self.down_norm = nn.LayerNorm(width, EPSILON)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, visible: Tensor, wanted: Tensor | None) -> Tensor:
        """The next states of the `wanted` tokens, or of all, as one row a token."""
        query, key, value = (
            linear(states).view(len(visible), ROW_LENGTH, HEADS, -1).transpose(1, 2)
            for linear in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, visible)
        attended = attended.transpose(1, 2).reshape(states.shape)
        if wanted is not None:
            states, attended = states[wanted], attended[wanted]
        states = self.mix_norm(states + self.dropout(self.mix(attended)))
        return self.down_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))


BASE_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


class Network(nn.Module):
    """A pretrained encoder with heads for two acts and their targets. The context stops at `context_depth` layers."""

    def __init__(self, base: str, depth: int, context_depth: int, dropout: float = 0.1) -> None:
        super().__init__()
        weights = {name: t.float() for name, t in load_file(hf_hub_download(base, "model.safetensors")).items()}
        config = json.loads(Path(hf_hub_download(base, "config.json")).read_text())
        pieces = json.loads(Path(hf_hub_download(base, "tokenizer.json")).read_text(encoding="utf-8"))["model"]["vocab"]
        base_ids = {piece: index for index, (piece, _) in enumerate(pieces)}
        kept = [base_ids[line.split("\t")[0]] for line in VOCABULARY.read_text(encoding="utf-8").split("\n") if line]
        width = config["hidden_size"]
        first_position = 2 if config["model_type"] == "xlm-roberta" else 0
        positions = weights["embeddings.position_embeddings.weight"][first_position:][:ROW_LENGTH]

        self.context_depth = context_depth
        self.words = nn.Parameter(weights["embeddings.word_embeddings.weight"][kept])
        self.positions = nn.Parameter(positions + weights["embeddings.token_type_embeddings.weight"][0])
        self.marks = nn.Parameter(torch.zeros(MARKS, width))
        self.norm = nn.LayerNorm(width, EPSILON)
        self.norm.load_state_dict({part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(width, dropout) for _ in range(depth))
        for index, layer in enumerate(self.layers):
            layer.load_state_dict(
                {
                    f"{ours}.{part}": weights[f"encoder.layer.{index}.{theirs}.{part}"]
                    for ours, theirs in BASE_NAMES.items()
                    for part in ("weight", "bias")
                }
            )
        self.dropout = nn.Dropout(dropout)
        self.acts = nn.Linear(width, 2 * CLASSES)
        # For each act: a vector to match against a candidate's tokens, a weight for each hint, and no target's score.
        self.pointer = nn.Linear(width, 2 * (width + HINTS + 4))
        nn.init.zeros_(self.pointer.weight)
        with torch.no_grad():
            self.pointer.bias.zero_()
            self.pointer.weight[:width] = torch.eye(width)
            self.pointer.bias[width : width + HINTS] = torch.tensor([2.0, 2, 1, 0, 0, 1, 1, -1])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Logits of the acts, [case, act, class], and of their targets, [case, act, no target and each candidate]."""
        embedded = (
            functional.embedding(batch.ids, self.words) + self.positions[batch.positions] + batch.marks @ self.marks
        )
        states = self.dropout(self.norm(embedded)).flatten(0, 1)
        remark = (~batch.in_context).flatten().nonzero()[:, 0]
        for index, layer in enumerate(self.layers[:-1]):
            if index < self.context_depth:
                states = layer(states, batch.visible, None)
            else:
                states = states.index_copy(0, remark, layer(states, batch.visible, remark))
        summary = self.dropout(self.layers[-1](states, batch.visible, batch.firsts))

        width = summary.shape[1]
        match, weights, nobody = self.pointer(summary).view(len(summary), 2, -1).split([width, HINTS, 4], -1)
        scores = match @ (batch.spans @ states).mT / width**0.5 + weights @ batch.hints.mT
        scores = scores.masked_fill(batch.spans.sum(-1)[:, None] == 0, -1e4)
        return self.acts(summary).view(-1, 2, CLASSES), torch.cat([nobody[..., :1], scores], -1)


def load_checkpoint(path: Path) -> Network:
    checkpoint = torch.load(path)
    network = Network(**checkpoint["shape"])
    network.load_state_dict(checkpoint["state"])
    return network
