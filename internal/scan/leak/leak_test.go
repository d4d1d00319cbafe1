package leak

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/window"
	"pubcheck/internal/testkit"
)

func find(text string) []Match { return BuiltIn().Find([]byte(text), Options{}) }

func TestSamplesBehindEveryEncoding(t *testing.T) {
	const filler = "and then it went on\n"
	encodings := map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"JSON":         func(s string) string { return toJSON("a\n" + s) },
		"JSON in JSON": func(s string) string { return toJSON(toJSON(toJSON("a\n" + s))) },
		"percent":      func(s string) string { return strings.ReplaceAll(url.QueryEscape(toJSON(s)), "+", "%20") },
		"colour":       func(s string) string { return toJSON("\x1b[1;31m" + s + "\x1b[0m") },
		"base64":       func(s string) string { return "x=" + toBase64(filler+s+"\n"+filler) },
		"base64 twice": func(s string) string { return "a/" + toBase64(toBase64(filler+s+"\n"+filler)) },
		"gzip":         func(s string) string { return toJSON(toBase64(testkit.Gzip(s))) },
	}
	for _, s := range samples() {
		if s.isRaw() || s.has("file") {
			continue
		}
		text := fill(1, s.template)
		for name, encode := range encodings {
			if found := s.find(encode(text)); verdictOf(found) != s.verdict {
				t.Errorf("%s, as %s: want %s in %q, got %+v", s.place, name, s.verdict, text, found)
			}
		}
	}
}

func TestUTF16InBase64(t *testing.T) {
	key := testkit.Key(1)
	wide := strings.Join(strings.Split("$env:NOTE = '"+key+"'", ""), "\x00") + "\x00"
	for _, mark := range []string{"", "\xff\xfe"} {
		if found := find("pwsh -EncodedCommand " + toBase64(mark+wide)); len(found) != 1 || found[0].Value != key {
			t.Errorf("mark %q: got %+v", mark, found)
		}
	}
}

func TestHeaderTellsAnIDFromAKey(t *testing.T) {
	for header, want := range map[string]int{"term,doc_id": 0, "name,value": 1} {
		text := fill(0, header+"\nclient_secret,«hex:32»\n")
		if found := BuiltIn().Find([]byte(text), Options{File: "a.csv"}); len(found) != want {
			t.Errorf("%s: got %+v", header, found)
		}
	}
}

// These depend on the very bytes around them, which another encoding would change.
func TestLeaksInRawBytes(t *testing.T) {
	try := func(rule detect.Rule, text string) {
		redacted, _ := BuiltIn().Redact([]byte(text), Options{})
		if found := find(text); len(found) != 1 || found[0].Rule != rule || BuiltIn().Contains(redacted, Options{}) {
			t.Errorf("%q: want rule %d, got %+v", text, rule, found)
		}
	}
	for sample, rule := range map[string]detect.Rule{
		"测试密钥：«opaque»":       detect.NamedSecret,
		"API 账户余«»额：31.5 元":   detect.Money,
		`读取 C:\Users\«»林小舟\a`: detect.HomeFolder,
	} {
		try(rule, string(toGBK(fill(0, sample))))
	}
	for _, sample := range []string{`\\nas\home\«user»\a`, `\\files\home$\«user»`, `\\srv\Users\«user»`} {
		try(detect.HomeFolder, fill(0, sample))
	}
	for length := range 256 {
		try(detect.HomeFolder, string([]byte{0x94, detect.PickledString, byte(length)})+fill(0, "/home/«user»/a\x94"))
	}
}

func TestEveryRuleAtBufferEdges(t *testing.T) {
	const known = "plain words only"
	scanner := NewScanner([]Known{{Name: "PHRASE", Value: known}})
	try := func(text string) {
		want := scanner.Find([]byte(text), Options{})
		if len(want) != 1 {
			t.Fatalf("%q: got %+v", text, want)
		}
		// One stream has the text at its start, at its end, and at three edges of windows.
		var stream []byte
		var places, got []int
		at := want[0].At
		for _, start := range []int{0, window.Size - at - 1, 2*window.Size - at, 3*window.Size - (at+want[0].To)/2, 3*window.Size + 2*window.Margin} {
			stream = append(append(stream, strings.Repeat("\n", start-len(stream))...), text...)
			places = append(places, start+at)
		}
		err := window.Scan(strings.NewReader(string(stream)),
			func(w *window.Window) []Match { return scanner.Find(w.Data, Options{}) },
			func(w *window.Window, found []Match) {
				for _, m := range found {
					if w.Owns(m.At) && m.Rule == want[0].Rule && m.Value == want[0].Value {
						got = append(got, int(w.Offset)+m.At)
					}
				}
			})
		if err != nil || !slices.Equal(got, places) {
			t.Errorf("%q: found at %v, want %v (%v)", text, got, places, err)
		}
	}
	try(known)
	texts, rules := plainLeaks()
	for i, rule := range rules {
		if slices.Index(rules, rule) == i {
			try(texts[i])
			try(toJSON(texts[i]))
		}
	}
}

