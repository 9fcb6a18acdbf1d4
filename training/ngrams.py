"""The other route: logistic regression over n-grams and the network's overlap marks, compared with checkpoints."""

import argparse
from pathlib import Path

import torch
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from batches import MARKS, Case, read_cases
from network import CLASSES, load_checkpoint
from train import is_right, predict, summarise


def features(case: Case) -> list[str]:
    text = f"^{case['text'].lower()}$"
    ids = [token["id"] for token in case["remark"]]
    marks = {f"mark {bit}" for token in case["remark"] for bit in range(MARKS) if token["marks"] >> bit & 1}
    return [
        *(text[start : start + size] for size in (1, 2, 3, 4) for start in range(len(text) - size + 1)),
        *(f"words {ids[start : start + size]}" for size in (1, 2) for start in range(len(ids))),
        *(f"word {token['id']} {token['marks']}" for token in case["remark"] if token["marks"]),
        *marks,
    ]


def mcnemar(first: Tensor, second: Tensor) -> str:
    """The exact test between two routes, given which cases each got right."""
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    chance = binomtest(only_first, max(1, only_first + only_second)).pvalue
    return f"only this right {only_first}, only the other {only_second}, p {chance:.2g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    options = parser.parse_args()
    train, dev = read_cases(options.data / "epoch-0.jsonl"), read_cases(options.data / "dev.jsonl")
    vectoriser = TfidfVectorizer(analyzer=features, min_df=2, sublinear_tf=True)
    model = LogisticRegression(C=20, max_iter=150)
    model.fit(vectoriser.fit_transform(train), [case["labels"][0] for case in train])
    logits = torch.full((len(dev), 1, CLASSES), -30.0)
    logits[:, 0, model.classes_] = torch.tensor(model.predict_log_proba(vectoriser.transform(dev))).float()
    network = predict(load_checkpoint(options.checkpoint), dev)[0][:, :1]
    print("network:", summarise(dev, network))
    for name, route in {"n-grams": logits, "both": 0.75 * network + 0.35 * logits}.items():
        print(f"{name}:", summarise(dev, route), "|", mcnemar(is_right(dev, route), is_right(dev, network)))


if __name__ == "__main__":
    main()
