package escape

import (
	"bytes"
	"encoding/binary"
	"iter"
	"sync"
)

const (
	minRun     = 23   // the shortest run that always covers two aligned words
	minWrapped = 40   // a line of base64 at least this long may go on in the next
	textQuads  = 4    // so many groups of three printable bytes in a row are text, not chance
	margin     = 1024 // characters that are decoded around text
	notBase64  = 0xff
	jpegStart  = "/9j/" // its Exif data may lie far from any text
	pngStart   = "iVBORw0KGgo"
)

// alphabet gives the value of each character of the standard and the URL-safe base64, or notBase64.
type alphabet [256]byte

var sextets = sync.OnceValue(func() *alphabet {
	var table alphabet
	for c := range table {
		table[c] = notBase64
	}
	for value, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = byte(value)
	}
	table['-'], table['_'] = 62, 63
	return &table
})

// Block is what a run of base64 holds, or a part of that.
type Block struct {
	Bytes    []byte
	From, To int  // the run in the source, with its padding
	Packed   bool // Bytes start as a compressed file or an archive does

	skipped int     // characters of the run before those of Bytes
	wide    bool    // each of Bytes was two, of UTF-16
	lines   Offsets // the line ends within the run
	joined  []byte  // the run without them
}

// Start gives the place in the source of the character where the decoded byte i starts.
func (b *Block) Start(i int) int {
	if b.wide {
		i *= 2
	}
	return b.From + b.lines.Start(b.skipped+i*4/3)
}

// Base64 yields the text and the packed files that the runs of base64 in text hold, wrapped over
// lines or not. A run may start anywhere in a group, as it does when a word touches it or a window
// cuts it. The block is valid until the next one.
func Base64(text []byte) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		table := sextets()
		var block Block
		for from := nextRun(text, 0, table); from >= 0; from = nextRun(text, block.To, table) {
			run := block.readRun(text, from, table)
			alignments := 4
			if bytes.HasPrefix(run, []byte(pngStart)) {
				alignments = 1
			}
			for alignment := range alignments {
				if !block.yieldParts(run, alignment, table, yield) {
					return
				}
			}
		}
	}
}

// yieldParts yields what is worth reading of a run whose groups start at an alignment.
func (b *Block) yieldParts(run []byte, alignment int, table *alphabet, yield func(*Block) bool) bool {
	aligned := run[alignment:]
	b.Packed = alignment == 0 && packed(run)
	b.wide = !b.Packed && table.startsUTF16(aligned)
	whole := b.Packed || b.wide || table.startsChinese(aligned) || (alignment == 0 && bytes.HasPrefix(run, []byte(jpegStart)))
	for start := alignment; start < len(run); {
		from, to := start, len(run)
		if !whole {
			from, to = table.aroundText(run, start)
		}
		if from == to {
			break
		}
		b.skipped, b.Bytes, start = from, table.appendBytes(b.Bytes[:0], run[from:to]), to
		if b.wide {
			b.Bytes = narrow(b.Bytes)
		}
		if !yield(b) {
			return false
		}
	}
	return true
}

// packed reports whether base64 starts as that of gzip, zip, zstd, xz or bzip2 does.
func packed(run []byte) bool {
	for _, magic := range [...]string{"H4sI", "UEsDB", "KLUv/", "/Td6WFo", "QlpoO"} {
		if len(run) >= len(magic) && string(run[:len(magic)]) == magic {
			return true
		}
	}
	return false
}

// nextRun finds the next run of minRun characters that starts at or after i, or gives -1.
func nextRun(text []byte, i int, table *alphabet) int {
	for floor := i; ; i += 8 {
		i = nextPair(text, i)
		if i < 0 {
			return -1
		}
		from := i + 8
		for from > floor && table[text[from-1]] != notBase64 {
			from--
		}
		if table.runLength(text[from:min(from+minRun, len(text))]) == minRun {
			return from
		}
	}
}

// nextPair finds two words of eight bytes that could be base64, or gives -1.
func nextPair(text []byte, i int) int {
	const ones, highs, caseBits = 0x0101010101010101, 0x8080808080808080, 0x2020202020202020
	before := uint64(0)
	for ; i >= 0 && i <= len(text)-8; i += 8 {
		a, b := before, binary.LittleEndian.Uint64(text[i:i+8])
		before = b
		// Spaces, quotes and non-ASCII bytes rule out nearly all text.
		if ((a-'+'*ones)|(b-'+'*ones)|a|b)&highs != 0 {
			continue
		}
		// Dots rule out numbers, the lack of a capital rules out hashes, ids and the paths of URLs,
		// and the lack of anything else DNA and proteins.
		dots := (((a ^ '.'*ones) - ones) | ((b ^ '.'*ones) - ones)) & highs
		capitals, others := (a>>1&^a|b>>1&^b)&caseBits, (a|b)&caseBits
		if capitals != 0 && others != 0 && dots == 0 {
			return i - 8
		}
	}
	return -1
}

// runLength counts the characters of base64 that text starts with.
func (t *alphabet) runLength(text []byte) int {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		c := text[i : i+8 : i+8]
		if t[c[0]]|t[c[1]]|t[c[2]]|t[c[3]]|t[c[4]]|t[c[5]]|t[c[6]]|t[c[7]] == notBase64 {
			break
		}
	}
	for i < len(text) && t[text[i]] != notBase64 {
		i++
	}
	return i
}

