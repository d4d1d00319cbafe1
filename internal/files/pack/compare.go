package pack

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/zeebo/blake3"
	"golang.org/x/text/unicode/norm"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

var (
	changedRule = output.Rule{
		Check: "manifest", Name: "changed",
		About:  "A file's hash is not the one that BLAKE3SUMS gives.",
		Remedy: "Get the release again. If you changed the file on purpose, delete BLAKE3SUMS and pack a new release.",
	}
	missingRule = output.Rule{
		Check: "manifest", Name: "missing",
		About:  "BLAKE3SUMS lists a file that is not in the release.",
		Remedy: "Get the release again, and unpack all of it.",
	}
	extraRule = output.Rule{
		Check: "manifest", Name: "extra",
		About:  "The release has a file that BLAKE3SUMS does not list.",
		Remedy: "Remove the file. If it belongs here, delete BLAKE3SUMS and pack a new release.",
	}
	malformedRule = output.Rule{
		Check: "manifest", Name: "malformed",
		About:  "A line of BLAKE3SUMS is not a hash and a path, as b3sum writes them.",
		Remedy: "Get the release again, or write the file with b3sum.",
	}
)

// Rules lists what Compare can find.
func Rules() []output.Rule { return []output.Rule{changedRule, missingRule, extraRule, malformedRule} }

// Compare holds a release's files against its manifest. Without one, it finds nothing.
// A file whose sum is known is not read again.
func Compare(files []tree.File, known map[string]Sum) (findings []output.Finding, unread []output.Gap) {
	files = slices.DeleteFunc(slices.Clone(files), func(f tree.File) bool { return f.Excluded })
	manifest, err := tree.Resolve(files, tree.Manifest)
	if err != nil || manifest.Mode.IsDir() {
		return nil, nil
	}
	listings, err := readManifest(manifest)
	if err != nil {
		return nil, []output.Gap{{Path: tree.Manifest, Reason: err.Error()}}
	}
	respell(listings, files)
	verdicts := make([]verdict, len(listings))
	onAllCores(len(listings), func(i int) {
		verdicts[i].finding, verdicts[i].err = judge(files, listings[i], known)
	})
	listed := map[string]bool{tree.Manifest: true}
	for i, verdict := range verdicts {
		listed[listings[i].path] = true
		if verdict.err != nil {
			unread = append(unread, output.Gap{Path: listings[i].path, Reason: verdict.err.Error()})
		} else if verdict.finding != nil {
			findings = append(findings, *verdict.finding)
		}
	}
	for _, file := range files {
		if listed[file.Path] {
			continue
		}
		if target, err := tree.Resolve(files, file.Path); err != nil || !target.Mode.IsDir() {
			findings = append(findings, extra(file.Path))
		}
	}
	return findings, unread
}

func extra(name string) output.Finding {
	return extraRule.Finding(output.Error, name, "", "the file is not listed in "+tree.Manifest)
}

// Verify is Compare for one who received a release, and says so if all is well. Outside git, what
// exclude covers is extra too, since it was never packed.
func Verify(release *tree.Tree) *output.Result {
	result := &output.Result{}
	if !slices.ContainsFunc(release.Files, func(f tree.File) bool { return f.Path == tree.Manifest && !f.Excluded }) {
		return result
	}
	result.Findings, result.Unread = Compare(release.Files, nil)
	if !release.InGit {
		for _, name := range release.LeftOut() {
			result.Findings = append(result.Findings, extra(strings.TrimSuffix(name, "/")))
		}
	}
	if len(result.Findings)+len(result.Unread) == 0 {
		result.Notes = []string{"Every file matches " + tree.Manifest + "."}
	}
	return result
}

type verdict struct {
	finding *output.Finding
	err     error
}

// respell gives each listing the name that its file has here, where only the encoding of an accent differs.
// Some file systems and archivers change that.
func respell(listings []listing, files []tree.File) {
	listed, unlisted := map[string]bool{}, map[string]string{}
	for _, entry := range listings {
		listed[entry.path] = true
	}
	for _, file := range files {
		if !listed[file.Path] {
			unlisted[norm.NFC.String(file.Path)] = file.Path
		}
	}
	for i, entry := range listings {
		if name, found := unlisted[norm.NFC.String(entry.path)]; found {
			if _, err := tree.Resolve(files, entry.path); err != nil {
				listings[i].path = name
			}
		}
	}
}

func judge(files []tree.File, entry listing, known map[string]Sum) (*output.Finding, error) {
	switch entry.path {
	case "":
		const message = "the line is not a BLAKE3 hash, two spaces and a path"
		return new(malformedRule.Finding(output.Error, tree.Manifest, "", message).At(entry.line, 1, "")), nil
	case tree.Manifest:
		return nil, nil // `b3sum * > BLAKE3SUMS` lists the file that it is writing
	}
	file, err := tree.Resolve(files, entry.path)
	if err != nil || file.Mode.IsDir() {
		const message = "the file is listed in " + tree.Manifest + ", but is not here"
		return new(missingRule.Finding(output.Error, entry.path, "", message)), nil
	}
	sum, isKnown := known[file.Path]
	if !isKnown {
		sum, err = hashFile(file)
	}
	if err != nil || sum == entry.sum {
		return nil, err
	}
	message := "the file is not the one that was packed: its hash differs from " + tree.Manifest
	if onlyLineEndsDiffer(file, entry.sum) {
		message = "the file's line ends were converted (CRLF and LF) after it was packed, so its hash differs " +
			"from " + tree.Manifest
	}
	return new(changedRule.Finding(output.Error, entry.path, "", message)), nil
}

func onlyLineEndsDiffer(file tree.File, want Sum) bool {
	const largest = 4 << 20
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer func() { _ = content.Close() }()
	text, _ := io.ReadAll(io.LimitReader(content, largest))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return blake3.Sum256(text) == want || blake3.Sum256(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))) == want
}
