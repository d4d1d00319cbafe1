package cli

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
	"pubcheck/internal/text/digest"
)

func (f studyFolder) equals(want map[string]string) {
	f.Helper()
	got := f.files()
	for name := range maps.Keys(got) {
		if content, ok := want[name]; !ok || content != got[name] {
			f.Errorf("%s is new or differs", name)
		}
	}
	if len(got) != len(want) {
		f.Errorf("%d files and folders, want %d", len(got), len(want))
	}
}

func (f studyFolder) says(printed string, texts ...string) {
	f.Helper()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			f.Errorf("the output lacks %q:\n%s", text, printed)
		}
	}
}

func TestStripWritesEachKindOfFile(t *testing.T) {
	raw := newRawStudy(t)
	raw.edit(snapshotFile, "How to descale", `cut \ud83d \u00e9`)
	before := raw.files()
	out := raw.stripped()
	raw.equals(before)
	out.lacks("vinegar", "Rinse", "Kettle care", "All about", "57.25")
	out.holds(snapshotFile, `"snippet": "cut \ud83d \u00e9"`,
		"   \"textLength\": 52,\n   \"blake3\": \""+digest.Blake3([]byte("Boil vinegar 😀 in it. 水垢\n\nRinse twice \ufffd afterwards."))+"\",\n   \"blocks\"",
		"     \"length\": 25,\n     \"blake3\": \""+digest.Blake3([]byte("Rinse twice \ufffd afterwards."))+"\"\n    }")
	for from, to := range map[string]string{rawRowsFile: rowsFile, "data/runs/r1/report.md": "results/r1/report.md",
		tasksFile: tasksFile, labelFile: labelFile, "results/pack-1/report.json": "results/pack-1/report.json"} {
		if raw.read(from) != out.read(to) {
			t.Errorf("%s is not %s", to, from)
		}
	}
	out.holds("data/labels.v1/ledger.summary.json", `"requests": 1,`, `"inputTokens": 10,`)
	out.holds("data/ledger.summary.json", `"requests": 2,`, `"inputTokens": 7,`)
	out.holds("results/judge-outputs/j.jsonl.gz", `{"key":"aa","judge":"j","rubricId":"gate.single.v1","rubricVersion":"v1","latencyMs":6}`+"\n"+`{"key":"bb",`)
	out.holds(summaryFile, "\n  \"v2\": {\n    \"snapshots\": 1,", `"pageCharsRemoved": 52,`)

	raw.stripped().equals(out.files())
	if out.stripped().holds(labelFile, out.read(labelFile)); !strings.Contains(out.stripped().read(snapshotFile), `"length": 25`) {
		t.Error("stripping a published study lost its lengths")
	}
}

func TestStripGivesTheSameBytesHoweverRawWasSaved(t *testing.T) {
	want := newRawStudy(t).stripped().files()
	for name, save := range map[string]func(string) string{
		"CRLF":          func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":           func(text string) string { return "\ufeff" + text },
		"blank lines":   func(text string) string { return "\n" + text + "\n\n" },
		"no last break": strings.TrimSpace,
		"UTF-16": func(text string) string {
			var saved []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
				saved = append(saved, byte(unit), byte(unit>>8))
			}
			return string(saved)
		},
	} {
		t.Run(name, func(t *testing.T) {
			raw := newRawStudy(t)
			for name, content := range raw.files() {
				if strings.Contains(name, ".json") {
					raw.write(name, save(content))
				}
			}
			raw.stripped().equals(want)
		})
	}
}

func TestStripLeavesOutWhatItDoesNotKnow(t *testing.T) {
	raw, out := newRawStudy(t), newFolder(t)
	raw.edit(snapshotFile, `"source"`, `"html": "PRIVATE", "language": "en", "meta": {"a": 1, "text": "PRIVATE", "b": "PRIVATE"}, "source"`)
	raw.edit(snapshotFile, `"Kettles"`, `{"full": "PRIVATE"}`)
	raw.edit(labelFile, `"hash"`, `"quote":"PRIVATE","hash"`)
	raw.edit(rawRowsFile, `"prob"`, `"prompt":"PRIVATE","prob"`)
	raw.edit("data/judge-cache/j/bb.json", `"prob"`, `"input":"PRIVATE","prob"`)
	raw.write("data/pages/1.html", "PRIVATE")
	raw.write("results/pack-1/plot.bin", "\x00"+testkit.Key(1)+" PRIVATE")
	raw.write("results/pack-1/clean.bin", "\x00\x01")
	raw.must(os.Symlink("gn-01.json", raw.path("data/candidates.v1/gn-02.json")))
	out.write("pubcheck.yaml", "strip:\n  - {files: data/candidates.*/*.json, keep: [/pages/*/language, /pages/*/meta/a], hash: [/engineRuns/*/results/*/snippet], drop: [/engineRuns/*/query]}\n")
	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "/pages/*/html: left out", "/pages/*/meta/b:", "/results/*/title:",
		"/evidence/*/quote:", "/prompt:", "/input:", "data/pages/1.html: left out", "plot.bin: left out", "gn-02.json: left out")
	out.lacks("PRIVATE", "How to descale")
	out.holds(snapshotFile, `"language": "en", "meta": {"a": 1}, "source"`)
	out.holds("results/pack-1/clean.bin", "\x00\x01")
	out.finds()
}

