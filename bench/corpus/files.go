package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"pubcheck/internal/study/harvest"
)

// Keys says whether a corpus has fake keys in it.
type Keys bool

// WithKeys plants a key in the first record, and one after each further megabyte.
const (
	Clean    Keys = false
	WithKeys Keys = true
)

// planter hands out the keys of one corpus.
type planter struct {
	*Writer
	keys    Keys
	planted int64
}

// due returns a sentence with a key if one belongs at this offset, and else "".
func (p *planter) due(offset int64) string {
	if !bool(p.keys) || offset < p.planted*1_000_000 {
		return ""
	}
	p.planted++
	return " It failed with " + p.Key() + " again."
}

type document struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

func (p *planter) document(offset int64, paragraphs int) document {
	text := make([]string, paragraphs)
	for i := range text {
		text[i] = p.Paragraph(200 + p.IntN(600))
	}
	return document{p.Chars(hexDigits, 16), p.URL(), p.Paragraph(20), strings.Join(text, "\n\n") + p.due(offset)}
}

// Prose writes at least size bytes of crawled pages, {id, url, title, text} on each line, and returns their size.
func Prose(name string, size int, keys Keys) (int64, error) {
	p := planter{Writer: NewWriter(1), keys: keys}
	return harvest.WriteLines(name, func(lines *harvest.Lines) {
		for lines.More(size) {
			lines.Add(p.document(lines.Bytes, 2+p.IntN(12)))
		}
	})
}

// Rows writes at least size bytes of a study's result rows, and returns their size.
func Rows(name string, size int, keys Keys) (int64, error) {
	p := planter{Writer: NewWriter(2), keys: keys}
	return harvest.WriteLines(name, func(lines *harvest.Lines) {
		for n := 0; lines.More(size); n++ {
			task := p.task(n, 0, nil)
			for _, row := range p.rows(task, "test", rowsPerTask) {
				if !lines.More(size) {
					return
				}
				if sentence := p.due(lines.Bytes); sentence != "" {
					row.Error = "HTTP 401." + sentence
				}
				lines.Add(row)
			}
		}
	})
}

// SmallFiles writes count JSON files of about a kilobyte, a hundred to a folder, and returns their total size.
func SmallFiles(dir string, count int, keys Keys) (total int64, err error) {
	p := planter{Writer: NewWriter(3), keys: keys}
	for n := range count {
		size, err := harvest.WriteJSON(filepath.Join(dir, strconv.Itoa(n/100), strconv.Itoa(n)+".json"), p.document(total, 1+p.IntN(2)), " ")
		if err != nil {
			return 0, err
		}
		total += size
	}
	return total, nil
}

// Source copies at least size bytes of Go files from the installed toolchain's library, in path order
// and over again if need be, and returns their size. It depends on the version of Go, and has no planted keys.
func Source(dir string, size int) (total int64, err error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return 0, fmt.Errorf("go env GOROOT: %w", err)
	}
	library := os.DirFS(filepath.Join(string(bytes.TrimSpace(goroot)), "src"))
	for round := 0; total < int64(size) && err == nil; round++ {
		err = fs.WalkDir(library, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case total >= int64(size):
				return fs.SkipAll
			case name == "cmd" || entry.Name() == "vendor" || entry.Name() == "testdata":
				// The peers skip vendored code, and the compiler is mostly generated tables.
				return fs.SkipDir
			case entry.IsDir() || !strings.HasSuffix(name, ".go"):
				return nil
			}
			text, err := fs.ReadFile(library, name)
			total += int64(len(text))
			return errors.Join(err, harvest.WriteFile(filepath.Join(dir, strconv.Itoa(round), name), text))
		})
		if err == nil && total == 0 {
			err = errors.New("the Go toolchain has no source files")
		}
	}
	return total, err
}
