package drift

import (
	"fmt"
	"os"
	"path"
	"slices"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
)

// PrivateAdvice ends every refusal of a folder for restored text.
const PrivateAdvice = "\nrestored text is not for publishing: choose a private folder of its own"

// Out is the folder that restored text is written to.
type Out struct {
	Dir  string
	Root *os.Root

	release func()
}

// Close lets other runs use the folder. Every file was synced as it was written.
func (o *Out) Close() {
	o.release()
	_ = o.Root.Close()
}

// Guarded is a folder that restored text must stay out of.
type Guarded struct {
	Name string // "the published folder"
	Root *os.Root
}

// Holds reports whether a path, which need not exist, lies in the folder, whatever links lead there.
func (g Guarded) Holds(name string) bool {
	self, err := g.Root.Stat(".")
	return err != nil || ospath.Holds(self, name) // where it is unknown, nothing is written
}

// OpenOut makes the folder for the named files, and clears it of what a killed run left. The caller closes it.
func OpenOut(dir string, files []string, guarded []Guarded) (*Out, error) {
	folders := []string{"."}
	for _, name := range files {
		folders = append(folders, path.Dir(name))
	}
	folders = slices.Compact(folders)
	for _, folder := range folders {
		for _, guard := range guarded {
			if guard.Holds(dir + "/" + folder) {
				return nil, fmt.Errorf("--restore %s would write inside %s"+PrivateAdvice, dir, guard.Name)
			}
		}
	}
	out := &Out{Dir: dir}
	err := os.MkdirAll(ospath.Resolve(dir), 0o700)
	if err == nil {
		out.Root, err = os.OpenRoot(ospath.Resolve(dir))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", dir, ospath.Cause(err))
	}
	// Two runs that build on the same earlier file would each drop what the other found.
	out.release, err = atomicfile.Claim(out.Root)
	if err != nil {
		_ = out.Root.Close()
		return nil, fmt.Errorf("cannot write %s: %w", dir, err)
	}
	for _, folder := range folders {
		atomicfile.Sweep(out.Root, folder)
	}
	return out, nil
}

// Refusal is the error for a file in the folder that is not ours to replace.
func (o *Out) Refusal(name string, cause error) error {
	return fmt.Errorf("will not replace %s: %w\nmove it away, or restore to another folder", path.Join(o.Dir, name), cause)
}
