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
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/passage"
)

// Texts is what a harvest holds of other people's words.
type Texts struct {
	Pages *passage.Index
	// Snippets are the short runs of them that are published by design.
	Snippets *passage.Index
}

// Load reads a folder's pages and the fields that strip rules name. In a folder that has neither a
// known layout nor rules, such as one of saved pages, every file is a page.
func Load(ctx context.Context, dir string, cfg *config.Config, layout Layout) (*Texts, error) {
	rules, err := field.Compile(cfg)
	if err != nil {
		return nil, err
	}
	// A harvest is usually ignored by git, so it is listed like an archive: in full.
	folder, err := tree.OpenUnpacked(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	harvest := Harvest{folder.Root.FS(), rules, layout}
	paths, err := harvest.regularFiles(folder)
	if err != nil {
		return nil, err
	}
	texts := &Texts{Pages: passage.NewIndex()}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		texts.Snippets, err = harvest.Snippets(ctx, paths)
		return err
	})
	loading.Go(func() error {
		defer texts.Pages.Seal()
		count, err := texts.addFields(ctx, harvest, paths)
		if err != nil || count > 0 {
			return err
		}
		if layout.Recognises(paths) || len(cfg.Strip) > 0 || len(folder.Files) == 0 {
			return errors.New("it holds no page text; name the private harvest, not its published form")
		}
		return texts.addFiles(ctx, folder)
	})
	return texts, loading.Wait()
}

// regularFiles refuses a folder in which something else stands where private texts may be.
func (h Harvest) regularFiles(folder *tree.Tree) (paths []string, err error) {
	var others []string
	for _, file := range folder.Files {
		if file.Link != "" {
			others = append(others, file.Path)
		} else if !inGit(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	for _, gap := range folder.Unread {
		if _, err := fs.ReadDir(h.FS, gap.Path); errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("%s: %s", gap.Path, gap.Reason)
		}
		others = append(others, gap.Path)
	}
	for _, name := range others {
		if h.Layout.HoldsPages(name) || h.rulesFor(name) != nil {
			return nil, fmt.Errorf("%s is a link or a special file, or its name is not UTF-8; "+
				"put a plain copy in its place", name)
		}
	}
	return paths, nil
}

func inGit(name string) bool { return slices.Contains(strings.Split(name, "/"), ".git") }

func (t *Texts) addFields(ctx context.Context, harvest Harvest, paths []string) (count int, err error) {
	for _, name := range paths {
		err := harvest.Each(ctx, name, func(text Text) error {
			count++
			return t.Pages.Add(text.String(), text.Text)
		})
		if err != nil {
			return 0, err
		}
	}
	return count, nil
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
		if inGit(file.Path) {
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
	text, err := unwrap.ReadAll(content, record.MaxSize)
	if err != nil {
		return err
	}
	return t.Pages.Add(part.Path, text)
}
