package home

import (
	"bytes"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

var (
	inLogin        = ascii.Word.With(".")
	inHost         = ascii.Word.With(".")
	inPromptFolder = ascii.Visible.Or(ascii.High).Without(`$#%]>"`)
	inMode         = ascii.Of("-drwxsStT")
	afterMode      = ascii.Of("@+.")
	beforePrompt   = detect.SpaceOrQuote.With("[(>)")
)

// findPrompts finds login@host in the prompts of the usual shells.
func (f *finder) findPrompts(t *detect.Text) {
	for at := range t.Each('@') {
		if !t.Is(at-1, inLogin) {
			continue
		}
		hostEnd := t.Skip(at+1, inHost)
		if hostEnd == at+1 || !t.OneOf(hostEnd, ": ") {
			continue
		}
		login := detect.Span{From: t.SkipBack(at, inLogin), To: at}
		if t.Is(login.From-1, beforePrompt) && endsPrompt(t, login.From, hostEnd) {
			f.reportPrompt(t, login)
		}
	}
}

// endsPrompt reports whether a working folder and a prompt's sign follow the host.
func endsPrompt(t *detect.Text, start, hostEnd int) bool {
	folder := hostEnd + 1
	sign := t.Forward(folder, detect.LongestLine, inPromptFolder)
	endsAt := func(i int, signs string) bool { return t.OneOf(i, signs) && t.Is(i+1, detect.SpaceOrQuote) }
	before := bytes.TrimRight(t.LineBefore(start, detect.LongestName), " \t")
	startsLine := len(before) == 0 || ascii.OneOf(before[len(before)-1], `)"`) // a sentence or a command has more before it
	switch {
	case t.At(start-1) == '[': // [login@host folder]$
		return t.At(sign) == ']' && t.OneOf(sign+1, "$#%")
	case t.At(hostEnd) == ':' && t.OneOf(folder, "~/"): // login@host:~/folder$, with spaces or a branch in it
		return endsAt(sign, "$#%>]") || (startsLine && bytes.Contains(t.LineAfter(folder, detect.LongestName), []byte("$ ")))
	case t.At(hostEnd) == ':': // login@host:folder$
		return startsLine && sign > folder && endsAt(sign, "$")
	case t.Follows(folder, "mingw"): // Git for Windows
		return true
	case t.OneOf(folder, "~/") && endsAt(sign, ">"): // fish
		return startsLine
	}
	// login@host folder %, as zsh has it.
	hasHost, hasFolder := t.Is(t.SkipBack(hostEnd, inHost), ascii.Letter), sign > folder && t.At(sign) == ' '
	return startsLine && hasHost && hasFolder && endsAt(sign+1, "%$")
}

var inMacFolder = ascii.Word.With(".~")

// detectMacPrompt finds "Name-MacBook-Pro:folder login$", as bash on macOS has it.
func (f *finder) detectMacPrompt(t *detect.Text, _, to int) {
	colon := t.Skip(to, inHost)
	space := t.Skip(colon+1, inMacFolder)
	login := detect.Span{From: space + 1, To: t.Skip(space+1, inLogin)}
	if t.At(colon) == ':' && t.At(space) == ' ' && t.At(login.To) == '$' {
		f.reportPrompt(t, login)
	}
}

// detectListing finds the owner and a group of the same name in a line of ls -l.
func (f *finder) detectListing(t *detect.Text, from, _ int) {
	modeEnd := from + len("-rw-r--r--")
	links := t.Skip(t.SkipOne(modeEnd, afterMode), ascii.Blank)
	linksEnd := t.Skip(links, ascii.Digit)
	if linksEnd == links || t.At(links-1) != ' ' || t.At(linksEnd) != ' ' || !inMode.All(t.Bytes[from:modeEnd]) {
		return
	}
	owner := nameAt(t, t.Skip(linksEnd, ascii.Blank))
	group := nameAt(t, t.Skip(owner.To, ascii.Blank))
	if group.Len() == 0 || !t.Is(owner.From, ascii.Letter) || !f.isPerson(t.Of(owner)) {
		return
	}
	const kind = "file listing with the owner"
	t.Report(detect.Login, kind, owner.From, owner.To)
	if bytes.Equal(t.Of(owner), t.Of(group)) {
		t.Report(detect.Login, kind, group.From, group.To)
	}
}

func (f *finder) reportPrompt(t *detect.Text, login detect.Span) {
	if f.isPerson(t.Of(login)) {
		t.Report(detect.Login, "shell prompt of the user", login.From, login.To)
	}
}
