# This repository is itself a publication: pubcheck release . --from examples/raw

allow:
  - {check: page-text, files: examples/**, reason: the example's pages were written for it and are public}

claims:
  README.md:
    - under: The example
      text: "{tasks} search tasks"
      sql: SELECT count(*) AS tasks FROM tasks
    - under: The example
      text: "{candidates} model-labelled results, {relevant} of them relevant"
      sql: SELECT count(*) AS candidates, sum(relevance >= 2) AS relevant FROM labels
    - under: The example
      table: {rows: judge}
      labels: {Word overlap: overlap}
      sql: |
        SELECT judge, roc_auc(relevance >= 2, prob) AS AUC, brier(relevance >= 2, prob) AS "Brier score",
               accuracy(relevance >= 2, prob >= 0.5) AS Accuracy
        FROM rows r JOIN labels l ON l.taskId = r.taskId AND l.canonicalUrl = canonical_url(r.itemId)
        WHERE rubricId = 'gate.relevance.v1' GROUP BY judge
