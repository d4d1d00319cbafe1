# This repository is itself a publication: pubcheck release . --from examples/raw

datasets:
  - {files: results/timings.jsonl, schema: bench/timings.schema.json, unique: [job, size, tool, repetition]}

allow:
  - {check: page-text, files: examples/**, reason: the example's pages were written for it and are public}

accept:
  - {file: examples/paper/main.tex, text: "75.5", reason: stale on purpose so that the README can show trace finding it}

data:
  answers: examples/paper/results/{model}.csv
  timings: results/timings.jsonl
  medians:
    sql: |
      SELECT job, size, tool, max(inputBytes) / 1e6 AS mb, median(wallSeconds) AS wall, median(cpuSeconds) AS cpu,
             max(peakBytes) / 1e6 AS memory
      FROM timings GROUP BY job, size, tool
  repositories: bench/repositories.tsv
  checkouts:
    sql: |
      SELECT count(*) AS n, sum(a.mb) AS mb, sum(a.cpu) AS own, sum(b.cpu) AS theirs, sum(b.cpu) / sum(a.cpu) AS ratio,
             median(b.cpu / a.cpu) AS middle, sum(a.cpu > b.cpu) AS behind, max(a.memory) AS memory
      FROM repositories JOIN medians a ON a.job = 'real-' || repository JOIN medians b USING (job)
      WHERE a.tool = 'pubcheck' AND b.tool = 'betterleaks'
  # The packing step is what -o adds to a release.
  measured:
    sql: |
      SELECT job, size, tool, mb, wall, cpu, memory FROM medians
      UNION ALL
      SELECT job, size, 'packing', a.mb, a.wall - b.wall, a.cpu - b.cpu, a.memory
      FROM medians a JOIN medians b USING (job, size) WHERE a.tool = 'pubcheck' AND b.tool = 'pubcheck-without-packing'
  targets:
    sql: |
      WITH target (name, job, size, ours, peer, measure, wanted) AS (VALUES
        ('Scan prose', 'scan-prose', 'large', 'pubcheck', 'betterleaks', 'cpu', 10),
        ('Scan rows', 'scan-rows', 'large', 'pubcheck', 'betterleaks', 'cpu', 10),
        ('Scan rows, all checks', 'scan-rows', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 10),
        ('Scan ids, hashes, URLs and paths', 'scan-ids', 'large', 'pubcheck', 'betterleaks', 'cpu', 10),
        ('Source, all checks', 'scan-source', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 5),
        ('A few files, all checks', 'scan-small-files', 'small', 'pubcheck-all-checks', 'betterleaks', 'wall', 2),
        ('Scan history', 'history', 'large', 'pubcheck', 'betterleaks', 'wall', 5),
        ('Validate rows', 'validate-rows', 'large', 'pubcheck', 'ajv', 'cpu', 2),
        ('Strip snapshots', 'strip', 'large', 'pubcheck', 'jq', 'wall', 3),
        ('Strip snapshots full of links', 'strip-links', 'large', 'pubcheck', 'jq', 'wall', 3),
        ('Strip, beside Node', 'strip', 'large', 'pubcheck', 'node', 'wall', 2),
        ('Verify report.json', 'verify-report', 'large', 'pubcheck', 'jq', 'wall', 3),
        ('Join and AUC', 'verify-claims', 'large', 'pubcheck', 'pandas', 'wall', 2),
        ('Join and AUC, memory', 'verify-claims', 'large', 'pubcheck', 'pandas', 'memory', 10),
        ('Join and AUC, few rows', 'verify-claims', 'small', 'pubcheck', 'duckdb', 'wall', 5),
        ('Group JSON Lines', 'query-jsonl', 'large', 'pubcheck', 'duckdb', 'wall', 1 / 2.0),
        ('Group CSV', 'query-csv', 'large', 'pubcheck', 'duckdb', 'wall', 1 / 2.0),
        ('Group Parquet', 'query-parquet', 'large', 'pubcheck', 'duckdb', 'wall', 1 / 6.0),
        ('Pack', 'pack', 'large', 'packing', 'tar-zstd-b3sum', 'wall', 1))
      SELECT *, theirs / own AS ratio FROM (
        SELECT name, a.mb, peer, measure, wanted,
               CASE measure WHEN 'cpu' THEN a.cpu WHEN 'wall' THEN a.wall ELSE a.memory END AS own,
               CASE measure WHEN 'cpu' THEN b.cpu WHEN 'wall' THEN b.wall ELSE b.memory END AS theirs
        FROM target JOIN measured a USING (job, size) JOIN measured b USING (job, size)
        WHERE a.tool = ours AND b.tool = peer)

claims:
  examples/paper/main.tex:
    - under: tab:main
      table: {rows: model}
      sql: |
        SELECT model, avg(gold = answer) FILTER (WHERE task = 'arithmetic') AS Arithmetic,
               avg(gold = answer) FILTER (WHERE task = 'geography') AS Geography,
               avg(gold = answer) FILTER (WHERE task = 'logic') AS Logic,
               avg(gold = answer) AS Overall, median(seconds) AS "Time (s)"
        FROM answers GROUP BY model
    - text: the same {n} multiple-choice questions
      sql: SELECT DISTINCT count(*) AS n FROM answers GROUP BY model
    - text: The large model reaches {share} overall
      sql: SELECT avg(gold = answer) AS share FROM answers WHERE model = 'large'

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
    - under: Speed
      text: "On {n} public repositories, a plain pubcheck takes {ratio} times less CPU time"
      sql: SELECT n, ratio FROM checkouts
    - under: Speed
      text: It is the slower on {behind} of them
      sql: SELECT behind FROM checkouts
    - under: Speed
      table: {rows: job}
      labels:
        Times less: ratio
        Look for leaks in prose: Scan prose
        Check rows against a schema: Validate rows
        Strip the text from saved pages: Strip snapshots
        Recompute an AUC over a million rows: Join and AUC
      sql: |
        SELECT name AS job, mb AS "Input MB", ratio FROM targets
        WHERE name IN ('Scan prose', 'Validate rows', 'Strip snapshots', 'Join and AUC')

  docs/performance.md:
    - text: On {n} public repositories with {mb} MB of files
      sql: SELECT n, mb FROM checkouts
    - text: takes {own} s of CPU time and betterleaks dir takes {theirs} s, which is {ratio} times as much
      sql: SELECT own, theirs, ratio FROM checkouts
    - text: For the median repository it is {middle} times. pubcheck is the slower on {behind} of them
      sql: SELECT middle, behind FROM checkouts
    - text: The largest run takes {memory} MB
      sql: SELECT memory FROM checkouts
    - under: Real repositories
      table: {rows: kind}
      labels:
        Notebooks with plots: shape-notebooks
        CSV with 300 columns: shape-wide-csv
        Parquet, which only pubcheck decodes: shape-parquet
        PDF, which only pubcheck reads: shape-pdf
        Files of 100 bytes: shape-tiny-files
      sql: |
        SELECT job AS kind, a.mb / a.cpu AS pubcheck, CASE WHEN job != 'shape-pdf' THEN b.mb / b.cpu END AS betterleaks
        FROM medians a JOIN medians b USING (job, size)
        WHERE job LIKE 'shape-%' AND size = 'large' AND a.tool = 'pubcheck' AND b.tool = 'betterleaks'
    - under: Targets
      table: {rows: job}
      sql: |
        SELECT name AS job, mb AS "Input MB", measure, own AS pubcheck, theirs AS "The peer", ratio AS "Times less",
               wanted AS target
        FROM targets
    - under: Growth and memory
      table: {rows: job}
      cells: {"Memory, usual / large": "{usual} / {large}"}
      sql: |
        SELECT job, l.mb AS "Large input MB", l.cpu, l.cpu / u.cpu AS "CPU grows by", u.memory AS usual, l.memory AS large
        FROM medians u JOIN medians l USING (job, tool)
        WHERE tool = 'pubcheck' AND u.size = 'usual' AND l.size = 'large' AND job IN (
          'scan-prose', 'shape-tiny-files', 'history', 'anonymous', 'raw', 'fix', 'validate-array', 'strip', 'strip-document',
          'strip-files', 'seal', 'restore', 'drift-edited', 'drift-rewritten', 'verify-report', 'verify-claims', 'latex', 'trace')
    - text: All rows come from one run
      sql: SELECT count(DISTINCT started) = 1 AS holds FROM timings
