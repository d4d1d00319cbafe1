package escape

import (
	"encoding/binary"
	"iter"
	"sync"
)

const (
	minRun     = 23 // the shortest run that always covers two aligned words
	minWrapped = 40 // a line of base64 at least this long may go on in the next
	textQuads  = 4  // so many groups of three printable bytes in a row are text, not chance
	notBase64  = 0xff
)

// sextets gives the value of each character of the standard and the URL-safe alphabet.
var sextets = sync.OnceValue(func() *[256]byte {
	var table [256]byte
	for c := range table {
		table[c] = notBase64
	}
	for value, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = byte(value)
	}
	table['-'], table['_'] = 62, 63
	return &table
})

// Block is what a run of base64 holds.
type Block struct {
	Bytes    []byte
	From, To int  // the run in the source, with its padding
	Packed   bool // Bytes start as a compressed file or an archive does

	skipped int     // characters before the first whole group
	wide    bool    // each of Bytes was two, of UTF-16
	lines   offsets // the line ends within the run
}

// Start gives the place in the source of the character where the decoded byte i starts.
func (b *Block) Start(i int) int {
	if b.wide {
		i *= 2
	}
	return b.From + b.lines.start(b.skipped+i*4/3)
}

// Base64 yields each run of base64 in text that holds some text or a packed file, wrapped over
// lines or not. A run may start anywhere in a group, as it does when a word touches it or a window
// cuts it. The block is valid until the next one.
func Base64(text []byte) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		table := sextets()
		var block Block
		var values []byte
		for from := nextRun(text, 0, table); from >= 0; from = nextRun(text, block.To, table) {
			values = block.readRun(text, from, values[:0], table)
			for block.skipped = range 4 {
				aligned := values[block.skipped:]
				block.Packed = block.skipped == 0 && packed(text[from:])
				if block.wide = !block.Packed && startsUTF16(aligned); !block.Packed && !block.wide && !holdsText(aligned) {
					continue
				}
				if block.Bytes = appendBytes(block.Bytes[:0], aligned); block.wide {
					block.Bytes = narrow(block.Bytes)
				}
				if !yield(&block) {
					return
				}
			}
		}
	}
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
func nextRun(text []byte, i int, table *[256]byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	floor := i
	for ; i+16 <= len(text); i += 8 {
		// Spaces, quotes, dots and non-ASCII bytes rule out nearly all text, sixteen bytes at a time.
		a, b := binary.LittleEndian.Uint64(text[i:]), binary.LittleEndian.Uint64(text[i+8:])
		if ((b-'+'*ones)|b)&highs != 0 {
			i += 8 // nor can the next pair start with b
			continue
		}
		if dotsA, dotsB := a^'.'*ones, b^'.'*ones; ((a-'+'*ones)|a|(dotsA-ones)|(dotsB-ones))&highs != 0 {
			continue
		}
		from, to := i+8, i+8
		for from > floor && table[text[from-1]] != notBase64 {
			from--
		}
		for to < len(text) && to-from < minRun && table[text[to]] != notBase64 {
			to++
		}
		if to-from >= minRun {
			return from
		}
	}
	return -1
}

// readRun appends the values of the run at text[from], and sets the block's place.
func (b *Block) readRun(text []byte, from int, values []byte, table *[256]byte) []byte {
	b.From, b.lines = from, b.lines[:0]
	i := from
	for {
		line := i
		for ; i < len(text) && table[text[i]] != notBase64; i++ {
			values = append(values, table[text[i]])
		}
		next := nextLine(text, i)
		if i-line < minWrapped || (i-line)%4 != 0 || next == i || next == len(text) || table[text[next]] == notBase64 {
			break
		}
		b.lines = append(b.lines, edit{int32(len(values)), int32(len(values)), int32(i - from), int32(next - from)})
		i = next
	}
	for end := min(i+2, len(text)); i < end && text[i] == '='; {
		i++
	}
	b.To = i
	return values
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

// holdsText looks for textQuads groups of text in a row. It tests the last of each stretch first,
// and so passes over most of an image unread.
func holdsText(values []byte) bool {
	for first := 0; first+4*textQuads <= len(values); {
		quad := first + 4*(textQuads-1)
		for quad >= first && isText(values[quad:quad+4]) {
			quad -= 4
		}
		if quad < first {
			return true
		}
		first = quad + 4
	}
	return mostlyWide(values)
}

// startsUTF16 reports whether a run starts with ASCII in little-endian UTF-16, as PowerShell encodes
// a command. The first group may hold a byte order mark.
func startsUTF16(values []byte) bool {
	const groups = 5
	if len(values) < 4*groups || values[4] != 0 || values[7] != 0 {
		return false
	}
	var buffer [3 * groups]byte
	start := appendBytes(buffer[:0], values[:4*groups])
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
		if text[i] = text[2*i]; text[2*i+1] != 0 || text[i] > '~' {
			text[i] = ' '
		}
	}
	return text[:len(text)/2]
}

func isText(v []byte) bool {
	if v[0]&32|v[1]&8|v[2]&2 != 0 {
		return false
	}
	printable := func(c byte) bool { return c >= ' ' || c == '\n' || c == '\r' || c == '\t' }
	return printable(v[0]<<2|v[1]>>4) && printable(v[1]<<4|v[2]>>2) && printable(v[2]<<6|v[3])
}

// mostlyWide reports whether a run starts with characters of three bytes, as Chinese text does.
func mostlyWide(values []byte) bool {
	if len(values) < 4*textQuads {
		return false
	}
	for v := values[:4*textQuads]; len(v) > 0; v = v[4:] {
		if v[0]>>2 != 0b1110 || v[1]>>2&3 != 0b10 || v[2]&3 != 0b10 {
			return false
		}
	}
	return true
}

func appendBytes(out, v []byte) []byte {
	for ; len(v) >= 4; v = v[4:] {
		out = append(out, v[0]<<2|v[1]>>4, v[1]<<4|v[2]>>2, v[2]<<6|v[3])
	}
	if len(v) >= 2 {
		out = append(out, v[0]<<2|v[1]>>4)
	}
	if len(v) == 3 {
		out = append(out, v[1]<<4|v[2]>>2)
	}
	return out
}
