package cli

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"pubcheck/internal/data/field"
	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

const ferryPage = "The night ferry leaves the north pier at eleven, calls at both islands when the tide allows it, " +
	"and is back before the fish market opens at five."

// unsealed is a published file with a text in the place of each sealed one, and the URLs of those.
func unsealed(out studyFolder, name, text string) (file []byte, urls []string) {
	var written bytes.Buffer
	out.must(field.EachSealed(os.DirFS(out.dir), name, &written, func(sealed field.Sealed) ([]byte, error) {
		urls = append(urls, sealed.URL)
		return []byte(`"` + text + `"`), nil
	}))
	return written.Bytes(), urls
}

func TestStripChangesOnlyTheRuledValuesOfParquet(t *testing.T) {
	type message struct {
		Role    string  `parquet:"role"`
		Content *string `parquet:"content,optional"`
	}
	type public struct {
		Score    float64   `parquet:"score"`
		URL      string    `parquet:"url"`
		Messages []message `parquet:"messages,list"`
		Note     string    `parquet:"note"`
	}
	type row struct {
		Phone int64 `parquet:"phone"`
		public
	}
	page, question := ferryPage, "Which boat?"
	var stored bytes.Buffer
	raw, out := newFolder(t), newFolder(t)
	raw.must(parquet.Write(&stored, []row{
		{1, public{0.1, "https://a.example/", []message{{"user", &question}, {"tool", nil}, {"tool", &page}}, "by " + testkit.Email()}},
		{2, public{Score: -2}},
	}))
	raw.write("a.parquet", stored.String())
	out.write("pubcheck.yaml", `strip:
  - {files: a.parquet, seal: [/messages/*/content], url: /url, when: {role: tool}}
  - {files: a.parquet, drop: [/phone]}`)
	out.run(output.Passed, "strip", raw.dir, out.dir)
	out.run(output.Passed, "--only", "page-text,email", "--raw", raw.dir, out.dir)

	file, urls := unsealed(out, "a.parquet", "back")
	rows := testkit.Must(parquet.Read[row](bytes.NewReader(file), int64(len(file))))
	first := rows[0]
	if len(rows) != 2 || rows[1].Score != -2 || first.Phone != 0 || first.Score != 0.1 || first.Note != "by [email]" {
		t.Errorf("rows: %+v", rows)
	}
	if m := first.Messages; *m[0].Content != question || m[1].Content != nil || *m[2].Content != "back" {
		t.Errorf("messages: %+v", m)
	}
	if len(urls) != 1 || urls[0] != "https://a.example/" {
		t.Errorf("URLs: %q", urls)
	}
}

func TestStripRulesNameMembersOfArchives(t *testing.T) {
	rows := "url,text\nhttps://a.example/,\"" + ferryPage + "\"\n"
	var zipped, tarred bytes.Buffer
	zipWriter, tarWriter := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	raw, out := newFolder(t), newFolder(t)
	for _, member := range [][2]string{{"rows/a.csv", rows}, {"notes.txt", "PRIVATE"}} {
		raw.must(tarWriter.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1]))}))
		testkit.Must(io.WriteString(io.MultiWriter(tarWriter, testkit.Must(zipWriter.Create(member[0]))), member[1]))
	}
	raw.must(zipWriter.Close())
	raw.must(tarWriter.Close())
	raw.write("a.zip", zipped.String())
	raw.write("b.tgz", testkit.Gzip(tarred.String()))
	out.write("pubcheck.yaml", `strip: [{files: ["a.zip!rows/{name}.csv", b.tgz], seal: [/text], url: /url}]`)
	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "sealed 2 texts", "a.zip: left out: a member")
	out.run(output.Passed, "--only", "page-text", "--raw", raw.dir, out.dir)

	file, _ := unsealed(out, "a.zip", ferryPage)
	archive := testkit.Must(zip.NewReader(bytes.NewReader(file), int64(len(file))))
	if got := testkit.Must(io.ReadAll(testkit.Must(archive.Open("rows/a.csv")))); string(got) != rows || len(archive.File) != 1 {
		t.Errorf("%d members, with %q", len(archive.File), got)
	}
	if _, urls := unsealed(out, "b.tgz", ""); len(urls) != 1 {
		t.Errorf("URLs: %q", urls)
	}
	out.write("README.md", ferryPage)
	out.says(out.run(output.Failure, "--only", "page-text", "--raw", raw.dir, out.dir), "a.zip!rows/a.csv:2 /text")
}

