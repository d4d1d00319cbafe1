"""Check the AUC of each judge in a folder's README.md with pandas and scikit-learn."""

import sys
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score


def main(folder: Path) -> None:
    rows = pd.read_json(folder / "rows.jsonl", lines=True)
    labels = pd.read_json(folder / "labels.jsonl", lines=True)
    joined = rows[["judge", "taskId", "itemId", "prob"]].merge(labels, on=["taskId", "itemId"])
    readme = (folder / "README.md").read_text()
    for judge, group in joined.groupby("judge"):
        line = f"| {judge} | {roc_auc_score(group.relevance >= 2, group.prob):.6f} |"
        if line not in readme:
            sys.exit(f"README.md lacks {line}")


main(Path(sys.argv[1]))
