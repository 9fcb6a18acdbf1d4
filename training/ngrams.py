"""The baseline route: logistic regression over n-grams and the same overlap marks that the network gets."""

import argparse
from pathlib import Path

import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from batches import MARKS, Case, read_cases
from network import CLASSES
from train import summarise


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoints", type=Path, nargs="*", help="networks trained on that data, to ensemble with")
    options = parser.parse_args()
    train, dev = read_cases(options.data / "epoch-0.jsonl"), read_cases(options.data / "dev.jsonl")
    vectoriser = TfidfVectorizer(analyzer=features, min_df=2, sublinear_tf=True)
    model = LogisticRegression(C=20, max_iter=150)
    model.fit(vectoriser.fit_transform(train), [case["labels"][0] for case in train])
    logits = torch.full((len(dev), 1, CLASSES), -30.0)
    logits[:, 0, model.classes_] = torch.tensor(model.predict_log_proba(vectoriser.transform(dev))).float()
    print("n-grams:", summarise(dev, logits))
    for path in options.checkpoints:
        network = torch.load(path)["dev"][:, :1]
        print(
            f"{path.stem}:", summarise(dev, network), "| with n-grams:", summarise(dev, 0.75 * network + 0.35 * logits)
        )


if __name__ == "__main__":
    main()
