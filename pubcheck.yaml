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
             max(peakBytes) / 1e6 AS memory, max(findings) AS findings, count(*) AS runs
      FROM timings GROUP BY job, size, tool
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
        ('Scan prose, all checks', 'scan-prose', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 10),
        ('Scan rows', 'scan-rows', 'large', 'pubcheck', 'betterleaks', 'cpu', 10),
        ('Scan rows, all checks', 'scan-rows', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 10),
        ('Scan source', 'scan-source', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 5),
        ('Scan gzip', 'scan-gzip', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 1),
        ('Scan many small files', 'scan-small-files', 'large', 'pubcheck-all-checks', 'betterleaks', 'cpu', 1),
        ('Scan a few small files', 'scan-small-files', 'small', 'pubcheck-all-checks', 'betterleaks', 'wall', 2),
        ('Scan history', 'history', 'large', 'pubcheck', 'betterleaks', 'wall', 5),
        ('Validate rows', 'validate-rows', 'large', 'pubcheck', 'ajv', 'cpu', 2),
        ('Validate rows, with leak checks', 'validate-rows', 'large', 'pubcheck-with-leaks', 'ajv', 'cpu', 2),
        ('Validate an array', 'validate-array', 'large', 'pubcheck', 'ajv', 'cpu', 2),
        ('Strip, beside jq', 'strip', 'large', 'pubcheck', 'jq', 'wall', 3),
        ('Strip, beside Node', 'strip', 'large', 'pubcheck', 'node', 'wall', 2),
        ('Verify report.json', 'verify-report', 'large', 'pubcheck', 'jq', 'wall', 3),
        ('Claims, beside pandas', 'verify-claims', 'large', 'pubcheck', 'pandas', 'wall', 2),
        ('Claims, memory', 'verify-claims', 'large', 'pubcheck', 'pandas', 'memory', 10),
        ('Claims, beside DuckDB', 'verify-claims', 'large', 'pubcheck', 'duckdb', 'wall', NULL),
        ('Claims, few rows', 'verify-claims', 'small', 'pubcheck', 'duckdb', 'wall', 5),
        ('Pack', 'pack', 'large', 'packing', 'tar-zstd-b3sum', 'wall', 1),
        ('Drift, rewritten page', 'drift-rewritten', 'large', 'pubcheck', 'tenth-of-every-window', 'cpu', 1))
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
      table: {rows: job}
      labels: {Times less: ratio}
      sql: |
        SELECT name AS job, mb AS "Input MB", ratio FROM targets WHERE name IN
          ('Scan prose', 'Scan rows', 'Validate rows', 'Strip, beside Node', 'Verify report.json', 'Claims, beside pandas')

  docs/performance.md:
    - under: Targets
      table: {rows: job}
      sql: |
        SELECT name AS job, mb AS "Input MB", measure, own AS pubcheck, theirs AS "The peer", ratio AS "Times less",
               wanted AS target, CASE WHEN ratio >= wanted THEN 'yes' WHEN ratio < wanted THEN 'no' END AS met
        FROM targets
    - under: Growth
      table: {rows: job}
      cells: {Memory MB: "{small} / {usual} / {large}"}
      sql: |
        SELECT job, l.mb / u.mb AS input, l.cpu / u.cpu AS cpu, l.wall / u.wall AS wall,
               s.memory AS small, u.memory AS usual, l.memory AS large
        FROM medians s JOIN medians u USING (job, tool) JOIN medians l USING (job, tool)
        WHERE tool = 'pubcheck' AND s.size = 'small' AND u.size = 'usual' AND l.size = 'large'
    - under: Every tool
      table: {rows: [job, tool]}
      cells: {Small: "{small_wall} / {small_cpu}", Usual: "{usual_wall} / {usual_cpu}", Large: "{large_wall} / {large_cpu}"}
      sql: |
        SELECT job, tool,
               max(wall) FILTER (WHERE size = 'small') AS small_wall, max(cpu) FILTER (WHERE size = 'small') AS small_cpu,
               max(wall) FILTER (WHERE size = 'usual') AS usual_wall, max(cpu) FILTER (WHERE size = 'usual') AS usual_cpu,
               max(wall) FILTER (WHERE size = 'large') AS large_wall, max(cpu) FILTER (WHERE size = 'large') AS large_cpu,
               max(findings) FILTER (WHERE size = 'usual') AS findings
        FROM medians GROUP BY job, tool
    - text: All rows come from one run
      sql: SELECT count(DISTINCT started) = 1 AS holds FROM timings
