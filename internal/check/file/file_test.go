package file

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
)

// run checks files that exist only as a list, since a disk may not hold their names, or have room for their sizes.
func run(t *testing.T, sizes map[string]int64, contents map[string]string, committed ...tree.File) (found []string) {
	t.Helper()
	subject := &tree.Tree{LargeBlobs: committed}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		subject.Files = append(subject.Files, tree.File{Path: name, Size: sizes[name], Open: func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(contents[name])), nil
		}})
	}
	checks := []check.Check{New()}
	selection, err := check.Select(checks, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := check.Run(t.Context(), checks, subject, check.Options{Config: new(config.Config), Selection: selection})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range result.Findings {
		found = append(found, finding.Rule+" "+string(finding.Severity)+" "+finding.Path)
	}
	return slices.Sorted(slices.Values(found))
}

func TestNamesThatCannotExistEverywhere(t *testing.T) {
	for name, portable := range map[string]bool{
		"a:b": false, "what?": false, `a\b`: false, "line\nbreak": false, "dot.": false, "space ": false, "\xff": false,
		"aux": false, "Nul.tar.gz": false, "com1.txt": false, "LPT²": false, "con .txt": false,
		"auxiliary": true, "com": true, "com10": true, "a.con": true, "two words": true, "数据.csv": true, ".hidden": true,
	} {
		var want []string
		if !portable {
			want = []string{"unportable-name error d/" + name}
		}
		// A folder is reported once, however much it holds.
		for _, files := range []map[string]int64{{"d/" + name: 0}, {"d/" + name + "/1": 0, "d/" + name + "/2": 0}} {
			if got := run(t, files, nil); !slices.Equal(got, want) {
				t.Errorf("%v: got %q, want %q", files, got, want)
			}
		}
	}
}

func TestNamesThatClash(t *testing.T) {
	got := run(t, map[string]int64{
		"Data/a": 0, "data/b": 0, "data/c": 0, "Notes": 0, "notes/x": 0, "x/É": 0, "x/é": 0, "caf\u00e9": 0, "cafe\u0301": 0, "y/Same": 0, "z/same": 0,
	}, nil)
	want := []string{"name-clash error caf\u00e9", "name-clash error data", "name-clash error notes", "name-clash error x/é"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSizesPastGitHubsLimitsUnlessInLFS(t *testing.T) {
	const big = refusedSize + 1
	got := run(t, map[string]int64{
		"at-50": warnedSize, "past-50": warnedSize + 1, "at-100": refusedSize, "past-100": big,
		".gitattributes": 0, "deep/a.bin": big, "two words.csv": big, "plain/.gitattributes": 0, "plain/a.bin": big, "deep/top.csv": big,
	}, map[string]string{
		".gitattributes":       "*.bin filter=lfs -text\r\n# past-100 filter=lfs\ntwo[[:space:]]words.csv filter=lfs\n/top.csv filter=lfs\n",
		"plain/.gitattributes": "*.bin -filter\n",
	})
	want := []string{
		"too-large error deep/top.csv", "too-large error past-100", "too-large error plain/a.bin", "too-large warning at-100", "too-large warning past-50",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestABlobThatGitHoldsIsTooLargeWhateverTheAttributesSay(t *testing.T) {
	const big = refusedSize + 1
	got := run(t, map[string]int64{".gitattributes": 0, "a.bin": big, "today.csv": big},
		map[string]string{".gitattributes": "*.bin filter=lfs\n"},
		tree.File{Path: "a.bin", Size: big, Commit: "1"}, tree.File{Path: "today.csv", Size: big, Commit: "1"},
		tree.File{Path: "gone.csv", Size: big, Commit: "1"}, tree.File{Path: "fits.csv", Size: refusedSize, Commit: "1"})
	if want := []string{"too-large error a.bin", "too-large error gone.csv", "too-large error today.csv"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
