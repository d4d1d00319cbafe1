package cli

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsnet/compress/bzip2"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/window"
	"pubcheck/internal/testkit"
)

// fixedCopy fixes one file of a small release, and returns it as stored. A copy that passes must stay as it is.
func fixedCopy(t *testing.T, name, content string, want output.Exit) string {
	t.Helper()
	dir := t.TempDir()
	for file, text := range map[string]string{name: content, "data/a.txt": "a\n", "docs/new.md": "# New\n"} {
		testkit.WriteFile(t, filepath.Join(dir, "0", file), text)
	}
	fix := func(from, to string) string {
		var printed bytes.Buffer
		args := []string{"fix", filepath.Join(dir, from), "-o", filepath.Join(dir, to)}
		if exit := Run(t.Context(), "pubcheck", args, &printed, &printed); exit != want {
			t.Fatalf("exit %d, want %d:\n%s", exit, want, &printed)
		}
		return string(testkit.Must(os.ReadFile(filepath.Join(dir, to, name))))
	}
	fixed := fix("0", "1")
	if fix("1", "2") != fixed {
		t.Error("a second run changed the file")
	}
	return fixed
}

func TestFixSpellings(t *testing.T) {
	_, domain, _ := strings.Cut(testkit.Email(), "@")
	material := []string{testkit.Random(1, testkit.Letters, 64), testkit.Random(2, testkit.Letters, 64)}
	spell := strings.NewReplacer("HOME", testkit.Home(), "LOGIN", testkit.User(), "DOMAIN", domain, "TOKEN", testkit.Key(1),
		"OPEN", "-----BEGIN PRIVATE"+" KEY-----", "LINE1", material[0], "LINE2", material[1], "CLOSE", "-----END PRIVATE"+" KEY-----",
		"AMOUNT", "12.75", "Login", "Q"+testkit.User()[1:]).Replace
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(spell(text))) }
	for _, c := range []struct{ name, before, after string }{
		{"windows.json", `["C:\\Users\\LOGIN\\p\\docs\\new.md", "C:\\Users\\LOGIN\\x"]`, `["docs\\new.md", "C:\\Users\\anon1\\x"]`},
		{"windows.md", `[a](C:\Users\LOGIN\p\data\a.txt)`, `[a](data/a.txt)`},
		{"editor.md", `[a](/C:/Users/LOGIN/p/data/a.txt)`, `[a](data/a.txt)`},
		{"conda.sh", `. /work/08123/LOGIN/ls6/miniconda3/a.sh`, `. /work/08123/anon1/ls6/miniconda3/a.sh`},
		{"slashes.json", `["\/home\/LOGIN\/p\/data\/a.txt"]`, `["data\/a.txt"]`},
		{"docs/page.html", `<img src="HOME/p/data/a.txt">HOME/p/data/a.txt`, `<img src="../data/a.txt">data/a.txt`},
		{"join.py", `f = "HOME/p/data/a.txt"; g = f"HOME/p/{x}"; h = "HOME/p.zip"`, `f = "data/a.txt"; g = f"./{x}"; h = "/home/anon1/p.zip"`},
		{"other.sh", "cp HOME/p/data/a.txt gpu:HOME/p2/ me@gpu:HOME/p/", "cp data/a.txt gpu:/home/anon1/p2/ me@gpu:/home/anon1/p/"},
		{"library.txt", "HOME/.cache/x/data/a.txt", "/home/anon1/.cache/x/data/a.txt"},
		{"cluster.ini", "dir = /share/u/LOGIN/llama_from_lambda/13B/a.py", "dir = /share/u/anon1/llama_from_lambda/13B/a.py"},
		{"stray.log", "a\x00\x02 LOGIN@DOMAIN and so on", "a\x00\x02 person1@site1.example and so on"},
		{"chance.txt", "HOME/q/data/b.txt", "/home/anon1/q/data/b.txt"},
		{"keys.csv", "f\nHOME/p/data/a.txt\nHOME/q/data/a.txt\nHOME/r/data/a.txt\n", "f\ndata/a.txt\n./data/a.txt\n/home/anon1/r/data/a.txt\n"},
		{"mixed.csv", "f\nHOME/p/data/a.txt\ndata/a.txt\n", "f\n./data/a.txt\ndata/a.txt\n"},
		{"case.csv", "a\nLOGIN@DOMAIN\nLogin@DOMAIN\nLOGIN@DOMAIN\n", "a\nperson1@site1.example\nPerson1@site1.example\nperson1@site1.example\n"},
		{"url.txt", "/send?to=LOGIN%40DOMAIN&x=1", "/send?to=person1%40site1.example&x=1"},
		{"key.pem", "OPEN\nLINE1\nLINE2\nCLOSE\n", "REDACTED-1\n"},
		{"key.jsonl", "[\"OPEN\"]\n[\"LINE1\"]\n[\"LINE2\"]\n[\"CLOSE\"]\n", "[\"OPEN\"]\n[\"REDACTED-1\"]\n[\"REDACTED-1\"]\n[\"CLOSE\"]\n"},
		{"nested.json", `{"r": "{\"openrouter_balance\": AMOUNT}"}`, `{"r": "{\"openrouter_balance\": \"[amount-1]\"}"}`},
		{"encoded.txt", "/decode/" + encode("Send TOKEN to LOGIN@DOMAIN now"), "/decode/" + encode("Send REDACTED-1 to person1@site1.example now")},
		{"bare.py", "api_key = 'LINE1'\nuse('LINE1')\n", "api_key = 'REDACTED-1'\nuse('REDACTED-1')\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fixedCopy(t, c.name, spell(c.before), output.Passed); got != spell(c.after) {
				t.Errorf("got  %s\nwant %s", got, c.after)
			}
		})
	}
}

