package names

import (
	"encoding/base64"
	"testing"

	"pubcheck/internal/testkit"
)

func sampleIndex() *Index {
	roster := &Roster{IsPublicMail: func(domain string) bool { return domain == "gmail.com" }}
	roster.Person("git", "Wei Li", "wli7@"+"cs.tessvale.edu")
	roster.Person("git", "Jürgen Müller-Brandt", "123+jmb-dev@"+"users.noreply.github.com")
	roster.Person("git", "Orvar He", "oh99@"+"gmail.com")
	roster.Person("git", "dependabot[bot]", "")
	roster.Person("git", "root", "root@localhost")
	roster.Name("citation", "Young, Ysolde")
	roster.Name("citation", "伟 张")
	roster.Affiliation("citation", "Department of Physics, University of Norrhamn")
	roster.Link("remote", "git@github.com:tidelab/eval.git")
	roster.Listed("list", "Sun")
	return NewIndex(roster.Terms())
}

func TestNamesAreFoundHoweverTheyAreWritten(t *testing.T) {
	index := sampleIndex()
	for _, text := range []string{
		"Li", "thanks li!", "LI et al.", "run_li_3", "WeiLi", "liwei", `\cite{li2024deep}`, "<li>Li</li>", "Ｌｉ", `"\u004ci"`,
		"WLI7", "jmb-dev", "oh99", "https://tidelab.github.io", "Tessvale", "Norrhamn",
		"Mueller", "MÜLLER", `M{\"u}ller`, "M&uuml;ller", "Mu\u0308ller", "M\xfcller", "Brandt", "Ysol\u00adde", "作者张伟写的",
		"as He showed", "He et al.", `{"annotator":"He"}`, "Young wrote it", "the sun",
		base64.StdEncoding.EncodeToString([]byte("this was written by Wei Li in May")),
	} {
		if len(index.Find([]byte(text), Plain)) == 0 {
			t.Errorf("nothing is found in %q", text)
		}
	}
}

func TestOtherWordsAreNoNames(t *testing.T) {
	index := sampleIndex()
	for _, text := range []string{
		"LiDAR", "a list", "Lisbon", "<li>a</li>", "li { margin: 0 }", "He said that he is young.", "sunny",
		"gmail", "github.com", "root", "dependabot", "Department of Physics", "University",
		testkit.Random(1, testkit.Alnum+"+/", 1<<18), testkit.Random(2, testkit.Hex+" ", 1<<18),
	} {
		if found := index.Find([]byte(text), Plain); len(found) > 0 {
			t.Errorf("%s is found in %.80q", found[0].Text, text[max(0, found[0].At-20):])
		}
	}
}

func TestLayoutsJoinWords(t *testing.T) {
	for layout, text := range map[Layout]string{
		PageText:  "by Ysol-\nde",
		OfficeXML: "<w:p><w:r><w:t>Ysol</w:t></w:r><w:r><w:t>de</w:t></w:r></w:p>",
	} {
		if len(sampleIndex().Find([]byte(text), layout)) != 1 {
			t.Errorf("the name is not found once in %q", text)
		}
	}
}

func FuzzFind(f *testing.F) {
	index := sampleIndex()
	f.Add(`M{\"u}ller %4ci <w:t>He</w:t> 张伟`, uint8(Plain))
	f.Fuzz(func(t *testing.T, text string, layout uint8) {
		for _, m := range index.Find([]byte(text), Layout(layout)%(OfficeXML+1)) {
			if m.At < 0 || m.At >= len(text) {
				t.Errorf("%s is at %d of %d", m.Text, m.At, len(text))
			}
		}
	})
}