func TestASecretInASkeletonCanBeDeclaredPublic(t *testing.T) {
	raw, out := newFolder(t), newFolder(t)
	raw.write("a.jsonl", `{"url":"https://a.example/","text":"See [this](https://a.example/?key=`+testkit.Key(1)+`)."}`)
	const rule = "strip:\n  - files: a.jsonl\n    seal: [/text]\n    url: /url\n    "
	out.write("pubcheck.yaml", rule)
	advice := regexp.MustCompile(`public: \[\w+\]`).FindString(out.run(output.Unfinished, "strip", raw.dir, out.dir))
	out.write("pubcheck.yaml", rule+advice)
	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "published as public")
}

func TestAHostThatSignsItsLinksCanBeDeclaredPublic(t *testing.T) {
	raw, out := newFolder(t), newFolder(t)
	var rows strings.Builder
	for i := range uint64(30) {
		fmt.Fprintf(&rows, `{"url":"https://a.example/","text":"See ![it](https://img.example/a.png?key=%s) here."}`+"\n", testkit.Key(i))
	}
	raw.write("a.jsonl", rows.String())
	out.write("pubcheck.yaml", `strip: [{files: a.jsonl, seal: [/text], url: /url}]`)
	out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "public: [img.example]")
	out.edit("pubcheck.yaml", "}", ", public: [img.example]}")
	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "published as public", "30 times")

	raw.write(".env", "TOKEN="+testkit.Key(7))
	out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "a.jsonl: line 8")
}

func TestParquetMetadataKeepsOnlyTheColumnsTypes(t *testing.T) {
	type row struct {
		Text string `parquet:"text"`
	}
	for attributes, isKept := range map[string]bool{"{}": true, `{"from": "` + testkit.Home() + `/x"}`: false} {
		pandas, schema := `{"index_columns": [], "attributes": `+attributes+`}`, "text\x00pandas\x00"
		if !isKept {
			schema += "PANDAS_ATTRS\x00" + attributes
		}
		var stored bytes.Buffer
		raw, out := newFolder(t), newFolder(t)
		raw.must(parquet.Write(&stored, []row{{ferryPage}},
			parquet.KeyValueMetadata("pandas", pandas), parquet.KeyValueMetadata("PANDAS_ATTRS", attributes),
			parquet.KeyValueMetadata("ARROW:schema", base64.StdEncoding.EncodeToString([]byte(schema)))))
		raw.write("a.parquet", stored.String())
		out.write("pubcheck.yaml", `strip: [{files: a.parquet, hash: [/text]}]`)
		out.run(output.Passed, "strip", raw.dir, out.dir)
		out.lacks(testkit.Home(), "PANDAS_ATTRS")
		for _, key := range []string{"index_columns", "ARROW:schema"} {
			if strings.Contains(out.files()["a.parquet"], key) != isKept {
				t.Errorf("with the attributes %s, is %s kept? Want %v", attributes, key, isKept)
			}
		}
	}
}

func TestHashRefusesPersonalValuesByShapeOrKey(t *testing.T) {
	for member, want := range map[string]output.Exit{
		`"a":"192.0.2.4:5531"`: output.Unfinished, `"a":"00:1A:2B:3C:4D:5E"`: output.Unfinished, `"a":"@otter7"`: output.Unfinished,
		`"a":"tel. (555) 010-4477 ext 2"`: output.Unfinished, `"reviewer":"Kim"`: output.Unfinished, `"姓名":"王小明"`: output.Unfinished,
		`"a":"The office takes bookings on (555) 010-4477 until noon"`: output.Passed, `"a":"12:30"`: output.Passed,
	} {
		raw, out := newFolder(t), newFolder(t)
		raw.write("a.jsonl", "{"+member+"}")
		out.write("pubcheck.yaml", `strip: [{files: a.jsonl, hash: [/*]}]`)
		out.run(want, "strip", raw.dir, out.dir)
	}
}

