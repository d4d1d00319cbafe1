package sealed

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json"

	"pubcheck/internal/data/field"
	"pubcheck/internal/drift"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/seal"
	"pubcheck/internal/text/digest"
	"pubcheck/internal/text/wtf8"
)

// originsName is the file in OUT that has the BLAKE3 of the published file behind each restored one.
const originsName = ".pubcheck-restored"

var errDamaged = errors.New("the published file cannot be read to its end")

// restorer builds on what earlier runs restored: it rewrites their file, in which whole texts are plain strings
// and so stay as they are. The page may have been lost since, and that file the only copy.
type restorer struct {
	out       *drift.Out
	published fs.FS
	whole     int // texts in the files written
}

// openRestorer checks, before anything is written, that each file in the way came from the same published one.
func openRestorer(out *drift.Out, published fs.FS, names []string) (*restorer, error) {
	origins := map[string]string{}
	if data, err := out.Root.ReadFile(originsName); err == nil {
		_ = json.Unmarshal(data, &origins) // a damaged list vouches for no file
	}
	for _, name := range names {
		origin, err := digest.File(published, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if _, err := out.Root.Lstat(name); !errors.Is(err, fs.ErrNotExist) && origins[name] != origin {
			return nil, out.Refusal(name, errors.New("it was not restored from this published file"))
		}
		origins[name] = origin
	}
	data, err := json.Marshal(origins, json.Deterministic(true))
	if err == nil {
		err = atomicfile.Write(out.Root, originsName, data)
	}
	return &restorer{out: out, published: published}, err
}

// copy takes over a file without sealed text, unless an earlier run has.
func (r *restorer) copy(name string) error {
	if _, err := r.out.Root.Lstat(name); err == nil {
		return nil
	}
	content, err := r.published.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	file, err := atomicfile.Create(r.out.Root, name)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Commit()
}

func (r *restorer) write(ctx context.Context, name string, texts *stream) error {
	base := r.published
	if _, err := r.out.Root.Lstat(name); err == nil {
		base = r.out.Root.FS()
	}
	file, err := atomicfile.Create(r.out.Root, name)
	if err != nil {
		return err
	}
	defer file.Abort()
	buffered := bufio.NewWriterSize(file, 1<<18)
	whole := 0
	err = field.EachSealed(base, name, buffered, func(sealed field.Sealed) ([]byte, error) {
		earlier, _ := parseObject(sealed.Object) // a damaged one is kept
		text := texts.next()
		for ; text != nil && (text.object.Blake3 != earlier.Blake3 || text.record.URL != sealed.URL); text = texts.next() {
			whole++ // an earlier run has replaced it
		}
		if text == nil {
			return nil, errors.New("it has a sealed text that the published file lacks")
		}
		replacement, isWhole, err := text.restored(earlier)
		if isWhole {
			whole++
		}
		return replacement, errors.Join(err, ctx.Err())
	})
	for texts.next() != nil {
		whole++
	}
	switch {
	case texts.err != nil:
		return errDamaged
	case buffered.Flush() != nil:
		return buffered.Flush()
	case err != nil:
		return r.out.Refusal(name, err)
	}
	r.whole += whole
	return file.Commit()
}

// restored gives the JSON of the text, or of its object with the passages that are back; nil keeps the earlier object.
func (s *seeker) restored(earlier object) (replacement []byte, isWhole bool, err error) {
	if s.text == nil {
		return nil, false, nil
	}
	passages, had := make([]string, len(earlier.Found)), 0
	for i, passage := range earlier.Found {
		passages[i], had = string(passage), had+wtf8.Units(string(passage))
	}
	if had > 0 && !s.text.Complete() {
		_ = s.text.Search(seal.PageOfPassages(passages)) // if that finds too little, the earlier object stays
	}
	if text, whole := s.text.Whole(); whole {
		replacement, err = json.Marshal(wtf8.String(text))
		return replacement, true, err
	}
	if found, _ := s.text.Units(); found < had {
		return nil, false, nil
	}
	s.object.Found, s.object.Changed = asWTF8(s.text.Found()), asWTF8(s.text.Changed())
	replacement, err = json.Marshal(s.object)
	return replacement, false, err
}

func asWTF8(texts []string) []wtf8.String {
	converted := make([]wtf8.String, len(texts))
	for i, text := range texts {
		converted[i] = wtf8.String(text)
	}
	return converted
}
