"""Prunes the base model's 250,000 pieces to those that Chinese and English need, as weights/vocabulary.tsv."""

import json
import re
import unicodedata
from collections import Counter
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from network import BASE_MODEL

ROOT = Path(__file__).parent.parent
# Only its word list is used, to tell which of the base model's pieces are English.
ENGLISH_WORDS_FROM = "google-bert/bert-base-uncased"
SPECIAL = ["<s>", "</s>", "<unk>"]
HAN = re.compile(r"[\u4e00-\u9fff]+")


def training_texts() -> list[str]:
    texts: list[str] = []
    for path in sorted((ROOT / "training/cases/train").glob("*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            texts.append(case["text"])
            texts += [f"{e['task']} {e['running']}" for e in case["context"]["executors"]]
    return texts


def english_words() -> list[str]:
    vocabulary = Tokenizer.from_file(hf_hub_download(ENGLISH_WORDS_FROM, "tokenizer.json")).get_vocab()
    return [word for word in vocabulary if word.isascii() and word.isalpha()]


def is_common_chinese(piece: str) -> bool:
    """Simplified words, and single characters of either script."""
    if not HAN.fullmatch(piece.removeprefix("▁")):
        return False
    return len(piece) == 1 or piece.removeprefix("▁").encode("gb2312", "replace").count(b"?") == 0


def main() -> None:
    path = hf_hub_download(BASE_MODEL, "tokenizer.json")
    scores: dict[str, float] = dict(json.loads(Path(path).read_text(encoding="utf-8"))["model"]["vocab"])
    tokenizer = Tokenizer.from_file(path)
    texts = [unicodedata.normalize("NFKC", text).lower() for text in {*training_texts(), *english_words()}]
    used = Counter(piece for encoding in tokenizer.encode_batch(texts) for piece in encoding.tokens)

    def wanted(piece: str, score: float) -> bool:
        if len(piece) == 1 and (piece.isascii() or "à" <= piece <= "ÿ" or piece in "▁¶…"):
            return True
        return piece in used or (is_common_chinese(piece) and score > -14.5)

    kept = [(piece, score) for piece, score in scores.items() if piece not in SPECIAL and wanted(piece, score)]
    rows = [(piece, 0.0) for piece in SPECIAL] + kept
    lines = "".join(f"{piece}\t{score:.2f}\n" for piece, score in rows)
    (ROOT / "weights/vocabulary.tsv").write_text(lines, encoding="utf-8")
    print(f"{len(rows)} pieces, {sum(bool(HAN.search(piece)) for piece, _ in rows)} of them Chinese")


if __name__ == "__main__":
    main()
