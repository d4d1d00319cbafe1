// Package private reads the texts of a harvest that a release may not repeat.
package private

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/passage"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Texts is what a harvest holds of other people's words.
type Texts struct {
	Pages *passage.Index
	// Snippets are the search results' titles and snippets, which a study publishes by design.
	Snippets *passage.Index
}

// Load reads a folder's page texts and the fields that strip rules name. In a folder that has
// neither a study nor rules, such as one of saved pages, every file is a page.
func Load(ctx context.Context, dir string, cfg *config.Config) (*Texts, error) {
	// A harvest is usually ignored by git, so it is listed like an archive: in full.
	folder, err := tree.OpenUnpacked(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	var paths []string
	for _, file := range folder.Files {
		paths = append(paths, file.Path)
	}
	studies := study.Find(paths)
	texts := &Texts{passage.NewIndex(), passage.NewIndex()}
	var loading errgroup.Group
	loading.Go(func() error { return texts.addSnippets(ctx, folder.Root.FS(), studies) })
	loading.Go(func() error {
		count, err := texts.addFields(ctx, folder.Root.FS(), cfg)
		switch {
		case err != nil:
		case count == 0 && (len(studies) > 0 || len(cfg.Strip) > 0 || len(paths) == 0):
			err = errors.New("it holds no page text; name the private harvest, not its published form")
		case count == 0:
			err = texts.addFiles(ctx, folder)
		}
		texts.Pages.Seal()
		return err
	})
	return texts, loading.Wait()
}

func (t *Texts) addFields(ctx context.Context, folder fs.FS, cfg *config.Config) (count int, err error) {
	var full error
	err = strip.PrivateTexts(ctx, folder, cfg, func(text strip.Private) {
		count++
		if full == nil {
			full = t.Pages.Add(fmt.Sprintf("%s:%d %s", text.Path, text.Line, text.Pointer), text.Text)
		}
	})
	return count, errors.Join(err, full)
}

func (t *Texts) addFiles(ctx context.Context, folder *tree.Tree) (err error) {
	unread := func(path, reason string) { err = fmt.Errorf("%s: %s", path, reason) }
	for _, gap := range folder.Unread {
		unread(gap.Path, gap.Reason)
	}
	for _, file := range folder.Files {
		if err != nil || ctx.Err() != nil {
			break
		}
		if slices.Contains(strings.Split(file.Path, "/"), ".git") {
			continue
		}
		if file.Link != "" {
			// What a link within the folder leads to is read under its own name.
			if _, err := tree.Resolve(folder.Files, file.Path); err != nil {
				return fmt.Errorf("%w; copy the pages into the folder", err)
			}
			continue
		}
		stored, openErr := file.Open()
		if openErr != nil {
			return fmt.Errorf("%s: %w", file.Path, openErr)
		}
		unwrap.Walk(file.Path, stored, file.Size, t.addPart, unread)
		_ = stored.Close()
	}
	return errors.Join(err, ctx.Err())
}

func (t *Texts) addPart(part unwrap.Part, content io.Reader) error {
	text, err := study.ReadDocument(content, nil)
	if err != nil {
		return err
	}
	return t.Pages.Add(part.Path, text)
}

func (t *Texts) addSnippets(ctx context.Context, folder fs.FS, studies []*study.Study) error {
	defer t.Snippets.Seal()
	for _, found := range studies {
		for _, file := range found.Files {
			if file.Kind != study.SnapshotFile || ctx.Err() != nil {
				continue
			}
			snapshot, err := study.ReadSnapshot(folder, file.Path)
			if err != nil {
				return err
			}
			for _, run := range snapshot.EngineRuns {
				for _, result := range run.Results {
					if err := errors.Join(t.addSnippet(result.Title), t.addSnippet(result.Snippet)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// addSnippet takes only what strip would publish: some engines give a whole page as the snippet.
func (t *Texts) addSnippet(text string) error {
	end, _ := wtf8.Offset(text, study.MaxString)
	return t.Snippets.Add("", []byte(text[:end]))
}
