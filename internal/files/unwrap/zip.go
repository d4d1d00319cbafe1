package unwrap

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/klauspost/compress/zip"
)

// The signatures of a zip file's records.
const (
	zipMember     = "PK\x03\x04"
	zipDescriptor = "PK\x07\x08"
	zipEntry      = "PK\x01\x02"
	zipEnd        = "PK\x05\x06"
	zipEndSize    = 22
)

const (
	zipEncrypted = 1 << 0
	zipStreamed  = 1 << 3
	// The directory is held in memory, at several times its size. Past this, members are found by their own headers.
	largestZipDirectory            = 8 << 20
	errZipDirectory     limitError = "the zip directory is larger than 8 MiB; unpack the archive"
)

func walkZip(w *walker, at Part, in *input) error {
	data, err := in.seekable()
	w.fail(at, err)
	members, err := readZipDirectory(data)
	if !errors.Is(err, errZipDirectory) {
		w.fail(at, explain("zip", err))
	}
	// An archive can hold more than its directory admits to: deleted members, or a second archive.
	names := make(map[string]bool, len(members))
	for _, member := range members {
		names[member.Name] = true
	}
	var end int64
	for _, member := range members {
		if 0 < member.start && member.start < end {
			return faultf("the members of the zip archive overlap, as those of a zip bomb do; pack it again")
		}
		w.zipRecords(at, in, io.NewSectionReader(data, end, max(0, member.start-end)), names)
		end = max(end, min(member.start+int64(min(member.CompressedSize64, uint64(data.Size()))), data.Size()))
		w.zipMember(at, in, member.File)
		if w.exhausted() {
			return errExpansion
		}
	}
	w.zipRecords(at, in, io.NewSectionReader(data, end, data.Size()-end), names)
	return nil
}

type placedMember struct {
	*zip.File
	start int64
}

// readZipDirectory returns the members in the order of their data.
func readZipDirectory(data *io.SectionReader) ([]placedMember, error) {
	limited := &limitedAt{data, largestZipDirectory}
	archive, err := zip.NewReader(limited, data.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, faultf("the zip archive has no directory, so it is cut short or damaged; write or download it again")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	limited.left = 1 << 62
	members := make([]placedMember, len(archive.File))
	for i, file := range archive.File {
		start, _ := file.DataOffset() // opening the member repeats the error
		members[i] = placedMember{file, start}
	}
	slices.SortStableFunc(members, func(a, b placedMember) int { return cmp.Compare(a.start, b.start) })
	return members, nil
}

type limitedAt struct {
	io.ReaderAt
	left int64
}

func (l *limitedAt) ReadAt(buffer []byte, offset int64) (int, error) {
	l.left -= int64(len(buffer))
	if l.left < 0 {
		return 0, errZipDirectory
	}
	return l.ReaderAt.ReadAt(buffer, offset)
}

func (w *walker) zipMember(at Part, in *input, file *zip.File) {
	member := Member{Name: file.Name, Mode: file.Mode()}
	raw, err := file.OpenRaw()
	if err != nil || member.Mode.IsDir() && file.UncompressedSize64 == 0 {
		w.member(at, in, member, nil)
		w.fail(at.member(file.Name), explain("zip", err))
		return
	}
	packed := newInput(raw, in.budget, in.depth)
	defer func() { _ = packed.Close() }()
	stream, err := openZipData(packed, file.Flags, file.Method, file.UncompressedSize64)
	if err != nil {
		w.member(at, in, member, nil)
		w.fail(at.member(file.Name), err)
		return
	}
	defer func() { _ = stream.Close() }()
	var content io.Reader = &checked{source: stream, want: file.CRC32}
	if member.Mode&fs.ModeSymlink != 0 && file.UncompressedSize64 < bufferSize {
		target, err := io.ReadAll(io.LimitReader(content, bufferSize))
		w.fail(at.member(file.Name), err)
		member.Link, content = string(target), nil
	}
	w.member(at, in, member, content)
	if stream.err == io.EOF {
		w.trailing(at.member(file.Name), packed)
	}
}

// openZipData decodes a member's data by its method.
func openZipData(packed *input, flags, method uint16, size uint64) (*decoded, error) {
	if flags&zipEncrypted != 0 {
		return nil, faultf("the member is encrypted; pack it without a password")
	}
	f := &format{name: "zip"}
	switch method {
	case zip.Store:
		f.decode = func(in *input) (io.ReadCloser, error) { return io.NopCloser(in.Reader), nil }
	case zip.Deflate:
		f.decode = decodeDeflate
	case 12:
		f.decode = decodeBzip2
	case 14:
		f.decode = func(in *input) (io.ReadCloser, error) { return decodeZipLZMA(in, flags, size) }
	case 20, 93:
		f.decode = decodeZstd
	case 95:
		f.decode = decodeXZ
	default:
		return nil, faultf("the member is compressed by method %d, which cannot be opened; pack it with Deflate", method)
	}
	return packed.decode(f)
}

// decodeZipLZMA rebuilds the usual header from zip's: a version, a length, and the five properties.
func decodeZipLZMA(in *input, flags uint16, size uint64) (io.ReadCloser, error) {
	const hasEndMarker = 1 << 1
	var header [9]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, err
	}
	if flags&hasEndMarker != 0 {
		size = ^uint64(0)
	}
	return decodeLZMA(in.inner(io.MultiReader(bytes.NewReader(binary.LittleEndian.AppendUint64(header[4:], size)), in.Reader)))
}