// readRun gives the characters of the run at text[from] without its line ends, and sets the block's place.
func (b *Block) readRun(text []byte, from int, table *alphabet) []byte {
	b.From, b.lines, b.joined = from, b.lines[:0], b.joined[:0]
	line, end := from, from+table.runLength(text[from:])
	for {
		next := nextLine(text, end)
		fullLine := end-line >= minWrapped && (end-line)%4 == 0
		if !fullLine || next == end || next == len(text) || table[text[next]] == notBase64 {
			break
		}
		b.joined = append(b.joined, text[line:end]...)
		b.lines = append(b.lines, edit{int32(len(b.joined)), int32(len(b.joined)), int32(end - from), int32(next - from)})
		line, end = next, next+table.runLength(text[next:])
	}
	for b.To = end; b.To < min(end+len("=="), len(text)) && text[b.To] == '='; {
		b.To++
	}
	if line == from {
		return text[from:end]
	}
	b.joined = append(b.joined, text[line:end]...)
	return b.joined
}

// nextLine passes one line end and the indentation after it, if there is one at i.
func nextLine(text []byte, i int) int {
	next := i
	if next < len(text) && text[next] == '\r' {
		next++
	}
	if next == len(text) || text[next] != '\n' {
		return i
	}
	for next++; next < len(text) && text[next] == ' '; {
		next++
	}
	return next
}

// group decodes the first four characters of a run.
func (t *alphabet) group(run []byte) (a, b, c byte) {
	v := run[:4]
	return t[v[0]]<<2 | t[v[1]]>>4, t[v[1]]<<4 | t[v[2]]>>2, t[v[2]]<<6 | t[v[3]]
}

// aroundText gives the next part of a run from start on that holds text, with a margin. An image has
// text only in its header, and here and there by chance.
func (t *alphabet) aroundText(run []byte, start int) (from, to int) {
	first := t.nextText(run, start)
	if first < 0 {
		return 0, 0
	}
	// The part ends only after a whole margin without text, so that no text is cut in two.
	for next := first; next >= 0; next = t.nextText(run[:min(to, len(run))], to-margin) {
		to = next + 2*margin
	}
	return max(start, first-margin), min(to, len(run))
}

// nextText finds textQuads groups of text in a row, or gives -1. It tests the last of each stretch
// first, and so passes over most of an image unread.
func (t *alphabet) nextText(run []byte, first int) int {
	const stretch = 4 * textQuads
	for quad := first + stretch - 4; quad >= 0 && quad <= len(run)-4; {
		chars := binary.LittleEndian.Uint32(run[quad:])
		bits := uint32(t[byte(chars)])<<18 | uint32(t[byte(chars>>8)])<<12 | uint32(t[byte(chars>>16)])<<6 | uint32(t[chars>>24])
		switch {
		case printable[byte(bits>>16)]&printable[byte(bits>>8)]&printable[byte(bits)] == 0:
			first, quad = quad+4, quad+stretch
		case quad == first:
			return first
		default:
			quad -= 4
		}
	}
	return -1
}

// printable is 1 for the bytes of plain text. It is a number so that three tests need only one branch.
var printable = func() (table [256]byte) {
	for c := ' '; c <= 0x7f; c++ {
		table[c] = 1
	}
	table['\n'], table['\r'], table['\t'] = 1, 1, 1
	return table
}()

// startsChinese reports whether a run starts with characters of three bytes in UTF-8.
func (t *alphabet) startsChinese(run []byte) bool {
	if len(run) < 4*textQuads {
		return false
	}
	for run = run[:4*textQuads]; len(run) > 0; run = run[4:] {
		if a, b, c := t.group(run); a>>4 != 0b1110 || b>>6 != 0b10 || c>>6 != 0b10 {
			return false
		}
	}
	return true
}

// startsUTF16 reports whether a run starts with ASCII in little-endian UTF-16, as PowerShell encodes
// a command. The first group may hold a byte order mark.
func (t *alphabet) startsUTF16(run []byte) bool {
	const groups = 5
	if len(run) < 4*groups || run[4] != 'A' || run[7] != 'A' { // the zeros of the second group
		return false
	}
	var buffer [3 * groups]byte
	start := t.appendBytes(buffer[:0], run[:4*groups])
	for i := 2; i+1 < len(start); i += 2 {
		if start[i] < '\t' || start[i] > '~' || start[i+1] != 0 {
			return false
		}
	}
	return true
}

// narrow keeps the ASCII of UTF-16, in place, and leaves a space for anything else.
func narrow(text []byte) []byte {
	for i := range len(text) / 2 {
		c := text[2*i]
		if text[2*i+1] != 0 || c > '~' {
			c = ' '
		}
		text[i] = c
	}
	return text[:len(text)/2]
}

func (t *alphabet) appendBytes(out, run []byte) []byte {
	for ; len(run) >= 4; run = run[4:] {
		a, b, c := t.group(run)
		out = append(out, a, b, c)
	}
	if len(run) > 1 {
		last := [4]byte{'A', 'A', 'A', 'A'}
		copy(last[:], run)
		a, b, _ := t.group(last[:])
		out = append(out, []byte{a, b}[:len(run)-1]...)
	}
	return out
}
