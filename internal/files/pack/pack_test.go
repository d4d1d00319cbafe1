//go:build unix

package pack

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/blake3"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/testkit"
)

var extensions = []string{".tar.zst", ".tar.gz", ".zip"}

// put writes files; a content of "->TARGET" makes a link.
func put(dir string, files map[string]string) string {
	for name, content := range files {
		name = filepath.Join(dir, name)
		testkit.Must(0, os.MkdirAll(filepath.Dir(name), 0o777))
		_ = os.Remove(name)
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			testkit.Must(0, os.Symlink(target, name))
		} else {
			testkit.Must(0, os.WriteFile(name, []byte(content), 0o666))
		}
	}
	return dir
}

func list(t *testing.T, dir string) ([]tree.File, map[string]Sum) {
	listed := testkit.Must(tree.Open(dir, nil))
	t.Cleanup(func() { _ = listed.Close() })
	sums := map[string]Sum{}
	for _, file := range listed.Files {
		if file.Link == "" {
			sums[file.Path] = blake3.Sum256(testkit.Must(os.ReadFile(filepath.Join(dir, file.Path))))
		}
	}
	return listed.Files, sums
}

func packed(t *testing.T, dir, extension string) string {
	name := filepath.Join(t.TempDir(), "v1"+extension)
	files, sums := list(t, dir)
	archive := testkit.Must(Write(t.Context(), name, files, sums))
	if data := testkit.Must(os.ReadFile(name)); archive.BLAKE3 != blake3.Sum256(data) || archive.Bytes != int64(len(data)) {
		t.Errorf("%+v does not describe the archive", archive)
	}
	return name
}

func unpacked(t *testing.T, name string) *Unpacked {
	u := testkit.Must(Unpack(t.Context(), name))
	t.Cleanup(func() { _ = u.Close() })
	return u
}

func compared(files []tree.File) string {
	findings, unread := Compare(files, nil)
	var shown []string
	for _, finding := range findings {
		shown = append(shown, finding.Rule+" "+finding.Path)
	}
	for _, gap := range unread {
		shown = append(shown, "unread "+gap.Path)
	}
	return strings.Join(shown, ", ")
}

func TestAnArchiveUnpacksToWhatWasPacked(t *testing.T) {
	files := map[string]string{
		"a b": "1", "empty": "", "d/中文": "2", "line\nbreak": "3", `back\slash`: "4", "run": "5",
		strings.Repeat("long/", 60) + "name": "6", "d/link": "->../run", "folder": "->d", tree.Manifest: "stale",
	}
	dir := put(t.TempDir(), files)
	testkit.Must(0, os.Chmod(filepath.Join(dir, "run"), 0o700))
	for _, extension := range extensions {
		u := unpacked(t, packed(t, dir, extension))
		if len(u.Tree.Files) != len(files) || filepath.Base(u.Dir) != "v1" || len(u.Tree.Unread) > 0 {
			t.Errorf("%s: %d files in %s, unread %v", extension, len(u.Tree.Files), u.Dir, u.Tree.Unread)
		}
		for _, file := range u.Tree.Files {
			content := "->" + file.Link
			if file.Link == "" {
				content = string(testkit.Must(fs.ReadFile(u.Tree.FS(), file.Path)))
			}
			if (content == files[file.Path]) == (file.Path == tree.Manifest) || file.Link == "" && (file.Mode&0o100 != 0) != (file.Path == "run") {
				t.Errorf("%s: %q holds %q with mode %v", extension, file.Path, content, file.Mode)
			}
		}
		if got := compared(u.Tree.Files); got != "" {
			t.Errorf("%s: %s", extension, got)
		}
		if b3sum, err := exec.LookPath("b3sum"); err == nil {
			check := exec.Command(b3sum, "-c", tree.Manifest)
			check.Dir = u.Dir
			if out, err := check.CombinedOutput(); err != nil {
				t.Errorf("b3sum: %v: %s", err, out)
			}
		}
	}
}

func TestTheBytesDependOnContentAlone(t *testing.T) {
	block := testkit.Random(1, "abcdef\n", 100_000)
	files := map[string]string{"d/large": strings.Repeat(block, 100), "small": "x"}
	first, second := put(t.TempDir(), files), put(t.TempDir(), files)
	testkit.Must(0, os.Chmod(filepath.Join(second, "small"), 0o600))
	testkit.Must(0, os.Chtimes(filepath.Join(second, "small"), time.Time{}, time.Unix(1, 0)))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, extension := range extensions {
		runtime.GOMAXPROCS(1)
		one := testkit.Must(os.ReadFile(packed(t, first, extension)))
		runtime.GOMAXPROCS(8)
		if !bytes.Equal(one, testkit.Must(os.ReadFile(packed(t, second, extension)))) {
			t.Errorf("two %s archives differ", extension)
		}
	}
}

func TestARefusalLeavesTheOldArchive(t *testing.T) {
	for _, c := range []struct {
		before, after map[string]string
		want          string
	}{
		{map[string]string{"a": "old"}, map[string]string{"a": "new"}, "a changed after it was checked"},
		{map[string]string{"a": "old"}, map[string]string{"a": "older"}, "a changed after it was checked"},
		{map[string]string{"a": "old"}, map[string]string{"a": "o"}, "a changed after it was checked"},
		{map[string]string{"a": "->../a"}, nil, "leads to nothing in the release"},
		{map[string]string{"a\ufffd": ""}, nil, "not UTF-8"},
	} {
		for _, extension := range extensions {
			earlier := packed(t, put(t.TempDir(), map[string]string{"kept": ""}), extension)
			kept := string(testkit.Must(os.ReadFile(earlier)))
			dir, out := put(t.TempDir(), c.before), filepath.Dir(earlier)
			files, sums := list(t, dir)
			put(dir, c.after)
			if _, err := Write(t.Context(), filepath.Join(out, "v1"+extension), files, sums); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if len(testkit.Must(os.ReadDir(out))) != 1 || string(testkit.Must(os.ReadFile(earlier))) != kept {
				t.Error("the output folder changed")
			}
		}
	}
}

