package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
)

func finding(file int, value string) output.Finding {
	return output.Rule{Check: "email", Name: "address"}.Finding(output.Error, fmt.Sprint("file", file), value, "")
}

// gather reports the same values in each of some files, which arrive in an order drawn from the seed.
func gather(seed uint64, files int, values []string, allow ...config.Allow) (found []output.Finding, total int) {
	run := &collector{selected: Selection{"email": true}}
	run.allow, _ = newAllowList(Options{Config: &config.Config{Allow: allow}})
	for _, file := range rand.New(rand.NewPCG(seed, 0)).Perm(files) {
		batch := run.Batch("")
		for line, value := range values {
			batch.Add(finding(file, value).At(line+1, 1, ""))
		}
		batch.Close()
	}
	found = run.kept.flush(run.allow)
	for _, f := range found {
		total += 1 + f.More
	}
	slices.SortFunc(found, func(a, b output.Finding) int { return compare(&a, &b) })
	return found, total
}

func numbers(n int) []string {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprint(i)
	}
	return values
}

func TestFindingsAreBoundedCountedAndTheSameInAnyOrder(t *testing.T) {
	const files = 20
	values := numbers(valuesInBatch + 100)
	first, total := gather(1, files, values)
	second, _ := gather(2, files, values)
	if len(first) > listedInRun+files || total != files*len(values) || !slices.Equal(first, second) {
		t.Errorf("listed %d and %d, counting %d", len(first), len(second), total)
	}
}

func TestRepeatsDoNotCrowdOutAnotherValue(t *testing.T) {
	found, _ := gather(1, 1, append(slices.Repeat([]string{"a"}, 3*valuesInBatch), "b"))
	if last := found[len(found)-1]; last.Fingerprint != finding(0, "b").Fingerprint || last.More != 0 {
		t.Errorf("the last finding is %+v", last)
	}
}

func TestAllowingOneFingerprintHidesNoOtherValue(t *testing.T) {
	values := numbers(valuesInBatch + 10)
	allowed := finding(0, values[valuesInBatch]).Fingerprint
	found, _ := gather(1, 1, values, config.Allow{Fingerprints: []string{allowed}})
	tally := found[len(found)-1]
	if tally.More != 8 {
		t.Fatalf("the findings end in %+v", tally)
	}
	values[len(values)-1] = "new"
	if found, _ = gather(1, 1, values, config.Allow{Fingerprints: []string{allowed}}); found[len(found)-1].Fingerprint == tally.Fingerprint {
		t.Error("a tally keeps its fingerprint when one of its values changes")
	}
}

func TestWarningsDoNotCrowdOutAnError(t *testing.T) {
	run := &collector{selected: Selection{"email": true}}
	run.allow, _ = newAllowList(Options{Config: &config.Config{}})
	for file := range 2 * listedInRun / valuesInBatch {
		batch := run.Batch("")
		for _, value := range numbers(valuesInBatch - 2) {
			warning := finding(file, value)
			warning.Severity = output.Warning
			batch.Add(warning)
		}
		batch.Add(finding(file, "a"))
		batch.Add(finding(file, "b"))
		batch.Close()
	}
	for _, f := range run.kept.flush(run.allow) {
		if f.Severity == output.Error && f.More > 0 {
			t.Fatalf("errors were only counted: %+v", f)
		}
	}
}
