package strip

import (
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/edit"
)

// editArchive publishes an archive with only the members that rules name.
func (j *Job) editArchive(name string) (err error) {
	members := edit.Members{
		Wants: func(member string) bool {
			wanted := j.run.rulesFor(member) != nil
			if !wanted {
				j.Notice("", "left out: a member that no strip rule names")
			}
			return wanted
		},
		Edit: func(fsys fs.FS, member string, out io.Writer) error {
			if j.run.scanner.Mask(member) != member {
				return fmt.Errorf("%s: %w", member, errLeakInName)
			}
			j.job.leftOut = ""
			return edit.Compress(member, out, func(out io.Writer) error { return j.editIn(fsys, member, out) })
		},
	}
	j.job.leftOut = "no strip rule names a data file in it"
	j.job.file, err = j.run.out.create(j.Path, func(out io.Writer) error {
		return edit.Archive(j.run.raw, name, out, members)
	})
	return err
}
