package unwrap

import (
	"bytes"
	"errors"
	"io"
)

// format is a kind of file that is more than its bytes. It has one of decode, walk and refusal.
type format struct {
	name string
	// is looks at the first headSize bytes.
	is func(head []byte) bool
	// decode gives the one stream inside, and leaves what follows that stream in the input.
	decode func(*input) (io.ReadCloser, error)
	// rows says that decode gives JSON Lines.
	rows bool
	// walk visits the parts of a container.
	walk    func(*walker, Part, *input) error
	archive bool
	// refusal says why the content cannot be examined. With signs, it holds only if the file has one.
	refusal string
	signs   []string
}

const repack = "; unpack it, or pack it as zip, gzip, zstd, xz or bzip2"

// formats lists the formats in the order in which they are tried.
func formats() []format {
	list := []format{
		{name: "tar", is: isTar, walk: walkTar, archive: true},
		{name: "zip", is: magic(zipMember, zipEnd, zipDescriptor+zipMember, "PK00"+zipMember), walk: walkZip, archive: true},
	}
	for _, c := range compressions {
		if c.is != nil {
			list = append(list, *c.format())
		}
	}
	return append(list, otherFormats()...)
}

func otherFormats() []format {
	return []format{
		{name: "Parquet", is: isParquet, decode: decodeParquet, rows: true},
		{name: "SQLite", is: magic(sqliteMagic), walk: walkSQLite},
		{name: "WARC", is: magic("WARC/1.", "WARC/0."), walk: walkWARC},
		{name: "PNG", is: magic(pngMagic), walk: walkPNG},

		{is: isLFSPointer, refusal: "a Git LFS pointer stands in place of the data; run git lfs pull"},
		{is: isAnnexPointer, refusal: "a git-annex pointer stands in place of the data; run git annex get"},
		{is: magic("7z\xbc\xaf\x27\x1c"), refusal: "a 7z archive cannot be opened" + repack},
		{is: magic("Rar!\x1a\x07"), refusal: "a RAR archive cannot be opened" + repack},
		{is: magic("\x02\x21\x4c\x18"), refusal: "legacy lz4 data cannot be opened" + repack},
		{is: magic("LZIP\x01"), refusal: "lzip data cannot be opened" + repack},
		{is: magic("\x89LZO\x00"), refusal: "lzop data cannot be opened" + repack},
		{is: magic("\x1f\x9d\x90", "\x1f\x9d\x8c"), refusal: "data from compress (.Z) cannot be opened" + repack},
		{is: magic("MSCF\x00\x00\x00\x00"), refusal: "a cabinet archive cannot be opened" + repack},
		{is: magic("xar!\x00\x1c"), refusal: "a xar archive cannot be opened" + repack},
		{is: magic("!<arch>\ndebian-binary", "\xed\xab\xee\xdb"), refusal: "a Debian or RPM package cannot be opened" + repack},
		{is: isSquashFS, refusal: "a SquashFS image cannot be opened" + repack},
		{
			is:      magic("PACK\x00\x00\x00\x02", "PACK\x00\x00\x00\x03", "# v2 git bundle\n", "# v3 git bundle\n"),
			refusal: "a git pack or bundle cannot be opened; leave it out, or examine a clone of it with --history",
		},
		{is: magic("PARE\x15"), refusal: "the Parquet file is encrypted"},
		{is: isDuckDB, refusal: "a DuckDB database is compressed in its own way; export its tables as Parquet or CSV"},
		{is: magic("ORC\x00", "ORC\x11", "ORC\x0a\x06"), refusal: "an ORC file cannot be opened; save it as Parquet"},
		{
			is: magic("Obj\x01"), signs: []string{"codec\x0edeflate", "codec\x0csnappy", "codec\x12zstandard", "codec\x0abzip2", "codec\x04xz"},
			refusal: "compressed Avro cannot be opened; save it without a codec, or as Parquet",
		},
		{
			is: magic("\x89HDF\r\n\x1a\n", "MATLAB 7.3 MAT-file"), signs: hdf5Filters(),
			refusal: "compressed HDF5 data cannot be opened; save it without compression (h5repack -f NONE)",
		},
		{
			is: magic("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), signs: []string{"E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k"},
			refusal: "the Office document is encrypted; save it without a password",
		},
		{name: "Arrow", is: isArrow, walk: walkArrow},
		{name: "MATLAB", is: magic("MATLAB 5.0 MAT-file"), walk: walkMatlab},
		{name: "PDF", is: isPDF, walk: walkPDF}, // last, since its header need not come first
	}
}

func (f *format) refuse() error { return &fault{errors.New(f.refusal)} }

func magic(prefixes ...string) func([]byte) bool {
	return func(head []byte) bool {
		for _, prefix := range prefixes {
			if hasAt(head, 0, prefix) {
				return true
			}
		}
		return false
	}
}

func hasAt(data []byte, offset int, text string) bool {
	return len(data) >= offset+len(text) && string(data[offset:offset+len(text)]) == text
}

func isLFSPointer(head []byte) bool {
	return hasAt(head, 0, "version https://git-lfs.github.com/spec/") && len(head) < headSize && bytes.Contains(head, []byte("\noid "))
}

func isAnnexPointer(head []byte) bool {
	return hasAt(head, 0, "/annex/objects/") && bytes.Count(head, []byte("\n")) <= 1
}

func isSquashFS(head []byte) bool { return hasAt(head, 0, "hsqs") && hasAt(head, 28, "\x04\x00") }

func isDuckDB(head []byte) bool { return hasAt(head, 8, "DUCK") && hasAt(head, 13, "\x00\x00\x00") }

// hdf5Filters are the traces of a compression filter: its name or, where the newer layout gives
// none, the id, flags and level of deflate.
func hdf5Filters() []string {
	signs := []string{"deflate\x00", "\x00lzf\x00", "\x00szip\x00", "\x00blosc", "\x00bzip2\x00", "Zstandard compression", "HDF5 lz4 filter"}
	for _, level := range "\x01\x02\x03\x04\x05\x06\x07\x08\x09" {
		signs = append(signs, "\x01\x00\x01\x00\x01\x00"+string(level)+"\x00\x00\x00")
	}
	return signs
}
