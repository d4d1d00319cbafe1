package document

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/files/unwrap"
)

// Format is the language that a document is written in.
type Format int

// The formats.
const (
	Markdown Format = iota
	HTML
	JSON
	LaTeX
	Notebook
)

var formats = [...]struct {
	extensions []string
	render     func(*builder)
}{
	Markdown: {[]string{".md", ".markdown", ".mdx", ".rmd", ".qmd"}, (*builder).markdown},
	HTML:     {[]string{".html", ".htm", ".xhtml"}, (*builder).wholeHTML},
	JSON:     {[]string{".json"}, (*builder).json},
	LaTeX:    {[]string{".tex", ".ltx", ".latex"}, (*builder).latex},
	Notebook: {[]string{".ipynb"}, (*builder).notebook},
}

// unreadable names the kinds of document that have no reader, by extension.
var unreadable = map[string]string{
	".pdf": "a PDF", ".ps": "PostScript", ".dvi": "a DVI file", ".rtf": "an RTF document", ".epub": "an e-book",
	".doc": "a Word document", ".docx": "a Word document", ".odt": "an OpenDocument text", ".pages": "a Pages document",
	".ppt": "a presentation", ".pptx": "a presentation", ".odp": "a presentation",
	".xls": "a spreadsheet", ".xlsx": "a spreadsheet", ".ods": "a spreadsheet",
	".typ": "a Typst source", ".lyx": "a LyX source",
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(unwrap.Uncompressed(name))) }

func formatNamed(name string) (Format, bool) {
	for format := range formats {
		if slices.Contains(formats[format].extensions, extensionOf(name)) {
			return Format(format), true
		}
	}
	return Markdown, false
}

// FormatOf goes by a file's extension. Plain text reads well as Markdown, so that is the default.
func FormatOf(name string) Format {
	format, _ := formatNamed(name)
	return format
}

func refusal(kind string) error {
	return fmt.Errorf("it is %s, which cannot be read; name its source in LaTeX, Markdown, HTML or a notebook", kind)
}

// Error is a fault at a place in one of a document's files.
type Error struct {
	Place
	Reason string
}

func (e *Error) Error() string { return e.String() + ": " + e.Reason }

// Open reads a document, and the files that it includes, from the files of a release.
func Open(fsys fs.FS, name string) (*Document, error) { return OpenAs(fsys, name, FormatOf(name)) }

// OpenAs is Open for a file whose name does not tell its format.
func OpenAs(fsys fs.FS, name string, format Format) (*Document, error) {
	if kind := unreadable[extensionOf(name)]; kind != "" {
		return nil, refusal(kind)
	}
	file, err := readFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return render(&Document{Path: name, Format: format, fsys: fsys}, file)
}

// Parse renders a text that includes no other file.
func Parse(format Format, source string) (*Document, error) {
	return render(&Document{Format: format}, &sourceFile{stored: []byte(source), text: source})
}

// Reread renders the document as it will be once some files have been written.
func (d *Document) Reread(changed []File) (*Document, error) {
	return OpenAs(overlay{d.fsys, changed}, d.Path, d.Format)
}

func render(doc *Document, file *sourceFile) (*Document, error) {
	doc.addFile(file)
	b := &builder{doc: doc, source: file.text, fresh: true}
	formats[doc.Format].render(b)
	b.closeDownTo(0)
	doc.Text = string(b.text)
	if b.err == nil {
		b.err = doc.layOutTables()
	}
	if b.err != nil {
		return nil, b.err
	}
	doc.findParts(b.labels)
	return doc, nil
}

// overlay is a release in which some files have new content.
type overlay struct {
	fs.FS
	changed []File
}

var errMissing = errors.New("it is missing, ignored by git or excluded")

func readStored(fsys fs.FS, name string) ([]byte, error) {
	if o, ok := fsys.(overlay); ok {
		if i := slices.IndexFunc(o.changed, func(f File) bool { return f.Path == name }); i >= 0 {
			return o.changed[i].Data, nil
		}
		return readStored(o.FS, name)
	}
	if !fs.ValidPath(name) {
		return nil, errors.New("it lies outside the folder")
	}
	if fsys == nil {
		return nil, errMissing
	}
	file, err := fsys.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return unwrap.ReadAll(file, MaxSize)
}

func readFile(fsys fs.FS, name string) (*sourceFile, error) {
	stored, err := readStored(fsys, name)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(stored, []byte("%PDF-")) {
		return nil, refusal(unreadable[".pdf"])
	}
	content, err := unwrap.Open(bytes.NewReader(stored))
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	text, err := unwrap.ReadAll(content, MaxSize)
	if err != nil {
		return nil, err
	}
	return &sourceFile{path: name, stored: stored, text: string(text)}, nil
}