func TestRedactAndMaskLeaveNothing(t *testing.T) {
	texts, _ := plainLeaks()
	for _, text := range texts {
		value := find(text)[0].Value
		for _, form := range []string{text, toJSON(text), toJSON(toJSON(text))} {
			redacted, counts := BuiltIn().Redact([]byte(form), Options{})
			if counts.Total() != 1 || BuiltIn().Contains(redacted, Options{}) || strings.Contains(string(redacted)+Mask(form), value) {
				t.Errorf("%q became %q and %q (%+v)", form, redacted, Mask(form), counts)
			}
			if json.Valid([]byte(form)) && !json.Valid(redacted) {
				t.Errorf("%q is no longer JSON: %q", form, redacted)
			}
		}
	}
}

func TestRedactOptions(t *testing.T) {
	for _, c := range []struct {
		text, want string
		options    Options
	}{
		{"«opaque»", "[secret]", Options{Key: "apiKey"}},
		{"to a@example.org.", "to [email].", Options{EveryAddress: true}},
		{"to a@example.org.", "to a@example.org.", Options{}},
		{"see /home/«user»/a.txt", "see [home]/a.txt", Options{}},
		{`authors = ["«email»"]`, `authors = ["«email»"]`, Options{File: "a/pyproject.toml"}},
		{"Copyright 2026 A <«email»>", "Copyright 2026 A <«email»>", Options{}},
		{"1,«email»", "1,[email]", Options{File: "authors.csv"}},
	} {
		if got, _ := BuiltIn().Redact([]byte(fill(0, c.text)), c.options); string(got) != fill(0, c.want) {
			t.Errorf("%q with %+v became %q", c.text, c.options, got)
		}
	}
}

func TestKnownSecrets(t *testing.T) {
	env := fill(0, "MODEL=judge-small-2026\r\nexport A_KEY='two plain words' # note\nPORT=80\nB=«hex:24»\n"+
		"C_KEY=\nD_KEY=your-key-here\nURL=db://a:«alnum:20»@db/x\nMYPASS=summer2026time\n")
	var names []string
	for _, k := range ReadEnv([]byte(env)) {
		names = append(names, k.Name)
	}
	if fmt.Sprint(names) != "[A_KEY B URL MYPASS]" {
		t.Errorf("took %v from the .env file", names)
	}
	known, err := ReadKnown([]byte("# list\nodd%41\\nvalue\nNAME=\"quoted value\"\n"))
	if found := NewScanner(known).Find([]byte(toJSON(`odd%41\nvalue, xquoted valuex, QUOTED VALUE`)), Options{}); err != nil || len(found) != 2 {
		t.Errorf("found %+v (%v)", found, err)
	}
	known, _ = ReadKnown([]byte("A: first value\n$env:B = 'second value'\nset C=third value\t# note\nfourth value\x00\n"))
	if found := NewScanner(known).Find([]byte("first value, second value, third value, fourth value"), Options{}); len(found) != 4 {
		t.Errorf("%+v found %+v", known, found)
	}
	if _, err := ReadKnown([]byte("# nothing\nA=\n")); err == nil {
		t.Error("a list without a value was accepted")
	}
	if _, err := ReadKnown([]byte("\nabc\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a short value gave %v", err)
	}
}

func TestPackedBase64PastItsLimitIsNamed(t *testing.T) {
	found := find(toBase64(testkit.Gzip(strings.Repeat(" ", maxUnpacked+1))))
	if len(found) != 1 || found[0].Rule != detect.Unopened {
		t.Errorf("got %+v", found)
	}
}

func FuzzFind(f *testing.F) {
	texts, _ := plainLeaks()
	for _, text := range texts {
		f.Add(text)
	}
	f.Add(photograph(binary.BigEndian, 48))
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range BuiltIn().Find([]byte(text), Options{Head: []byte(text)}) {
			if m.From < 0 || m.From > m.At || m.At >= m.To || m.To > len(text) {
				t.Errorf("%+v lies outside %d bytes", m, len(text))
			}
		}
		Mask(text)
	})
}

// Text that ends, or starts, in the middle of a leak is where a detector would read out of bounds.
func TestCutSamplesAreSafe(t *testing.T) {
	texts, _ := plainLeaks()
	for _, text := range texts {
		for i := range len(text) {
			for _, piece := range []string{text[:i], text[i:]} {
				for _, m := range find(piece) {
					if m.From < 0 || m.From >= m.To || m.To > len(piece) {
						t.Errorf("%+v lies outside %q", m, piece)
					}
				}
			}
		}
	}
}

