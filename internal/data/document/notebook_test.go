package document

import (
	"strings"
	"testing"
)

const notebookSource = `{"cells": [
 {"cell_type": "markdown", "source": ["# Results\n", "It scores **91.5** \u00b1 0.2 <b>"]},
 {"cell_type": "raw", "source": "7"},
 {"outputs": [
   {"output_type": "stream", "text": ["10%\r100%\n", "\u001b[1mmodel  acc\u001b[0m\n"]},
   {"output_type": "stream", "text": "small  0.25\n"},
   {"data": {"text/plain": "8 m s\na 3.5", "text/html": ["<table><tr><th>m<th>s\n", "<tr><td class=\"x\">a<td>3.5</table>"]}},
   {"data": {"image/png": "AAAA", "text/plain": "<Figure size 640x480>"}},
   {"data": {"text/plain": ["0.75"]}},
   {"output_type": "error", "traceback": ["line 9"]}
  ], "cell_type": "code", "source": ["x = 42"]}
]}`

func TestNotebookShowsAllButCode(t *testing.T) {
	doc := mustOpen(t, "a.ipynb", notebookSource)
	if got := words(doc.Text); got != "Results It scores 91.5 ± 0.2 100% model acc small 0.25 m | s a | 3.5 0.75" {
		t.Errorf("got %q", got)
	}
	if got := grids(doc); got != "model|acc == small|0.25\nm|s == a|3.5" {
		t.Errorf("got %q", got)
	}
	if place := doc.Place(strings.Index(doc.Text, "0.2")); place != (Place{"a.ipynb", 2, 81}) {
		t.Errorf("got %#v", place)
	}
}

func TestNotebookIsEditedInsideItsJSON(t *testing.T) {
	for old, with := range map[string]string{"91.5": "102.0", "0.25": "0.31", "3.5": "-4.0"} {
		if got := rewrite(t, "a.ipynb", notebookSource, old, with); got != strings.ReplaceAll(notebookSource, old, with) {
			t.Errorf("%s to %s: got %s", old, with, got)
		}
	}
}