func TestStripAppliesTheLimits(t *testing.T) {
	for _, c := range []struct{ snippet, want string }{
		{strings.Repeat("x", 601), strings.Repeat("x", 600)},
		{strings.Repeat("x", 599) + "😀", strings.Repeat("x", 599)},
		{`\udc00` + strings.Repeat("水", 700), `\udc00` + strings.Repeat("水", 599)},
		{strings.Repeat("x ", 295) + "somebody@example.org", strings.Repeat("x ", 295) + "[email]"},
	} {
		raw := newRawStudy(t)
		raw.edit(snapshotFile, "How to descale", c.snippet)
		raw.edit(snapshotFile, `"ms"`, `"error": "`+strings.Repeat("e ", 400)+`", "ms"`)
		raw.edit(labelFile, "fits", strings.Repeat("😀", 40)+"!")
		raw.edit("data/labels.v2/v2-gn-01.json", "fits", strings.Repeat("😀", 40))
		out := raw.stripped()
		out.holds(snapshotFile, `"snippet": "`+c.want+`"`)
		out.holds(labelFile, `"satisfied":"yes"}]}`)
		out.holds("data/labels.v2/v2-gn-01.json", `"note"`)
		out.finds()
	}
}

func TestStripRedactsEverywhere(t *testing.T) {
	raw := newRawStudy(t)
	email, key, home := testkit.Email(), testkit.Key(1), testkit.Home()
	raw.edit(snapshotFile, "How to descale", `\ud83d write to info@example.org or a\u0040example.com`)
	raw.edit(snapshotFile, `"ms"`, `"error": "bad key `+key+`", "ms"`)
	raw.edit(rawRowsFile, `"grade":3.5`, `"error":"ENOENT `+home+`/cache"`)
	raw.edit("data/runs/r1/meta.json", `"here"`, fmt.Sprintf(`"%s/c","%s":"1","x%s":"2"`, home, email, email))
	raw.edit(tasksFile, "A test.", "Ask "+email)
	raw.write("data/runs/r1/report.md", "Run in "+home+"/w with "+key+"\n")
	raw.write("results/pack-1/run.log.gz", "sent to "+email+"\n")
	raw.write("results/pack-1/report.json", fmt.Sprintf(`{"labelers": ["%s/low", "x%s/low"], "provider": "deepseek", "bal`+`ance": 57.25}`, email, email))
	out := raw.stripped()
	out.lacks(email, key, testkit.User(), "info@", "57.25")
	out.holds(snapshotFile, `"\ud83d write to [email] or [email]"`)
	out.holds("results/r1/meta.json", `"[email]":"1","[email] 2":"2"`)
	out.holds("results/pack-1/report.json", `["[email]/low"]`)
	out.holds("results/pack-1/run.log.gz", "sent to [email]\n")
	out.finds()
}

func TestStripRedactsMoneyThatNamesNoProvider(t *testing.T) {
	raw := newRawStudy(t)
	const balance, spend = "bal" + "ance", "sp" + "end"
	raw.edit(rawRowsFile, `"grade":3.5`, `"error":"HTTP 402: `+balance+` 57.25 below minimum 61"`)
	raw.edit(rawRowsFile, `"decision"`, `"error":"no answer after 30 s","decision"`)
	raw.edit(snapshotFile, `"ms"`, `"error": "余额不足: 57.25", "ms"`)
	raw.edit("data/runs/r1/meta.json", `"here"}`, `"7","max-`+spend+`-cny":"57.25"},"`+balance+`":57.25,"credit":2.5`)
	raw.write("data/runs/r1/report.md", spend+" 57.25 CNY reached max; class "+balance+" 0.43\n")
	out := raw.stripped()
	out.lacks("57.25", "minimum 61")
	out.holds(rowsFile, "HTTP 402: "+balance+" [amount] below", "after 30 s")
	out.holds("results/r1/meta.json", `"cache":"7"`, `"credit":2.5`)
	out.holds("results/r1/report.md", "0.43")
	out.stripped().holds(rowsFile, out.read(rowsFile))
}