func TestSplicedSamplesAreSafe(t *testing.T) {
	var texts []string
	for _, s := range samples() {
		if s.threshold == "" {
			texts = append(texts, fill(0, s.template), toJSON(fill(0, s.template)))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text []byte
		for range 1 + random.IntN(3) {
			piece := texts[random.IntN(len(texts))]
			piece = piece[random.IntN(len(piece))*random.IntN(2):]
			text = append(text, piece[:1+random.IntN(len(piece))]...)
		}
		if redacted, _ := BuiltIn().Redact(slices.Clip(text), Options{File: "a.csv"}); BuiltIn().Contains(redacted, Options{File: "a.csv"}) {
			t.Errorf("%q became %q", text, redacted)
		}
	}
}

// The filters for words and placeholders must almost never take a real key for one.
func TestRandomKeysAreSeldomMissed(t *testing.T) {
	const draws = 2000
	for _, sample := range []string{
		"«key»", "sk-«hex:32»", "AKIA«b32:16»", "lsv2_pt_«hex:32»_«hex:10»", "A_API_KEY=«alnum:32»",
		"A_API_KEY=«url:43»", "api_key: «hex:32»", "Bearer «alnum:24»",
	} {
		missed := 0
		for seed := range uint64(draws) {
			if len(find(fill(seed, sample))) == 0 {
				missed++
			}
		}
		if missed > draws/500 {
			t.Errorf("%s: missed %d of %d", sample, missed, draws)
		}
	}
}

// A collision here doubles the time that every row of results takes. Another multiplier fixes it.
func TestJSONPunctuationWakesNoKeyword(t *testing.T) {
	for _, gram := range []string{`","`, `":"`, `": `, `", `, `, "`, `: "`, `   `} {
		if BuiltIn().index.slots[slotOf(gramAt([]byte(gram), 0))] != 0 {
			t.Errorf("%q shares a slot with a keyword", gram)
		}
	}
}

// photograph is the start of a JPEG whose Exif data has a position, after bytes that read as escapes.
func photograph(order binary.AppendByteOrder, degrees uint32) string {
	const note, gpsAt, positionAt = `%41\n`, 8 + 18 + 5, 8 + 18 + 5 + 30
	data := order.AppendUint32([]byte("II*\x00"), 8)
	if order == binary.BigEndian {
		copy(data, "MM\x00*")
	}
	entry := func(tag, kind uint16, count, value uint32) {
		data = order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(data, tag), kind), count), value)
	}
	data = order.AppendUint16(data, 1)
	entry(0x8825, 4, 1, gpsAt)
	data = order.AppendUint16(append(order.AppendUint32(data, 0), note...), 2)
	entry(2, 5, 3, positionAt)
	entry(4, 5, 3, positionAt+24)
	data = order.AppendUint32(data, 0)
	for _, part := range []uint32{degrees, degrees / 2, 0, degrees / 4, 0, 0} {
		data = order.AppendUint32(order.AppendUint32(data, part), 1)
	}
	return "\xff\xd8\xff\xe1\x00\x7fExif\x00\x00" + string(data) + "taken on 2026:01:02 10:00:00\x00\xff\xd9"
}

func TestPositionInAPhotograph(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		picture := photograph(order, 48)
		for _, text := range []string{picture, "data:image/jpeg;base64," + toBase64(picture)} {
			if found := find(text); len(found) != 1 || found[0].Value != "48.400000,12.000000" {
				t.Errorf("%s: got %+v", order, found)
			}
		}
		redacted, _ := BuiltIn().Redact([]byte(picture), Options{})
		if len(redacted) != len(picture) || BuiltIn().Contains(redacted, Options{}) || len(find(photograph(order, 0))) > 0 {
			t.Errorf("%s: a position is left in %q", order, redacted)
		}
		for i := range len(picture) {
			find(picture[:i])
		}
	}
}

func TestColumnOfAWideTableIsReadInEveryWindow(t *testing.T) {
	const columns, rows = 2000, 400
	table := strings.Repeat("feature,", columns) + "api_key\n" + strings.Repeat(fill(0, "«2000*0.5,»«opaque»\n"), rows)
	count := 0
	err := window.Scan(strings.NewReader(table),
		func(w *window.Window) []Match { return BuiltIn().Find(w.Data, Options{File: "a.csv", Head: w.Head}) },
		func(w *window.Window, found []Match) {
			count += len(slices.DeleteFunc(found, func(m Match) bool { return !w.Owns(m.At) }))
		})
	if err != nil || count != rows {
		t.Errorf("found %d of %d (%v)", count, rows, err)
	}
}
