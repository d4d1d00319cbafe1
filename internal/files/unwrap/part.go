// Package unwrap finds what is inside a file: behind compression, in archives, in other encodings.
package unwrap

// Kind says what a part is to its file.
type Kind int

// The kinds of part.
const (
	// Content is the body of a file or of an archive member: decompressed, UTF-16 turned into
	// UTF-8, without a byte order mark, and Parquet turned into JSON Lines with a row on each line.
	Content Kind = iota
	// Name is a file's or member's path, a link's target, or the name in a gzip header.
	Name
	// Owner is the user or group name in an archive header.
	Owner
	// Extra is any other text that a container holds: comments, text chunks, trailing bytes.
	Extra
)

// Part is one run of bytes to examine.
type Part struct {
	Path   string // the file's path, then "!" and the member's for each archive that it lies in
	Kind   Kind
	Label  string // for messages, unless Kind is Content: "link target", "PNG text chunk"
	Member bool   // it lies in an archive
	Rows   bool   // the content was Parquet
	Unread bool   // it is known not to be the data, as a Git LFS pointer is
}
