package corpus

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zlib"

	"pubcheck/internal/study/harvest"
)

// This file has the kinds of file on which real repositories spend the most time for their size.

// IDs writes at least size bytes of rows that are mostly ids, hashes and URLs, and returns their size.
func IDs(name string, size int, keys Keys) (int64, error) {
	type row struct {
		ID       string  `json:"id"`
		Request  string  `json:"request_id"`
		SHA256   string  `json:"sha256"`
		Commit   string  `json:"commit"`
		URL      string  `json:"url"`
		Artifact string  `json:"artifact"`
		Time     string  `json:"time"`
		Tokens   int     `json:"input_tokens"`
		Score    float64 `json:"score"`
		Error    string  `json:"error,omitempty"`
	}
	p := planter{Writer: NewWriter(4), keys: keys}
	hex := func(n int) string { return p.Chars(hexDigits, n) }
	return harvest.WriteLines(name, func(lines *harvest.Lines) {
		for lines.More(size) {
			lines.Add(row{
				strings.Join([]string{hex(8), hex(4), hex(4), hex(4), hex(12)}, "-"), "req_" + p.Chars(alphanumeric, 24), hex(64), hex(40),
				p.URL() + "?ref=" + p.Chars(alphanumeric, 12), fmt.Sprintf("runs/%d/%s/out.json", p.IntN(50), hex(12)),
				fmt.Sprintf("2026-03-%02dT10:%02d:00Z", 1+p.IntN(28), p.IntN(60)), p.IntN(9000), p.Float64(), p.due(lines.Bytes),
			})
		}
	})
}

// Files writes what content gives into one file after another, until they have size bytes, and returns their size.
// The pattern of their names has a %d.
func Files(pattern string, size int, content func(*Writer) []byte) (total int64, err error) {
	w := NewWriter(5)
	for n := 0; total < int64(size) && err == nil; n++ {
		text := content(w)
		total += int64(len(text))
		err = harvest.WriteFile(filepath.Join(filepath.Dir(pattern), fmt.Sprint(n/20), fmt.Sprintf(filepath.Base(pattern), n)), text)
	}
	return total, err
}

// Settings is a YAML file of about a hundred bytes, as a harness has for each of its tasks.
func Settings(w *Writer) []byte {
	return fmt.Appendf(nil, "task: %s_%s\ninclude: ../%s.yaml\ndataset_name: %s\nnum_fewshot: %d\nmetric: exact_match\n",
		w.Word(), w.Word(), w.Word(), w.Word(), w.IntN(10))
}

// WideTable is CSV with 300 columns of numbers, and 200 rows.
func WideTable(w *Writer) []byte {
	const columns, rows = 300, 200
	text := []byte("sample")
	for i := range columns {
		text = fmt.Appendf(text, ",gene%d", i)
	}
	for i := range rows {
		text = fmt.Appendf(text, "\ns%d", i)
		for range columns {
			text = fmt.Appendf(text, ",%d.%d", w.IntN(20), w.IntN(1000))
		}
	}
	return append(text, '\n')
}

// Notebook has ten cells of text and code, each with a plot in base64.
func Notebook(w *Writer) []byte {
	cells := make([]string, 10)
	for i := range cells {
		pixels := make([]byte, 30_000)
		for k := range pixels {
			pixels[k] = byte(w.Uint32())
		}
		cells[i] = fmt.Sprintf(`{"cell_type": "markdown", "source": [%q]},
{"cell_type": "code", "source": ["plt.plot(df[\"%s\"])\n"], "outputs": [{"data": {"image/png": "%s\n"}}]}`,
			w.Paragraph(1000), w.Word(), base64.StdEncoding.EncodeToString(append([]byte("\x89PNG\r\n\x1a\n"), pixels...)))
	}
	return []byte(`{"nbformat": 4, "cells": [` + strings.Join(cells, ",\n") + "]}\n")
}

// Paper is a PDF of ten compressed pages, whose words are placed in pieces, as TeX does it. It has no index.
func Paper(w *Writer) []byte {
	file := []byte("%PDF-1.5\n1 0 obj\n<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>\nendobj\n")
	for id := 2; id < 22; id += 2 {
		page := []byte("BT /F1 10 Tf 72 720 Td\n")
		for range 55 {
			page = append(page, "0 -12 Td ["...)
			for range 14 {
				word := w.Word()
				page = fmt.Appendf(page, "(%s)%d(%s)-%d", word[:len(word)/2], w.IntN(30), word[len(word)/2:], 300+w.IntN(60))
			}
			page = append(page, "]TJ\n"...)
		}
		var packed bytes.Buffer
		deflater := zlib.NewWriter(&packed)
		_, _ = deflater.Write(append(page, "ET\n"...)) // a buffer takes everything
		_ = deflater.Close()
		file = fmt.Appendf(file, "%d 0 obj\n<< /Type /Page /Resources << /Font << /F1 1 0 R >> >> /Contents %d 0 R >>\nendobj\n", id, id+1)
		file = fmt.Appendf(file, "%d 0 obj\n<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream\nendobj\n", id+1, packed.Len(), &packed)
	}
	return append(file, "%%EOF\n"...)
}
