"""Packs encoded cases into dense batches. The remarks of a scene share one copy of its context."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import torch
from torch import Tensor

ROW_LENGTH = 160
# The context is placed after the longest remark, but for its start token.
CONTEXT_POSITION = 56
MOST_CANDIDATES = 4
MARKS = 18
HINTS = 8


class Token(TypedDict):
    id: int
    marks: int


class Candidate(TypedDict):
    start: int
    end: int
    hints: list[float]


class Case(TypedDict):
    text: str
    context: list[Token]
    remark: list[Token]
    candidates: list[Candidate]
    ngrams: list[int]
    labels: list[int]
    targets: list[int]


@dataclass
class Batch:
    cases: list[Case]
    ids: Tensor
    positions: Tensor
    marks: Tensor
    # Which tokens each token may attend to: the context sees itself, and a remark sees itself and its context.
    visible: Tensor
    in_context: Tensor
    # For each case: its first token among all the batch's tokens, and weights that average each candidate's tokens.
    firsts: Tensor
    spans: Tensor
    hints: Tensor


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


Group = list[Case]


def length_of(group: Group) -> int:
    return len(group[0]["context"]) + sum(len(case["remark"]) for case in group)


def pack(cases: list[Case], dice: random.Random) -> list[list[Group]]:
    """Rows of groups, where a group is remarks that share a context."""
    scenes: dict[str, list[Group]] = {}
    for case in dice.sample(cases, len(cases)):
        groups = scenes.setdefault(json.dumps(case["context"]), [])
        if groups and length_of([*groups[-1], case]) <= ROW_LENGTH:
            groups[-1].append(case)
        else:
            groups.append([case])

    rows: list[list[Group]] = []
    with_room: list[list[list[Group]]] = [[] for _ in range(ROW_LENGTH + 1)]
    for group in sorted((group for groups in scenes.values() for group in groups), key=length_of, reverse=True):
        length = length_of(group)
        room = next((room for room in range(length, ROW_LENGTH) if with_room[room]), ROW_LENGTH)
        if room == ROW_LENGTH:
            rows.append([])
        row = rows[-1] if room == ROW_LENGTH else with_room[room].pop()
        row.append(group)
        with_room[room - length].append(row)
    return dice.sample(rows, len(rows))


def collate(rows: list[list[Group]]) -> Batch:
    cases: list[Case] = []
    firsts: list[int] = []
    count = sum(len(group) for row in rows for group in row)
    spans = torch.zeros(count, MOST_CANDIDATES, len(rows) * ROW_LENGTH)
    hints = torch.zeros(count, MOST_CANDIDATES, HINTS)
    # For each token: id, position, marks, its group, and its remark within the group (0 in the context).
    cells: list[tuple[int, int, int, int, int]] = []
    for row in rows:
        for number, group in enumerate(row):
            origin = len(cells)
            for index, token in enumerate(group[0]["context"]):
                cells.append((token["id"], index and CONTEXT_POSITION + index, token["marks"], number, 0))
            for owner, case in enumerate(group, 1):
                for slot, candidate in enumerate(case["candidates"]):
                    start, end = origin + candidate["start"], origin + candidate["end"]
                    spans[len(cases), slot, start:end] = 1 / (end - start)
                    hints[len(cases), slot] = torch.tensor(candidate["hints"])
                cases.append(case)
                firsts.append(len(cells))
                cells += [(t["id"], index, t["marks"], number, owner) for index, t in enumerate(case["remark"])]
        cells += [(0, 0, 0, -1, 0)] * (-len(cells) % ROW_LENGTH)

    ids, positions, marks, groups, owners = torch.tensor(cells).view(len(rows), ROW_LENGTH, 5).unbind(-1)
    same_group = groups[:, :, None] == groups[:, None, :]
    visible = same_group & ((owners[:, :, None] == owners[:, None, :]) | (owners[:, None, :] == 0))
    bits = (marks[..., None] >> torch.arange(MARKS) & 1).float()
    return Batch(cases, ids, positions, bits, visible[:, None], owners == 0, torch.tensor(firsts), spans, hints)


def batches_of(cases: list[Case], rows_a_batch: int, dice: random.Random) -> list[list[list[Group]]]:
    rows = pack(cases, dice)
    return [rows[start : start + rows_a_batch] for start in range(0, len(rows), rows_a_batch)]