func TestACancelledRunLeavesNothing(t *testing.T) {
	dir, out := put(t.TempDir(), map[string]string{"a": "1"}), t.TempDir()
	archive := packed(t, dir, ".zip")
	t.Setenv("TMPDIR", out)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	files, sums := list(t, dir)
	_, writeErr := Write(ctx, filepath.Join(out, "v1.zip"), files, sums)
	_, unpackErr := Unpack(ctx, archive)
	if left := testkit.Must(os.ReadDir(out)); !errors.Is(writeErr, context.Canceled) || !errors.Is(unpackErr, context.Canceled) || len(left) > 0 {
		t.Errorf("errors %v and %v, left %v", writeErr, unpackErr, left)
	}
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	sum := fmt.Sprintf("%x", blake3.Sum256([]byte("1\n")))
	for manifest, want := range map[string]string{
		"\ufeff" + strings.ToUpper(sum) + "  ./a\r\n\r\n": "",
		"BLAKE3 (a) = " + sum:                             "",
		sum + "  a\n" + sum + "  ../a\n":                  "missing ../a",
		sum[2:] + "  a\n":                                 "malformed BLAKE3SUMS, extra a",
		"":                                                "extra a",
		strings.Repeat("?\n", 200):                        "unread BLAKE3SUMS",
	} {
		files, _ := list(t, put(t.TempDir(), map[string]string{"a": "1\n", tree.Manifest: manifest}))
		if got := compared(files); got != want {
			t.Errorf("%.80q: got %q, want %q", manifest, got, want)
		}
	}
}

func tarOf(t *testing.T, headers ...tar.Header) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, header := range headers {
		testkit.Must(0, archive.WriteHeader(&header))
	}
	testkit.Must(0, archive.Close())
	return filepath.Join(put(t.TempDir(), map[string]string{"a.tar": out.String()}), "a.tar")
}

func TestMembersThatLeaveTheFolderAreRefused(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, header := range []tar.Header{
		{Name: "../a"}, {Name: "top/../../a"}, {Name: temporary + "/a"}, {Name: `top\..\..\a`}, {Name: "C:/a"},
		{Name: "../d/", Typeflag: tar.TypeDir}, {Name: "top/a", Typeflag: tar.TypeLink, Linkname: "../a"},
	} {
		if _, err := Unpack(t.Context(), tarOf(t, tar.Header{Name: "top/first"}, header)); !strings.Contains(fmt.Sprint(err), "outside the folder") {
			t.Errorf("%s: %v", header.Name, err)
		}
	}
	if left := testkit.Must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOddMembersAreNamed(t *testing.T) {
	outside := t.TempDir()
	u := unpacked(t, tarOf(t,
		tar.Header{Name: "top/" + tree.Manifest}, tar.Header{Name: "beside"},
		tar.Header{Name: "top/twice"}, tar.Header{Name: "top/twice"},
		tar.Header{Name: "top/hard", Typeflag: tar.TypeLink, Linkname: "top/twice"},
		tar.Header{Name: "top/pipe", Typeflag: tar.TypeFifo},
		tar.Header{Name: "top/out", Typeflag: tar.TypeSymlink, Linkname: outside}, tar.Header{Name: "top/out/a"},
		tar.Header{Name: "top/.git/config"},
	))
	var unread []string
	for _, gap := range u.Tree.Unread {
		unread = append(unread, gap.Path)
	}
	if want := []string{"a.tar!top/twice", "a.tar!top/pipe", "a.tar!top/out"}; !slices.Equal(unread, want) {
		t.Errorf("unread %q, want %q", unread, want)
	}
	if got, want := compared(u.Tree.Files), "extra "+strays+"/beside, extra .git/config, extra hard, extra out/a, extra twice"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if len(testkit.Must(os.ReadDir(outside))) > 0 {
		t.Error("a member was written through a link")
	}
}

func FuzzListing(f *testing.F) {
	f.Add("a\\b\n")
	f.Add("x) = y  z")
	f.Fuzz(func(t *testing.T, name string) {
		line, err := formatManifest([]tree.File{{Path: name}}, map[string]Sum{name: {1}})
		if err == nil && name != "." && fs.ValidPath(name) && parseListing(strings.TrimSuffix(string(line), "\n")) != (listing{path: name, sum: Sum{1}}) {
			t.Errorf("%q does not read back", line)
		}
	})
}

func TestANameMayChangeItsNormalForm(t *testing.T) {
	const composed, decomposed = "caf\u00e9/a", "cafe\u0301/a"
	manifest := fmt.Sprintf("%x  %s\n", blake3.Sum256([]byte("packed")), composed)
	for content, want := range map[string]string{"packed": "", "edited": "changed"} {
		files, _ := list(t, put(t.TempDir(), map[string]string{tree.Manifest: manifest, decomposed: content}))
		findings, _ := Compare(files, nil)
		got := ""
		for _, finding := range findings {
			got += finding.Rule
		}
		if got != want {
			t.Errorf("%s: got %q", content, got)
		}
	}
}
