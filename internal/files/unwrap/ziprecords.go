package unwrap

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// zipRecords visits a stretch of a zip file that is no listed member's data: headers, comments,
// stray bytes, and members that the directory does not name.
func (w *walker) zipRecords(at Part, archive *input, stretch *io.SectionReader, listed map[string]bool) {
	in := newInput(stretch, archive.budget, archive.depth)
	defer func() { _ = in.Close() }()
	w.carve(at.beside(Extra, "zip comment or stray bytes"), in, []string{zipMember, zipDescriptor, zipEntry, zipEnd}, func() bool {
		switch {
		case in.startsWith(zipMember):
			return w.zipLocalHeader(at, in, listed)
		case in.startsWith(zipEntry):
			return w.zipDirectoryEntry(at, in, listed)
		case in.startsWith(zipDescriptor):
			return readRecord(in, 16) != nil
		}
		return readRecord(in, zipEndSize) != nil
	})
}

// readRecord consumes the fixed part of a record, if all of it is there.
func readRecord(in *input, size int) []byte {
	if len(in.peek(size)) < size {
		return nil
	}
	return readField(in, size)
}

// readField consumes as much of a field as there is.
func readField(in *input, size int) []byte {
	field := make([]byte, size)
	n, _ := io.ReadFull(in, field)
	return field[:n]
}

func lengthAt(record []byte, offset int) int { return int(binary.LittleEndian.Uint16(record[offset:])) }

func (w *walker) zipDirectoryEntry(at Part, in *input, listed map[string]bool) bool {
	record := readRecord(in, 46)
	if record == nil {
		return false
	}
	name := string(readField(in, lengthAt(record, 28)))
	at = at.member(name)
	if !listed[name] {
		w.text(at.beside(Name, "member name"), name)
	}
	w.field(at.beside(Extra, "zip extra field"), readField(in, lengthAt(record, 30)))
	w.text(at.beside(Extra, "zip comment"), string(readField(in, lengthAt(record, 32))))
	return true
}

// isZipHeader tells a member's header from a signature that is there by chance.
func isZipHeader(head []byte) bool {
	const size, newestVersion, lastMethod = 30, 63, 99
	if len(head) <= size || head[4] > newestVersion || lengthAt(head, 8) > lastMethod {
		return false
	}
	name := head[size:min(len(head), size+lengthAt(head, 26))]
	return len(name) > 0 && !slices.ContainsFunc(name, func(c byte) bool { return c < ' ' })
}

func (w *walker) zipLocalHeader(at Part, in *input, listed map[string]bool) bool {
	record := readRecord(in, 30)
	if record == nil {
		return false
	}
	member := Member{Name: string(readField(in, lengthAt(record, 26))), Mode: 0o644}
	w.field(at.member(member.Name).beside(Extra, "zip extra field"), readField(in, lengthAt(record, 28)))
	if listed[member.Name] && len(in.peek(1)) == 0 {
		return true // the header of the member that follows
	}
	flags, method := uint16(lengthAt(record, 6)), uint16(lengthAt(record, 8))
	size := binary.LittleEndian.Uint32(record[18:])
	if size == 0 && method == zip.Store && strings.HasSuffix(member.Name, "/") {
		member.Mode = fs.ModeDir | 0o755
		w.member(at, in, member, nil)
		return true
	}
	// Where the header gives no size, the data ends at the next record.
	var data io.Reader = &before{in: in, markers: []string{zipDescriptor, zipMember, zipEntry}}
	if flags&zipStreamed == 0 && size != math.MaxUint32 {
		data = io.LimitReader(in.Reader, int64(size))
	}
	packed := in
	if method != zip.Deflate { // which finds its own end
		packed = newInput(data, in.budget, in.depth)
		defer func() { _ = packed.Close() }()
	}
	stream, err := openZipData(packed, flags, method, uint64(binary.LittleEndian.Uint32(record[22:])))
	if err != nil {
		w.member(at, in, member, nil)
		w.fail(at.member(member.Name), err)
		return true
	}
	w.member(at, in, member, stream)
	_, err = io.Copy(io.Discard, stream)
	w.fail(at.member(member.Name), err)
	_ = stream.Close()
	return true
}

// checked compares a member's content with its checksum.
type checked struct {
	source    io.Reader
	sum, want uint32
}

func (c *checked) Read(buffer []byte) (int, error) {
	n, err := c.source.Read(buffer)
	c.sum = crc32.Update(c.sum, crc32.IEEETable, buffer[:n])
	if err == io.EOF && c.sum != c.want {
		err = explain("zip", zip.ErrChecksum)
	}
	return n, err
}