func TestStripDoesNotCopyAFileThatQuotesAPage(t *testing.T) {
	page := `{"pages":[{"text":"` + ferryPage + `"}],"engineRuns":[{"results":[{"snippet":"SNIPPET"}]}]}`
	for name, content := range map[string]string{
		"results/pack-1/prompts.txt":      "Prompt: " + strings.ReplaceAll(ferryPage, ", ", ",\n> "),
		"results/pack-1/prompts.jsonl.gz": `{"prompt":"` + ferryPage + `"}`,
		"results/pack-1/prompts.bin":      "\x00" + ferryPage,
		"rubrics/example.json":            `{"instructions":"` + strings.ToUpper(ferryPage) + `"}`,
	} {
		raw, out := newRawStudy(t), newFolder(t)
		raw.write("data/candidates.v1/gn-09.json", page)
		raw.write(name, content)
		out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), name, "gn-09.json:1 /pages/0/text")

		// What a search result shows of the page is published anyway.
		raw.edit("data/candidates.v1/gn-09.json", "SNIPPET", ferryPage)
		out.run(output.Passed, "strip", raw.dir, out.dir)
	}
}

// A document of several megabytes is read in pieces, which must not show in the result.
func TestStripOfALargeDocumentIsThatOfItsParts(t *testing.T) {
	filler := `"pad":"` + strings.Repeat("-", 60_000) + `"`
	document := func(first, second, text, html string) string {
		row := `{` + filler + text + html + `}`
		rows := `[` + strings.Repeat(row+",\n ", 45) + row + `]`
		return `{"runs": {"` + first + `": 1, "a": ` + rows + `, "` + second + `": 2, "b": ` + rows + "}}\n"
	}
	raw, out := newFolder(t), newFolder(t)
	raw.write("a.json", document(testkit.Email(), "x"+testkit.Email(), `,"text":"abc"`, `,"html":"<p>"`))
	out.write("pubcheck.yaml", `strip: [{files: a.json, hash: [/runs/a/*/text, /runs/b/*/text], drop: [/runs/a/*/html, /runs/b/*/html]}]`)
	out.says(out.run(output.Passed, "strip", raw.dir, out.dir), "hashed 92 strings, dropped 92 values")
	const digest = `{"length":3,"blake3":"6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85"}`
	if out.read("a.json") != document("[email]", "[email] 2", `,"text":`+digest, "") {
		t.Error("the document differs")
	}

	raw.write("b.json", strings.Replace(raw.read("a.json"), `"b": [{`, `"c": [{"body":"`+ferryPage+`",`, 1))
	out.write("pubcheck.yaml", `strip: [{files: "*.json", hash: [/runs/b/*/text]}]`)
	out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "b.json: line 46: the row lacks /runs/b/*/text", "at /runs/c/*/body")
}

func TestStripRefusesLeaksThatItCannotRedact(t *testing.T) {
	const armour = "-----%s RSA PRIVATE" + " KEY-----"
	lines := []string{fmt.Sprintf(armour, "BEGIN")}
	for seed := range uint64(12) {
		lines = append(lines, testkit.Random(seed, testkit.Letters+"0123456789+/", 64))
	}
	raw, out := newFolder(t), newFolder(t)
	raw.write("a.jsonl", `{"line":"`+strings.Join(append(lines, fmt.Sprintf(armour, "END")), "\"}\n{\"line\":\"")+`"}`)
	out.write("pubcheck.yaml", `strip: [{files: a.jsonl, keep: [/line]}]`)
	out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "a.jsonl: a private key is spread")

	var stored bytes.Buffer
	raw.must(parquet.Write(&stored, []struct{ Blob []byte }{{[]byte("\xff " + testkit.Key(1))}}))
	raw.write("b.parquet", stored.String())
	out.write("pubcheck.yaml", `strip: [{files: b.parquet, keep: [/Blob]}]`)
	out.says(out.run(output.Unfinished, "strip", raw.dir, out.dir), "row 1, at /Blob: a binary value", "drop: [/Blob]")
}

func TestStripRedactsTheValuesOfRawsEnv(t *testing.T) {
	raw, out, value := newFolder(t), newFolder(t), testkit.Random(1, "abcdefgh2345", 16)
	raw.write(".env", "SERVICE_TOKEN="+value)
	raw.write("a.csv", "text,error\nwords,refused "+value+"\n")
	out.write("pubcheck.yaml", `strip: [{files: a.csv, drop: [/text]}]`)
	out.run(output.Passed, "strip", raw.dir, out.dir)
	out.holds("a.csv", "error\nrefused [secret]\n")
}
