package store

import "slices"

// On rows in no order, most of a query's time is spent waiting for memory. The loops here are tight enough to wait
// for many reads at once. They keep a sum of what they read, or the compiler would drop the reads.

// PrefetchRows is the most rows that Prefetch takes at once.
const PrefetchRows = 128

func (c *Column) prefetch(rows []int32) (sum byte) {
	var cells [PrefetchRows]cell
	var texts [PrefetchRows]string
	for i, row := range rows {
		cells[i] = c.cell(int(row))
	}
	for i, stored := range cells[:len(rows)] {
		switch stored.tag() {
		case tagText:
			texts[i] = c.texts.text(stored.payload())
		case tagFloat:
			sum += byte(*c.numbers.at(stored.payload()))
		}
	}
	return sum + prefetchBytes(texts[:len(rows)])
}

func prefetchBytes(texts []string) (sum byte) {
	for _, text := range texts {
		if text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	return sum
}

// searches are texts that are about to be looked for in dictionaries.
type searches struct {
	dictionaries [PrefetchRows]*dictionary
	hashes       [PrefetchRows]uint32
	count        int
	sum          byte
}

// isLarge is false for a dictionary that the cache holds anyway.
func (d *dictionary) isLarge() bool { return len(d.slots) >= pageSize }

func (s *searches) add(d *dictionary, value Value) {
	if value.Kind == Text && d.isLarge() && s.count < PrefetchRows {
		s.dictionaries[s.count], s.hashes[s.count] = d, d.hash(value.Text)
		s.count++
	}
}

// prefetch fetches what the dictionaries hold where the texts belong, and forgets the texts.
func (s *searches) prefetch() {
	if s.count == 0 {
		return
	}
	var codes [PrefetchRows]int32
	var texts [PrefetchRows]string
	dictionaries := s.dictionaries[:s.count]
	for i, d := range dictionaries {
		codes[i] = d.slots.at(s.hashes[i] >> 1).code
	}
	for i, d := range dictionaries {
		for next := s.hashes[i] >> 1; codes[i] != 0 && d.slots.at(next).hash != s.hashes[i]; {
			next++
			codes[i] = d.slots.at(next).code
		}
	}
	for i, d := range dictionaries {
		texts[i] = d.text(int(max(codes[i]-1, 0)))
	}
	s.sum, s.count = s.sum+prefetchBytes(texts[:s.count]), 0
}

// Reader reads the columns of one statement. The keys of a join are texts that it has just read from another
// column, so it remembers where each of those is in the joined one. The zero value is ready.
type Reader struct {
	recent [4]struct {
		column *Column
		code   int
	}
	oldest uint
	joins  []join
	searches
}

type join struct {
	from, to *Column
	codes    []int32 // by code in from: that in to plus two, or 0 if it is not yet known
}

func (j *join) find(code int) int {
	if j.codes[code] == 0 {
		j.codes[code] = int32(j.to.texts.find(j.from.texts.text(code)) + 2)
	}
	return int(j.codes[code]) - 2
}

// Get is Column.Get.
func (r *Reader) Get(c *Column, row int) Value {
	stored := c.cell(row)
	if stored.tag() == tagText {
		recent := &r.recent[r.oldest%uint(len(r.recent))]
		recent.column, recent.code = c, stored.payload()
		r.oldest++
	}
	return c.decode(stored)
}

// Prefetch brings the values of rows into the processor's cache, and their places in the columns that they join.
func (r *Reader) Prefetch(c *Column, rows []int32) {
	r.sum += c.prefetch(rows)
	for _, j := range r.joins {
		if j.from != c {
			continue
		}
		for _, row := range rows {
			if stored := c.cell(int(row)); stored.tag() == tagText && j.codes[stored.payload()] == 0 {
				r.add(&j.to.texts, c.decode(stored))
			}
		}
		r.prefetch()
	}
}

// find is the code of a text in a column, or -1.
func (r *Reader) find(in *Column, text string) int {
	const mostJoins = 8
	for _, recent := range r.recent {
		from := recent.column
		if from == nil || from.texts.text(recent.code) != text {
			continue
		}
		i := slices.IndexFunc(r.joins, func(j join) bool { return j.from == from && j.to == in })
		if i < 0 && len(r.joins) < mostJoins {
			i, r.joins = len(r.joins), append(r.joins, join{from, in, make([]int32, from.texts.entries.length)})
		}
		if i >= 0 {
			return r.joins[i].find(recent.code)
		}
	}
	return in.texts.find(text)
}
