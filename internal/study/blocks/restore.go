package blocks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/drift"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// RefuseStudy keeps restored text out of a folder that is a study itself.
func RefuseStudy(dir string) error {
	for _, mark := range []string{"tasks", study.StripSummaryPath} {
		if _, err := os.Lstat(filepath.Join(ospath.Resolve(dir), mark)); err == nil {
			return fmt.Errorf("--restore %s holds %s, so it is published data itself"+drift.PrivateAdvice, dir, mark)
		}
	}
	return nil
}

// restore writes a snapshot again with the text of each block that was found, and counts those.
func restore(out *drift.Out, name string, published []byte, matches []*match) (int, error) {
	if err := keepEarlier(out, name, matches); err != nil {
		return 0, out.Refusal(name, err)
	}
	texts := map[jsontext.Pointer]wtf8.String{}
	for i, match := range matches {
		for j, text := range match.texts {
			if text != "" {
				texts[jsontext.Pointer(fmt.Sprintf("/pages/%d/blocks/%d", i, j))] = text
			}
		}
	}
	restored, err := withTexts(published, texts)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return len(texts), atomicfile.Write(out.Root, name, restored)
}

// keepEarlier takes over the text that an earlier run restored, if its hash still proves it. The
// page may have been lost since, and this file the only copy.
func keepEarlier(out *drift.Out, name string, matches []*match) error {
	var earlier struct {
		Pages []struct {
			Text   jsontext.Value `json:"text"`
			Blocks []struct {
				Text wtf8.String `json:"text"`
			} `json:"blocks"`
		} `json:"pages"`
	}
	if _, err := readJSON(out.Root.FS(), name, &earlier); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	byHash := map[string]wtf8.String{}
	for _, page := range earlier.Pages {
		if page.Text != nil {
			return errors.New("it is a raw snapshot")
		}
		for _, block := range page.Blocks {
			byHash[study.Hash(wtf8.UTF8(string(block.Text)))] = block.Text
		}
	}
	for _, match := range matches {
		marks, places := match.missing()
		for i, mark := range marks {
			if text := byHash[fmt.Sprintf("%016x", mark.hash)]; mark.proves(wtf8.UTF8(string(text))) {
				match.texts[places[i]] = text
			}
		}
	}
	return nil
}

// withTexts copies a snapshot, keys that we do not know included. Blocks lose any text that they
// had, and get the one that is listed under their pointer. Pages lose theirs too: it is not proved.
func withTexts(snapshot []byte, texts map[jsontext.Pointer]wtf8.String) ([]byte, error) {
	const pageDepth, blockDepth = 3, 5
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	var out bytes.Buffer
	decoder := jsontext.NewDecoder(bytes.NewBuffer(snapshot), lenient)
	encoder := jsontext.NewEncoder(&out, lenient, jsontext.WithIndent(" "), jsontext.PreserveRawStrings(true))
	for {
		depth := decoder.StackDepth()
		parent, members := decoder.StackIndex(depth)
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return out.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
		isName := parent == '{' && members%2 == 0 && token.Kind() == '"'
		isTextKey := isName && (depth == pageDepth || depth == blockDepth) && token.String() == "text"
		if isTextKey && strings.HasPrefix(string(decoder.StackPointer()), "/pages/") {
			if err := decoder.SkipValue(); err != nil {
				return nil, err
			}
			continue
		}
		if token.Kind() == '}' && depth == blockDepth {
			if text, found := texts[decoder.StackPointer()]; found {
				err = errors.Join(encoder.WriteToken(jsontext.String("text")), json.MarshalEncode(encoder, text))
			}
		}
		if err := errors.Join(err, encoder.WriteToken(token)); err != nil {
			return nil, err
		}
	}
}