func TestStripRedactsALabellerAlikeInLabelAndReport(t *testing.T) {
	raw := newRawStudy(t)
	raw.edit(labelFile, `"id":"model"`, `"id":"ann@example.org"`)
	raw.write("results/pack-1/report.json", `{"labelers": ["ann@example.org/low"]}`)
	out := raw.stripped()
	out.holds(labelFile, `"id":"[email]"`)
	out.holds("results/pack-1/report.json", `["[email]/low"]`)
}

func TestAPathAsAKeyIsMaskedInPointers(t *testing.T) {
	raw := newRawStudy(t)
	raw.edit(labelFile, `"gold"`, `"`+testkit.Home()+`/notes":1,"gold"`)
	printed := raw.run(output.Passed, "strip", raw.dir, newFolder(t).dir) + raw.run(output.Failure, "--format", "json", raw.dir)
	if raw.says(printed, "~1notes: left out", `~1notes"`); strings.Contains(printed, testkit.User()) {
		t.Errorf("the output names the user:\n%s", printed)
	}
}

func TestStripNamesTheStudyThatWasMeant(t *testing.T) {
	raw, out := newRawStudy(t), newFolder(t)
	raw.says(raw.run(output.Unfinished, "strip", raw.path("data"), out.dir), "name the folder above")
	raw.says(raw.run(output.Unfinished, "strip", raw.path(".."), out.dir), "study/ in it is one")
}

func TestStripLeavesOutJudgeOutputsPackedOtherwise(t *testing.T) {
	for _, line := range []string{`["aa", {"prob": 0.5}]`, `{"key": "aa", "value": {"prob": 0.5}}`} {
		raw, out := newRawStudy(t), newFolder(t)
		raw.write("results/judge-outputs/k.jsonl.gz", line)
		out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "k.jsonl.gz: left out: packed")
		out.finds()
	}
}

func TestRedactionKeepsJoins(t *testing.T) {
	const url = "https://example.org/kettle"
	email := testkit.Email()
	encoded := strings.Replace(email, "@", "%40", 1)
	for _, c := range []struct{ page, label, row string }{
		{url + "?to=" + encoded, url + "?to=" + email + "&ref=a", url + "?utm_source=x&to=" + email},
		{url + "/" + email, url + "/" + email + "/", "HTTPS://EXAMPLE.ORG/kettle/" + email},
		{url + "?token=" + testkit.Key(1), url + "?token=" + testkit.Key(1) + "#a", url + "?token=" + testkit.Key(1) + "&ref=a"},
		{url, url + "#" + email, url + "?from=" + email},
	} {
		raw := newRawStudy(t)
		other := strings.Replace(c.page, email[:3], "zzz", 1)
		raw.write(snapshotFile, strings.ReplaceAll(raw.read(snapshotFile), url, c.page))
		raw.write(labelFile, strings.NewReplacer(url+"/", c.label, url, c.label).Replace(raw.read(labelFile)))
		raw.edit(rawRowsFile, url+"?utm_source=x", c.row)
		out := raw.stripped()
		out.lacks(email, encoded, testkit.Key(1))
		out.finds()

		// A URL that differs only in what is redacted is still another one.
		if other != c.page {
			raw.edit(rawRowsFile, c.row, other)
			raw.stripped().finds("warning consistency/unknown-candidate /itemId")
		}
	}
}

func TestTagOfARedactedURLConfirmsNoGuess(t *testing.T) {
	published := func(login string) map[string]string {
		raw := newRawStudy(t)
		for i, user := range []string{"a" + login, "b" + login, "a" + login} {
			raw.write(fmt.Sprintf("data/labels.v3/%d.json", i), fmt.Sprintf(
				`{"candidates":[{"url":"https://a.example/?to=%s%s"}]}`, user, testkit.Email()))
		}
		out := raw.stripped()
		for i, tag := range []int{1, 2, 1} {
			out.holds(fmt.Sprintf("data/labels.v3/%d.json", i), fmt.Sprintf(`?to=[email]&redacted=%08d"`, tag))
		}
		return out.files()
	}
	if !maps.Equal(published("x"), published("y")) {
		t.Error("what is published depends on the addresses")
	}
}

