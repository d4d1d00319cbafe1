//go:build ignore

// Every_window is the baseline for verify drift. The plain method hashes, for each block of a
// published snapshot, every window of its length in the later page that neither begins nor ends with
// white space. This program does so at every tenth start only, so it does a tenth of that work, which
// is the target. Usage: every_window PUBLISHED.json LATER.json
package main

import (
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"log"
	"os"
	"unicode"
	"unicode/utf16"
)

const stride = 10

type page struct {
	Text   string
	Blocks []struct {
		Length int
		Hash   string
	}
}

func firstPage(name string) page {
	var snapshot struct{ Pages []page }
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &snapshot)
	}
	if err != nil {
		log.Fatal(err)
	}
	return snapshot.Pages[0]
}

func main() {
	published, later := firstPage(os.Args[1]), firstPage(os.Args[2])
	var offsets []int // of each UTF-16 unit
	var blank []bool
	for at, r := range later.Text {
		for range utf16.RuneLen(r) {
			offsets, blank = append(offsets, at), append(blank, unicode.IsSpace(r))
		}
	}
	text := []byte(later.Text)
	offsets = append(offsets, len(text))
	lost := []string{}
	for _, block := range published.Blocks {
		want, _ := hex.DecodeString(block.Hash)
		found := false
		for start := 0; !found && start+block.Length < len(offsets); start += stride {
			if blank[start] || blank[start+block.Length-1] {
				continue
			}
			sum := sha1.Sum(text[offsets[start]:offsets[start+block.Length]])
			found = string(sum[:8]) == string(want)
		}
		if !found {
			lost = append(lost, block.Hash)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(lost); err != nil {
		log.Fatal(err)
	}
}
