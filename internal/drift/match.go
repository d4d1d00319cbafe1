package drift

import (
	"context"

	"pubcheck/internal/study"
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

func (m *match) against(ctx context.Context, now later) {
	marks, places := m.missing()
	if len(marks) < len(m.Blocks) {
		m.Reason = "a block's hash, start or length is not valid; run pubcheck on the study"
	}
	rest := Changed
	switch {
	case now.failure != "":
		rest, m.Reason = now.failure, now.reason
	case now.hashesOnly:
		m.HashesOnly = true
		for i, start := range compareHashes(marks, now.blocks) {
			m.place(places[i], start)
		}
	default:
		if err := m.search(ctx, now.text); err != nil {
			rest, m.Reason = Unchecked, err.Error()
		}
	}
	for _, i := range places {
		if !m.Blocks[i].Status.found() {
			m.Blocks[i].Status = rest
		}
	}
	m.settleStatus()
}

// rescue looks for the blocks that the live page lacks in a capture, and says how many it found.
func (m *match) rescue(ctx context.Context, text string) (count int) {
	live := map[int]Status{}
	for i, block := range m.Blocks {
		live[i] = block.Status
	}
	_ = m.search(ctx, text) // a block that was not found keeps its live status, for whatever reason
	for i := range m.Blocks {
		if block := &m.Blocks[i]; block.Status != live[i] {
			block.Live = live[i]
			count++
		}
	}
	m.settleStatus()
	return count
}

func (m *match) search(ctx context.Context, text string) error {
	marks, places := m.missing()
	result, err := locate(ctx, text, marks)
	for i, start := range result.found {
		if m.place(places[i], start); start != notFound && m.texts != nil {
			m.texts[places[i]] = result.page.excerpt(text, start, marks[i].length)
		}
	}
	return err
}

func (m *match) place(i, start int) {
	block := &m.Blocks[i]
	switch start {
	case notFound:
	case block.Start:
		block.Status, block.NewStart = Intact, &start
	default:
		block.Status, block.NewStart = Moved, &start
	}
}

func (m *match) settleStatus() {
	m.Status = Intact
	for _, block := range m.Blocks {
		m.Status = worse(m.Status, block.Status)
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
