data:
  calls: ledger.jsonl
  judgments: judgments.csv

claims:
  README.md:
    - under: Cost
      text: "{judgments} judgments in {calls} calls, which read {tokens} input tokens and cost ${dollars}"
      sql: |
        SELECT sum(questions) AS judgments, count(*) AS calls, sum(inputTokens) AS tokens,
               sum(inputTokens / 1e6 * iif(usdPerMtok > 0, usdPerMtok, 0.042)) AS dollars
        FROM calls WHERE ok

    - under: Accuracy by confidence
      table: {rows: confidence}
      cells: {95% interval: "{low}–{high}"}
      sql: |
        SELECT CASE WHEN confidence >= 0.9 THEN '0.9 and up'
                    WHEN confidence >= 0.7 THEN '0.7 to 0.9'
                    ELSE 'below 0.7' END AS confidence,
               count(*) AS judgments, avg(correct) AS accuracy,
               wilson_low(sum(correct), count(*)) AS low, wilson_high(sum(correct), count(*)) AS high
        FROM judgments GROUP BY 1

    - text: expected calibration error is {ece}
      sql: SELECT ece(correct, confidence) AS ece FROM judgments