func TestFixKeepsEncodingAndCompression(t *testing.T) {
	before, after := "café\r\nto "+testkit.Email()+"\r\n", "café\r\nto person1@site1.example\r\n"
	for name, codec := range map[string]encoding.Encoding{
		"bom": unicode.UTF8BOM, "latin": charmap.ISO8859_1, "32": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "16be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		encode := func(text string) string { return testkit.Must(codec.NewEncoder().String(text)) }
		if got := fixedCopy(t, "a.txt", encode(before), output.Passed); got != encode(after) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for _, name := range []string{"a.gz", "a.zst", "a.xz", "a.lz4", "a.br", "a.bz2"} {
		compress := func(text string) string {
			var stored bytes.Buffer
			var w io.WriteCloser = testkit.Must(bzip2.NewWriter(&stored, nil))
			if create := unwrap.CompressionOf(name).NewWriter; create != nil {
				w = testkit.Must(create(&stored))
			}
			testkit.Must(io.WriteString(w, text))
			testkit.Must(0, w.Close())
			return stored.String()
		}
		if fixedCopy(t, name, compress(before), output.Passed) != compress(after) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestFixLeavesWhatItWouldDamage(t *testing.T) {
	wide := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("to " + testkit.Email() + " "))
	for name, content := range map[string]string{
		"a.pkl":     "\x80\x04\x8c\x1b" + testkit.Email() + "\x94.",
		"a.bin":     "to " + testkit.Email() + strings.Repeat(" text\n", window.Size/2) + "\x00",
		"a.txt":     wide + "\x00\xd8x\x00",
		"a.pdf":     "%PDF-1.4\n(" + testkit.Key(1) + ")\n",
		"a.txt.gz":  testkit.Gzip("to "+testkit.Email()) + "more",
		"image.txt": base64.StdEncoding.EncodeToString([]byte("\x00\x01\x02 made with the key " + testkit.Key(1) + " ")),
	} {
		if fixedCopy(t, name, content, output.Failure) != content {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestFixParquet(t *testing.T) {
	type row struct {
		Who   string
		Score float64
	}
	var stored bytes.Buffer
	testkit.Must(0, parquet.Write(&stored, []row{{testkit.Email(), 0.1}, {"nobody", 2}}))
	fixed := strings.NewReader(fixedCopy(t, "a.parquet", stored.String(), output.Passed))
	if got := fmt.Sprint(testkit.Must(parquet.Read[row](fixed, fixed.Size()))); got != "[{person1@site1.example 0.1} {nobody 2}]" {
		t.Error(got)
	}
}

func TestFixAcrossWindows(t *testing.T) {
	before := "file://" + testkit.Home() + "/p/data/a.txt " + testkit.Email() + "\n"
	var text, want strings.Builder
	for i, offset := range []int{0, 3, 7, 8, 20, 45, 60} {
		padding := strings.Repeat("\n", (i+1)*window.Size-offset-text.Len())
		text.WriteString(padding + before)
		want.WriteString(padding + "data/a.txt person1@site1.example\n")
	}
	if got := fixedCopy(t, "long.log", text.String(), output.Passed); got != want.String() {
		t.Errorf("the text differs; without its empty lines it is %q", strings.Fields(got))
	}
}
