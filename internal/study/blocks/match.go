package blocks

import (
	"context"
	"errors"

	"pubcheck/internal/drift"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/study/extract"
	"pubcheck/internal/text/wtf8"
)

// match follows one published page through a comparison.
type match struct {
	Page
	published study.Page
	texts     []wtf8.String // for each block; nil unless they are to be restored
}

func newMatch(task string, page study.Page, keepTexts bool) *match {
	m := &match{published: page, Page: Page{TaskID: task, URL: page.URL}}
	for _, block := range page.Blocks {
		mark, _ := fingerprintOf(block)
		m.Blocks = append(m.Blocks, Block{BlockID: block.BlockID, Status: Unchecked, Start: mark.start, Length: mark.length})
	}
	if keepTexts {
		m.texts = make([]wtf8.String, len(page.Blocks))
	}
	return m
}

// missing lists the blocks that can still be looked for, with their places in m.Blocks.
func (m *match) missing() (marks []fingerprint, places []int) {
	for i, block := range m.published.Blocks {
		if mark, usable := fingerprintOf(block); usable && !m.Blocks[i].Status.found() {
			marks, places = append(marks, mark), append(places, i)
		}
	}
	return marks, places
}

// Complete reports whether no block is left to look for.
func (m *match) Complete() bool {
	marks, _ := m.missing()
	return len(marks) == 0
}

// Search looks in the text that the harvester would extract, and then in the whole page.
func (m *match) Search(ctx context.Context, page *drift.Copy, archived bool) (found int, err error) {
	_, sought := m.missing()
	later, isExtracted := page.Extracted.(extracted)
	switch {
	case later.hashesOnly:
		m.HashesOnly = true
		marks, places := m.missing()
		for i, start := range compareHashes(marks, later.blocks) {
			m.place(places[i], start, false)
		}
	case isExtracted:
		err = m.search(ctx, later.text, false)
	default:
		err = m.searchResponse(ctx, page)
	}
	for _, i := range sought {
		if m.Blocks[i].Status.found() {
			m.Blocks[i].archived = archived
			found++
		}
	}
	return found, err
}

func (m *match) searchResponse(ctx context.Context, page *drift.Copy) error {
	host := ""
	if page.At != nil {
		host = page.At.Hostname()
	}
	content, err := extract.Response(page.Body, page.ContentType, host)
	if err != nil && !errors.Is(err, extract.ErrTangled) {
		return drift.AsLoss(err)
	}
	if err == nil {
		err = m.search(ctx, content, false)
	}
	if err != nil || m.Complete() {
		return err
	}
	texts, err := extract.WholePage(page.Body, page.ContentType)
	for _, text := range texts {
		if err == nil && text != content {
			err = m.search(ctx, text, true)
		}
	}
	return err
}

func (m *match) search(ctx context.Context, text string, wholePage bool) error {
	marks, places := m.missing()
	if len(marks) == 0 {
		return nil
	}
	result, err := locate(ctx, text, marks)
	for i, start := range result.found {
		m.place(places[i], start, wholePage)
		if start != notFound && m.texts != nil {
			m.texts[places[i]] = result.page.excerpt(text, start, marks[i].length)
		}
	}
	return err
}

func (m *match) place(i, start int, wholePage bool) {
	block := &m.Blocks[i]
	switch {
	case start == notFound:
	case start == block.Start && !wholePage:
		block.Status, block.NewStart = Intact, &start
	default:
		block.Status, block.NewStart, block.WholePage = Moved, &start, wholePage
	}
}

// settle gives the blocks that were not found their fate.
func (m *match) settle(outcome drift.Outcome) {
	_, missing := m.missing()
	for _, i := range missing {
		m.Blocks[i].Status = Status(outcome.Status)
	}
	m.Status, m.Reason, m.Wayback = Intact, outcome.Reason, outcome.Archive
	if outcome.Capture != "" {
		m.Wayback = output.Count(outcome.Archived, "block") + " found in " + outcome.Capture
	}
	for i := range m.Blocks {
		block := &m.Blocks[i]
		m.Status = worse(m.Status, block.Status)
		if block.archived {
			block.Live = Status(outcome.Live)
		}
		if _, usable := fingerprintOf(m.published.Blocks[i]); !usable {
			m.Reason = "a block's hash, start or length is not valid; run pubcheck on the study"
		}
	}
}

// compareHashes is all that can be done without text: it finds the blocks that were cut the same way again.
func compareHashes(marks []fingerprint, laterBlocks []study.Block) []int {
	byShape := map[shape][]fingerprint{}
	for _, block := range laterBlocks {
		if mark, usable := fingerprintOf(block); usable {
			byShape[mark.shape] = append(byShape[mark.shape], mark)
		}
	}
	starts := make([]int, len(marks))
	for i, mark := range marks {
		starts[i] = notFound
		for _, other := range byShape[mark.shape] {
			same := other.blake3 == mark.blake3 || other.blake3 == "" || mark.blake3 == ""
			if same && (starts[i] == notFound || other.start == mark.start) {
				starts[i] = other.start
			}
		}
	}
	return starts
}
