package edit

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
)

// Members says what becomes of the files in an archive. Their names are ARCHIVE!MEMBER.
type Members struct {
	// Wants chooses the members. The others are not written again.
	Wants func(name string) bool
	// Edit writes the bytes to store for a member, which it opens by its name in fsys. out is nil if Archive's is.
	Edit func(fsys fs.FS, name string, out io.Writer) error
}

// Archive writes a zip or tar archive again, compressed as its name says and without times or owners.
// If out is nil, it only reads. Errors name the member.
func Archive(fsys fs.FS, name string, out io.Writer, members Members) error {
	if out == nil {
		return eachMember(fsys, name, members.Wants, func(fsys fs.FS, member string) error {
			return members.Edit(fsys, member, nil)
		})
	}
	if strings.EqualFold(path.Ext(name), ".zip") {
		return editZip(fsys, name, out, members)
	}
	shortForms := map[string]string{".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}
	longName := name + shortForms[strings.ToLower(path.Ext(name))]
	return Compress(longName, out, func(out io.Writer) error { return editTar(fsys, name, out, members) })
}

// zipEpoch is the earliest time that a zip archive can hold.
var zipEpoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func editZip(fsys fs.FS, name string, out io.Writer, members Members) error {
	archive := zip.NewWriter(out)
	err := eachMember(fsys, name, members.Wants, func(fsys fs.FS, member string) error {
		header := &zip.FileHeader{Name: member[len(name)+1:], Method: zip.Deflate, Modified: zipEpoch}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return members.Edit(fsys, member, entry)
	})
	return cmp.Or(err, archive.Close())
}

func editTar(fsys fs.FS, name string, out io.Writer, members Members) error {
	archive := tar.NewWriter(out)
	err := eachMember(fsys, name, members.Wants, func(fsys fs.FS, member string) error {
		// A header holds the size, so the member is finished first.
		fill := func(out io.Writer) error { return members.Edit(fsys, member, out) }
		return spool(fill, func(content *io.SectionReader) error {
			header := &tar.Header{Name: member[len(name)+1:], Size: content.Size(), Mode: 0o644}
			if err := archive.WriteHeader(header); err != nil {
				return err
			}
			_, err := io.Copy(archive, content)
			return err
		})
	})
	return cmp.Or(err, archive.Close())
}

// eachMember puts each wanted member in a temporary file, since Parquet cannot be read as a stream.
func eachMember(fsys fs.FS, name string, wants func(string) bool, visit func(fs.FS, string) error) error {
	file, err := fsys.Open(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, ospath.Cause(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var failure, damage error
	unwrap.Members(name, file, info.Size(), func(m unwrap.Member, stored io.Reader) error {
		inside := strings.TrimPrefix(m.Name, "./")
		member := name + "!" + inside
		switch {
		case failure != nil || m.Mode.IsDir() || !wants(member):
		case stored == nil || m.Link != "" || !fs.ValidPath(inside):
			failure = fmt.Errorf("%s: it is a link, or its name leaves the archive; pack it again", member)
		default:
			failure = spool(func(out io.Writer) error {
				_, err := io.Copy(out, stored)
				return err
			}, func(content *io.SectionReader) error { return visit(spooled{content, info}, member) })
		}
		return nil
	}, func(part unwrap.Part, _ io.Reader) error {
		if part.Kind == unwrap.Content {
			return errors.New("it is not a zip or tar archive")
		}
		return nil
	}, func(path, reason string) { damage = cmp.Or(damage, fmt.Errorf("%s: %s", path, reason)) })
	return cmp.Or(damage, failure)
}

func spool(fill func(io.Writer) error, use func(*io.SectionReader) error) error {
	file, err := os.CreateTemp("", "pubcheck-")
	if err != nil {
		return err
	}
	// It may hold private text: where the system allows that, it has no name even if the run is killed.
	_ = os.Remove(file.Name())
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	if err := fill(file); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, size))
}

// spooled is a file system in which every name opens the one member.
type spooled struct {
	*io.SectionReader
	fs.FileInfo // of the archive
}

func (s spooled) Open(string) (fs.File, error) {
	return spooled{io.NewSectionReader(s.SectionReader, 0, s.Size()), s.FileInfo}, nil
}

func (s spooled) Size() int64                { return s.SectionReader.Size() }
func (s spooled) Stat() (fs.FileInfo, error) { return s, nil }
func (s spooled) Close() error               { return nil }
