"""Check the AUC of each judge in a folder's README.md with DuckDB."""

import os
import sys
from pathlib import Path

import duckdb

# The rank-sum formula, over runs of equal probabilities.
SQL = """
WITH runs AS (
  SELECT judge, prob, count(*) AS n, count(*) FILTER (relevance >= 2) AS positives
  FROM 'rows.jsonl' JOIN 'labels.jsonl' USING (taskId, itemId) GROUP BY ALL),
ranked AS (
  SELECT *, sum(n) OVER (PARTITION BY judge ORDER BY prob) - (n - 1) / 2 AS rank FROM runs)
SELECT judge, (sum(positives * rank) - sum(positives) * (sum(positives) + 1) / 2)
              / (sum(positives) * sum(n - positives))
FROM ranked GROUP BY judge
"""


def main(folder: Path) -> None:
    os.chdir(folder)
    readme = Path("README.md").read_text()
    for judge, auc in duckdb.sql(SQL).fetchall():
        line = f"| {judge} | {auc:.6f} |"
        if line not in readme:
            sys.exit(f"README.md lacks {line}")


main(Path(sys.argv[1]))
