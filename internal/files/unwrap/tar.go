package unwrap

import (
	"archive/tar"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// isTar checks the first header's checksum, since the oldest layout has no magic number.
func isTar(head []byte) bool {
	const block, from, to = 512, 148, 156
	if hasAt(head, 257, "ustar\x00") || hasAt(head, 257, "ustar  \x00") {
		return true
	}
	if len(head) < block || head[block-1] != 0 {
		return false
	}
	stated, err := strconv.ParseUint(strings.Trim(string(head[from:to]), " \x00"), 8, 32)
	sum := uint64(' ' * (to - from))
	for _, c := range slices.Concat(head[:from], head[to:block]) {
		sum += uint64(c)
	}
	return err == nil && stated == sum
}

func walkTar(w *walker, at Part, in *input) error {
	archive := tar.NewReader(in.Reader)
	var owners []string
	for !w.exhausted() {
		header, err := archive.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			if err != io.EOF {
				w.fail(at, explain("tar", err))
			}
			w.trailing(at, in)
			break
		}
		for _, owner := range []string{header.Uname, header.Gname} {
			if !slices.Contains(owners, owner) {
				owners = append(owners[max(0, len(owners)-16):], owner)
				w.text(at.beside(Owner, "owner in the tar header"), owner)
			}
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			w.text(at.beside(Extra, "tar attributes"), attributes(header, nil))
			continue
		}
		w.text(at.member(header.Name).beside(Extra, "tar attributes"), attributes(header, headerFields))
		member := Member{Name: header.Name, Mode: header.FileInfo().Mode(), Link: header.Linkname}
		var content io.Reader
		switch header.Typeflag {
		case tar.TypeLink, tar.TypeSymlink, tar.TypeChar, tar.TypeBlock, tar.TypeDir, tar.TypeFifo:
		default:
			content = &guard{format: "tar", source: &holes{archive, in, in.position()}}
		}
		w.member(at, in, member, content)
	}
	return w.budget.spend(0)
}

// holes charges the budget for the zeros of a sparse member, which the archive does not store.
type holes struct {
	member io.Reader
	in     *input
	at     int64
}

func (h *holes) Read(buffer []byte) (int, error) {
	n, err := h.member.Read(buffer)
	stored := h.in.position() - h.at
	h.at += stored
	if h.in.budget.spend(max(0, n-int(stored))) != nil {
		err = errExpansion
	}
	return n, err
}

// headerFields are the PAX records that tar.Header shows in fields of their own.
var headerFields = []string{"path", "linkpath", "uname", "gname", "uid", "gid", "size", "mtime", "atime", "ctime"}

func attributes(header *tar.Header, except []string) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(header.PAXRecords)) {
		if !slices.Contains(except, key) {
			text.WriteString(key + "=" + header.PAXRecords[key] + "\n")
		}
	}
	return text.String()
}
