package output

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Mask passes every text that may come from the user's files through mask.
func (r *Result) Mask(mask func(string) string) {
	mask = r.Masker(mask)
	known := map[string]string{"": ""}
	apply := func(texts ...*string) {
		for _, text := range texts {
			masked, seen := known[*text]
			if !seen {
				masked = mask(*text)
				known[*text] = masked
			}
			*text = masked
		}
	}
	finding := func(f *Finding) {
		apply(&f.Path, &f.Pointer, &f.Message)
		f.Pointer = shortenProse(f.Pointer)
	}
	for i := range r.Findings {
		finding(&r.Findings[i])
	}
	for i := range r.AllowedSecrets {
		finding(&r.AllowedSecrets[i].Finding)
		apply(&r.AllowedSecrets[i].Reason)
	}
	for i := range r.Figures {
		f := &r.Figures[i]
		apply(&f.Path, &f.Pointer, &f.Message, &f.Section)
		if f.UsedAt != nil {
			apply(&f.UsedAt.Path)
		}
		for _, value := range []*any{&f.Published, &f.Computed} {
			if text, ok := (*value).(string); ok {
				*value = mask(text)
			}
		}
	}
	for _, gaps := range [][]Gap{r.Unread, r.Unverifiable} {
		for i := range gaps {
			apply(&gaps[i].Path, &gaps[i].Reason)
		}
	}
	for i := range r.Notes {
		apply(&r.Notes[i])
	}
	apply(&r.Prefix)
	if r.Archive != nil {
		apply(&r.Archive.Path)
	}
}

// Masker returns mask, made to hide the secrets that were found too, also where nothing says what they are.
func (r *Result) Masker(mask func(string) string) func(string) string {
	// One value may start with another, so the longer go first.
	slices.SortFunc(r.Secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range r.Secrets {
		pairs = append(pairs, secret, "***")
	}
	secrets := strings.NewReplacer(pairs...)
	return func(text string) string { return secrets.Replace(mask(text)) }
}

// shortenProse cuts the keys of a pointer that are long enough to be page text, as those of a cache may be.
func shortenProse(pointer string) string {
	const longestKey, shown = 100, 24
	if len(pointer) <= longestKey {
		return pointer
	}
	keys := strings.Split(pointer, "/")
	for i, key := range keys {
		if len(key) > longestKey && strings.ContainsFunc(key, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf }) {
			keys[i] = strings.ToValidUTF8(key[:shown], "") + "…"
		}
	}
	return strings.Join(keys, "/")
}
