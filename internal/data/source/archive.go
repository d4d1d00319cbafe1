package source

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"

	"pubcheck/internal/files/unwrap"
)

// errLink is what reading a link in an archive gives.
var errLink = errors.New("it is a link within the archive; name the member that it leads to")

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

// eachMember visits the members of an archive as they are stored, and those of the inner archives that enter accepts.
func eachMember(fsys fs.FS, archive string, enter func(name string) bool, visit func(name string, stored io.Reader) error) error {
	file, err := fsys.Open(archive)
	if err != nil {
		return placed(archive, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return placed(archive, err)
	}
	return walkArchive(archive, file, info.Size(), enter, visit)
}

func walkArchive(archive string, r io.Reader, size int64, enter func(string) bool, visit func(string, io.Reader) error) error {
	var failed, damage error
	unwrap.Members(archive, r, size, func(m unwrap.Member, stored io.Reader) error {
		name := archive + "!" + strings.TrimPrefix(m.Name, "./")
		switch {
		case failed != nil || m.Mode.IsDir():
		case m.Link != "":
			failed = visit(name, failingReader{errLink})
		case stored == nil:
		case unwrap.IsArchive(name) && enter(name):
			failed = walkArchive(name, stored, -1, enter, visit)
		default:
			failed = visit(name, stored)
		}
		return nil
	}, func(part unwrap.Part, content io.Reader) error {
		if part.Kind == unwrap.Content {
			return errors.New("it is not a zip or tar archive")
		}
		_, err := io.Copy(io.Discard, content)
		return err
	}, func(name, reason string) {
		damage = cmp.Or(damage, placed(name, errors.New(reason)))
	})
	return cmp.Or(failed, damage)
}

// memberNames lists an archive once, since that takes decompressing all of a tar file.
func (s *Source) memberNames(fsys fs.FS, archive string) (names []string, err error) {
	if known, ok := s.listed.Load(archive); ok {
		return known.([]string), nil
	}
	err = eachMember(fsys, archive, s.Enters, func(name string, _ io.Reader) error {
		names = append(names, name)
		return nil
	})
	if err == nil {
		s.listed.Store(archive, names)
	}
	return names, err
}
