package email

import (
	"bytes"
	"path"
	"strings"

	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	dataFiles      = lists.List("extensions of data")
	dataFolders    = lists.List("words of data and logs")
	installedFiles = lists.List("parts of the paths of installed packages")
	packageFiles   = lists.List("files of packages")
	fonts          = lists.List("extensions of fonts")
	sources        = lists.List("extensions of source files")
	metadata       = lists.List("extensions of metadata")
	documents      = lists.List("extensions of documents")
	papers         = lists.List("extensions of papers")
	templates      = lists.List("extensions of a site's templates")
	frontPages     = lists.List("words of front pages")
	paperWords     = lists.List("words of papers and slides")
)

// genre is what a file is for. It decides more about an address than the words around it do.
type genre int

const (
	record    genre = iota // data or a log
	installed              // part of a published package, or the credits of one
	unknown                // it may be code of another kind, or a paper as plain text
	code                   // only its comments are prose
	settings               // YAML and its like, which may list a work's authors
	collected              // a document among data, or a web page that may be a stranger's
	note                   // any other document
	frontPage              // a README or a page of the project's site: it speaks for the authors
	paper                  // so does a paper or a talk, which opens with a list of them
)

type genreKey struct{}

// genreOf judges each text once.
func genreOf(t *detect.Text) genre {
	g, judged := t.Done[genreKey{}]
	if !judged {
		g = int(judgeGenre(t))
		t.Done[genreKey{}] = g
	}
	return genre(g)
}

func judgeGenre(t *detect.Text) genre {
	name := strings.ReplaceAll(strings.ToLower(t.File), "_data/", "site/") // as site generators call their settings
	file := t.FileName()
	extension := words.Extension(file)
	switch {
	case isPackaging(name, file):
		return installed
	case sources.Has(extension), extension == "" && sources.Has(file):
		return code
	case dataFiles.In(file):
		return record
	case extension == "pdf" && hasReferences(t.Bytes):
		return paper
	}
	inPath := words.Of([]byte(name))
	amongData := dataFolders.HasAny(inPath) && !strings.Contains(file, "readme") // which describes the data
	g := genreByName(name, file, inPath)
	switch {
	case amongData && (g == settings || g == unknown || extension == "txt" || extension == ""):
		return record
	case amongData:
		return collected
	}
	return g
}

// isPackaging knows installed software, and the files in which a package credits those who made it.
func isPackaging(name, file string) bool {
	if packageFiles.Has(file) || fonts.Has(words.Extension(file)) {
		return true
	}
	return installedFiles.In(name) && !dataFiles.In(file)
}

func genreByName(name, file string, inPath []string) genre {
	extension := words.Extension(file)
	isFront := frontPages.HasAny(words.Of([]byte(file)))
	isWebPage := extension == "html" || extension == "htm"
	isDocument := isWebPage || documents.Has(extension) || strings.HasSuffix(name, "!word/document.xml")
	switch {
	case papers.Has(extension), strings.HasSuffix(path.Dir(name), "!ppt/slides"), isDocument && paperWords.HasAny(inPath):
		return paper
	case templates.Has(extension), isFront && (isDocument || extension == "" || extension == "txt"):
		return frontPage
	case isWebPage && frontPages.HasAny(inPath):
		return frontPage
	case isWebPage:
		return collected
	case isDocument:
		return note
	case metadata.Has(extension):
		return settings
	}
	return unknown
}

func hasReferences(text []byte) bool {
	return bytes.Contains(text, []byte("References")) || bytes.Contains(text, []byte("REFERENCES"))
}
