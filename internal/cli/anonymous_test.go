package cli

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

func zipWith(name, content string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	testkit.Must(testkit.Must(archive.Create(name)).Write([]byte(content)))
	_ = archive.Close() // memory takes any write
	return packed.String()
}

// An author field fails whoever it names, and passes with a stand-in.
func TestAuthorFields(t *testing.T) {
	const summary = "\xe0\x85\x9f\xf2\xf9\x4f\x68\x10\xab\x91\x08\x00\x2b\x27\xb3\xd9\x30\x00\x00\x00" +
		"\x00\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x10\x00\x00\x00\x1e\x00\x00\x00\x09\x00\x00\x00"
	for name, template := range map[string]string{
		"a.pdf":                    "%PDF-1.4\n1 0 obj\n<< /Author (WHO) >>\nendobj\ntrailer\n<< /Info 1 0 R >>\n%%EOF\n",
		"a.docx!docProps/core.xml": "<a><dc:creator>WHO</dc:creator></a>",
		"a.xlsx!docProps/core.xml": "<a><cp:lastModifiedBy>WHO</cp:lastModifiedBy></a>",
		"a.docx!word/comments.xml": `<w:comment w:author="WHO"/>`,
		"a.odt!meta.xml":           "<meta:initial-creator>WHO</meta:initial-creator>",
		"a.doc":                    summary + "WHO",
		"a.rtf":                    `{\rtf1{\info{\author WHO}}}`,
		"a.ipynb":                  `{"metadata": {"authors": [{"name": "WHO"}]}, "cells": [{"outputs": [{"author": "Ines"}]}]}`,
		"colab.ipynb":              `{"cells": [{"metadata": {"executionInfo": {"user": {"displayName": "WHO"}}}}]}`,
		"wandb-metadata.json":      `{"username": "WHO"}`,
		"wandb/run/config.yaml":    "entity:\n  value: WHO\n",
	} {
		for who, want := range map[string]output.Exit{"Runavikke": output.Failure, "Anonymous": output.Passed} {
			dir, content := t.TempDir(), strings.ReplaceAll(template, "WHO", who)
			file, member, isPacked := strings.Cut(name, "!")
			if isPacked {
				content = zipWith(member, content)
			}
			testkit.WriteFile(t, filepath.Join(dir, "r", file), content)
			testkit.WriteFile(t, filepath.Join(dir, "names.txt"), "Wei Li\n")
			var printed bytes.Buffer
			args := []string{"--only", "anonymous", "--names", filepath.Join(dir, "names.txt"), filepath.Join(dir, "r")}
			if exit := Run(t.Context(), "pubcheck", args, &printed, &printed); exit != want {
				t.Errorf("%s by %s: exit %d, want %d:\n%s", name, who, exit, want, &printed)
			}
		}
	}
}