func TestFailedStripLeavesOutAsItWas(t *testing.T) {
	const last = "data/candidates.v2/v2-gn-01.json"
	for _, c := range []struct {
		file, old, replacement string
		exit                   output.Exit
		want                   string
	}{
		{last, `"hash":"`, `"hash":"0`, output.Failure, "at /pages/0/blocks/0: the block's hash is not that of its text"},
		{last, `"end":22`, `"end":21`, output.Failure, "offsets span 21"},
		{last, `"start":0,"end":22`, `"start":1,"end":23`, output.Failure, "not what its page has"},
		{last, `"start":0,"end":22`, `"start":900,"end":922`, output.Failure, "not what its page has"},
		{last, `"start":0,`, ``, output.Failure, "whole numbers"},
		{last, `Citric`, `Acetic`, output.Failure, "not what its page has"},
		{last, `"status":"ok"`, `"status":"ok","status":"ok"`, output.Unfinished, "duplicate key"},
		{last, `}]}`, `}`, output.Unfinished, "cut off"},
		{rawRowsFile, `"general"}`, `"gen`, output.Unfinished, "line 3"},
		{"results/pack-1/report.json", `1e3`, `{"blockId": "b_1", "hash": "", "text": "Citric"}`, output.Unfinished, "text of a page"},
	} {
		raw := newRawStudy(t)
		out, fresh := raw.stripped(), newFolder(t)
		before := out.files()
		raw.edit(labelFile, "fits", "changed")
		raw.edit(c.file, c.old, c.replacement)
		printed := raw.run(c.exit, "strip", raw.dir, out.dir)
		raw.says(printed, c.file, c.want)
		out.equals(before)
		raw.run(c.exit, "strip", raw.dir, fresh.dir)
		if _, err := os.Stat(fresh.dir); err == nil || strings.Contains(printed, "Citric") {
			t.Errorf("a failed run left its folder behind, or quoted the page: %s", printed)
		}
	}
}

func TestStripKeepsTrackOfItsFiles(t *testing.T) {
	const gone = "results/pack-1/report.json"
	raw := newRawStudy(t)
	out := raw.stripped()
	out.write("README.md", "ours")
	out.write("data/labels.v1/notes.txt", "ours")
	out.write(tasksFile, strings.ReplaceAll(out.read(tasksFile), "\n", "\r\n"))
	raw.must(os.RemoveAll(raw.path("results")))
	raw.edit(labelFile, "fits", "changed")

	for name, refusal := range map[string]string{gone: "remove", labelFile: "overwrite", rubricFile: "overwrite", summaryFile: "overwrite"} {
		content := out.read(name)
		out.write(name, " "+content)
		before := out.files()
		out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "refusing to "+refusal+" "+name)
		out.equals(before)
		out.write(name, content)
	}

	before := out.files()
	out.says(out.run(output.Passed, "strip", "--dry-run", raw.dir, out.dir), "would remove "+gone, "would write "+labelFile)
	out.equals(before)

	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "removed "+gone)
	want := raw.stripped().files()
	want["README.md"], want["data/labels.v1/notes.txt"] = "ours", "ours"
	out.equals(want)

	other := newFolder(t)
	other.write(labelFile, "{}")
	other.says(other.run(output.Unfinished, "strip", raw.dir, other.dir), "no record of writing it")
}

func TestStripNeverTouchesRaw(t *testing.T) {
	raw := newRawStudy(t)
	before := raw.files()
	outer := studyFolder{t, raw.path("..")}
	outer.must(os.Symlink("study", outer.path("link")))
	for _, out := range []string{raw.dir, raw.path("new/out"), outer.path("link/out")} {
		raw.says(raw.run(output.Unfinished, "strip", raw.dir, out), "lies inside it")
	}
	outer.must(os.Symlink("study/data", outer.path("data")))
	raw.says(raw.run(output.Unfinished, "strip", raw.dir, outer.dir), "data in OUT is a link")
	outer.must(os.Remove(outer.path("data")))

	outer.must(os.Rename(raw.dir, outer.path("results")))
	raw.says(raw.run(output.Unfinished, "strip", outer.path("results"), outer.dir), "output would land in RAW")
	outer.must(os.Rename(outer.path("results"), raw.dir))

	raw.run(output.Passed, "strip", raw.dir, outer.dir)
	outer.holds(snapshotFile, "textLength")
	outer.edit(summaryFile, `"path": "`+tasksFile, `"path": "study/`+tasksFile)
	raw.run(output.Unfinished, "strip", raw.dir, outer.dir)
	raw.equals(before)
}
