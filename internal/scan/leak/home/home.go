// Package home finds logins: in home folders, on shared disks and in shell prompts.
package home

import (
	"bytes"
	_ "embed" // for the lists
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

// finder holds the logins that are known to be somebody's, in lower case.
type finder struct{ known map[string]bool }

// Detector returns the detector of logins. The known ones count in any path, unless they are stock accounts.
func Detector(known []string) detect.Detector {
	f := &finder{known: map[string]bool{}}
	for _, login := range known {
		if folded := strings.ToLower(login); len(folded) >= shortestName && !isNobody(folded) {
			f.known[folded] = true
		}
	}
	return detect.Detector{
		Triggers: slices.Concat(
			detect.On(f.detectFlattened, "-home-", "-users-", "-scratch-", "_users_", "__home__", "__scratch__"),
			detect.On(f.detectTemporary, "pytest-of-"),
			detect.On(f.detectMacPrompt, "macbook", "-mbp", "imac", "-mini:", "-air:"),
			detect.On(f.detectListing, "-rw-", "-rwx", "drwx"),
		),
		Sweep: func(t *detect.Text) {
			f.findPaths(t)
			f.findTildeHomes(t)
			f.findPrompts(t)
		},
	}
}

// isPerson reports whether a name that stands where only accounts do is a person's.
func (f *finder) isPerson(name []byte) bool {
	return f.knows(name) || NamesPerson(string(name))
}

func (f *finder) knows(name []byte) bool {
	if ascii.Upper.Any(name) || ascii.High.Any(name) {
		name = bytes.ToLower(name)
	}
	return f.known[string(name)]
}

// reportFolder records the path from root up to and including a person's name.
func reportFolder(t *detect.Text, root int, name detect.Span) *detect.Match {
	m := t.Report(detect.HomeFolder, "folder of the user", min(root, name.From), name.To)
	m.Value = string(t.Of(name))
	return m
}

// KnownKind is the kind of a match that is one only because its login is known.
const KnownKind = "path with the login"

// findTildeHomes finds ~name/, as a shell takes it.
func (f *finder) findTildeHomes(t *detect.Text) {
	for tilde := range t.Each('~') {
		if !t.Is(tilde+1, ascii.Lower) || !t.Is(tilde-1, beforeTilde) {
			continue
		}
		name := nameAt(t, tilde+1)
		named := t.Precedes(tilde, "cd ") || (t.At(name.To) == '/' && f.knows(t.Of(name)))
		certain := named && f.isPerson(t.Of(name))
		guessed := t.At(name.To) == '/' && describeFolder(t.Of(name)).isPersonal(t, name.To)
		if (certain || guessed) && !t.InBinary(tilde, name.To) {
			reportFolder(t, tilde, name).Guessed = !certain
		}
	}
}

var beforeTilde = detect.SpaceOrQuote.With("=:")

func (f *finder) detectTemporary(t *detect.Text, from, to int) {
	if name := nameAt(t, to); t.Is(from-1, ascii.Slash) && f.isPerson(t.Of(name)) {
		reportFolder(t, from, name)
	}
}

// detectFlattened finds a path whose slashes became dashes or underscores, as tools name a folder after a project.
func (f *finder) detectFlattened(t *detect.Text, from, to int) {
	separator := t.Bytes[from]
	doubled := t.At(to-2) == separator // evaluation harnesses write two underscores for each slash
	area := strings.Trim(string(t.Bytes[from:to]), "-_")
	if separator == '_' && t.At(from-1) == '_' && t.At(to) == '_' {
		from, to, doubled = from-1, to+1, true
	}
	root := t.SkipBack(from, ascii.Word)
	lead := t.Folded(root, from)
	onMount := lead == "" || isMount(strings.Trim(lead, "-_"))
	var isPath bool
	switch {
	case area == "Users":
		drive := len(lead) == len("C-") && lead[1] == separator
		isPath = lead == "" || lead == "-" || drive || strings.HasSuffix(lead, "mnt-c") || (doubled && onMount)
	case doubled:
		isPath = onMount && t.At(root-1) != '.' // not an attribute in Python
	case area == "home" || area == "scratch":
		// "--home-dir" is an option, and ".nav -home-x" is a style.
		startsValue := t.At(root) == '-' && t.At(root+1) != '-' && t.OneOf(root-1, "\"'`\n")
		isPath = (onMount || lead == "-") && t.At(root) == '-' && (startsValue || t.Is(root-1, ascii.Slash))
	}
	name := detect.Span{From: to, To: t.Skip(to, ascii.Alnum)}
	goesOn := t.At(name.To) == separator || t.Is(name.To, ascii.Slash)
	if isPath && (goesOn || area == "Users") && f.isPerson(t.Of(name)) {
		reportFolder(t, root, name)
	}
}
