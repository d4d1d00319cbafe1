package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func TestOnlyASelectRuns(t *testing.T) {
	db := oneTable(t, "t.jsonl", "t.jsonl", `{"a":1}`)
	const refused = "error: only a SELECT"
	expect(t, db,
		"SELECT a FROM t;", "1",
		"ATTACH 'other.db' AS other", refused,
		"/* SELECT */ PRAGMA database_list", refused,
		"VACUUM INTO 'copy.db'", refused,
		"EXPLAIN SELECT 1", refused,
		"SELECT 1; DROP TABLE t", refused,
		"WITH u AS (SELECT 1) DELETE FROM t", refused,
		"SELECT * FROM pragma_database_list", refused,
		"SELECT readfile('t.jsonl')", "error: cannot reach files",
		"SELECT load_extension('x')", "error: cannot reach files",
		"SELECT 1) UNION SELECT (2", "error: syntax error",
		"SELECT :a", "error: no parameters",
		" -- nothing", "error: empty",
		"SELECT a FROM t", "1",
	)
}

func TestNothingDependsOnChanceOrTheClock(t *testing.T) {
	expect(t, mustOpen(t, folder()),
		"SELECT random()", "error: another result on each run",
		"SELECT current_timestamp", "error: another result on each run",
		"SELECT date()", "error: the clock",
		"SELECT strftime('%Y')", "error: the clock",
		"SELECT strftime('%Y', 'NOW')", "error: the clock",
		"SELECT datetime(0, 'unixepoch', 'localtime')", "error: the clock",
		"SELECT date('2026-01-31', '+1 day'), strftime('%Y', '2026-01-31'), 'now'", "'2026-02-01' '2026' 'now'",
	)
}

func limited(t *testing.T, bounds limits) *DB {
	t.Helper()
	db, err := openFolder(t, folder("t.jsonl", `{"a":1}`, "pubcheck.yaml",
		"data: {t: t.jsonl, all_numbers: {sql: '"+endless+"SELECT i FROM n'}}"), bounds)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestMemoryLimitsEndInAnErrorAndTheNextQueryRuns(t *testing.T) {
	for sql, message := range map[string]string{
		endless + "SELECT printf('%1000d', i) FROM n ORDER BY -i": "memory limit of 2 MiB",
		endless + "SELECT i FROM n":                               "result passed the limit of 3 MiB",
		endless + "SELECT median(i) FROM n":                       "memory limit of 2 MiB",
		"SELECT max(i) FROM all_numbers":                          "memory limit of 1 MiB",
		"SELECT length(zeroblob(1000000000))":                     "a value passed the limit",
	} {
		db := limited(t, limits{tableBytes: 1 << 20, workBytes: 2 << 20, resultBytes: 3 << 20, steps: 1e9})
		expect(t, db, "SELECT a FROM t", "1", sql, "error: "+message, "SELECT median(a) FROM t", "1.0")
	}
}

func TestDataPastTheMemoryLimit(t *testing.T) {
	db := oneTable(t, "t.jsonl", "t.jsonl", strings.Repeat(`{"p":0.5}`+"\n", 100_000))
	db.limits.tableBytes = 1 << 20
	expect(t, db, "SELECT count(*) FROM t", "100000", "SELECT sum(p) FROM t", "error: the tables passed the memory limit of 1 MiB")
}

func counting(to int) string {
	return fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) ", to)
}

func TestTheLimitCountsWork(t *testing.T) {
	db := limited(t, defaultLimits())
	db.limits.steps = 2e6
	expect(t, db,
		counting(20_000)+"SELECT count(*) FROM n", "20000",
		endless+"SELECT count(*) FROM n", "error: work limit of 2 million steps",
		"SELECT a FROM t", "1",
		counting(5000)+"SELECT bootstrap_low(i) FROM n", "error: work limit",
		"SELECT 1", "error: not run")
}

// Computed anew for each row, these would take 200 million steps.
func TestRunningStatisticsTakeLinearWork(t *testing.T) {
	db := limited(t, defaultLimits())
	db.limits.steps = 3e6
	for function, want := range map[string]string{"median(i)": "5000.5", "stddev_samp(i)": "2886.9", "percentile(i, 0)": "1.0"} {
		expect(t, db, counting(10_000)+"SELECT max(m) FROM (SELECT "+function+" OVER (ORDER BY i) AS m FROM n)", want)
	}
	expect(t, db, counting(10_000)+"SELECT max(m) FROM (SELECT geomean(i) OVER (ORDER BY i) AS m FROM n)", "error: work limit")
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := mustOpen(t, folder()).Select(ctx, endless+"SELECT count(*) FROM n"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestDeepStatementsAreRefused(t *testing.T) {
	db := mustOpen(t, folder())
	for _, sql := range []string{
		"SELECT " + strings.Repeat("(", 50_000) + "1" + strings.Repeat(")", 50_000),
		"SELECT 1" + strings.Repeat(" + 1", 50_000),
		strings.Repeat("SELECT (", 60) + "SELECT '[1]' ->> 0" + strings.Repeat(") ORDER BY 1", 60),
		strings.Repeat("SELECT * FROM (", 2000) + "SELECT 1" + strings.Repeat(")", 2000),
		"SELECT '" + strings.Repeat("x", maxStatementBytes) + "'",
	} {
		expect(t, db, sql, "error: ", "SELECT 1", "1")
	}
}
