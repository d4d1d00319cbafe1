package cli

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// reviewedWork has faults where a page is most likely to hide them: among numbers that agree, at the
// far end of a wide table, in a macro that is used twice, in a statement, and in the last line.
func reviewedWork() map[string]string {
	agreeing := strings.Repeat("We asked 40 questions.\n\n", 40)
	longQuery := strings.Repeat("\n          -- a line of comment", 60)
	return map[string]string{
		"runs.csv": "model,score,n\nsmall,0.5,40\nlarge,0.75,40\nhuge,0.9,40\n",
		"README.md": "# A report\n\n" + agreeing + "3. It scores 0.50 against 0.75\n4. In all 12% are slow.\n\n" +
			"| Model |" + strings.Repeat(" Remark on the setup |", 12) + " Score |\n|-|" + strings.Repeat("-|", 13) + "\n" +
			"| small |" + strings.Repeat(" none |", 12) + " 0.50 |\n| large |" + strings.Repeat(" none |", 12) + " 0.71 |\n\n" +
			agreeing + "The best score is 0.80",
		"paper.tex": "\\documentclass{article}\\newcommand\\total{121}\n\\begin{document}\nOf \\total\\ answers, 33\\% were late.\n\n" +
			strings.Repeat("Some words.\n\n", 40) + "Of \\total\\ answers\\end{document}",
		"pubcheck.yaml": `data: {runs: runs.csv}
claims:
  README.md:
    - {text: "asked {n} questions", sql: SELECT max(n) AS n FROM runs}
    - text: "{a} against {b}"
      sql: SELECT min(score) AS a, median(score) AS b, min(score) > 0.6 AS holds FROM runs
    - {table: {rows: model}, sql: "SELECT model, score FROM runs"}
    - text: "best score is {best}"
      sql: |
          SELECT max(score) AS best FROM runs` + longQuery + `
  paper.tex:
    - {text: "Of {total} answers", sql: SELECT sum(n) AS total FROM runs}
`,
	}
}

func writePage(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page, err := exec.CommandContext(t.Context(), "verify", "--format", "html", "--coverage", dir).Output()
	if len(page) == 0 {
		t.Fatal(err)
	}
	name := filepath.Join(dir, "page.html")
	if err := os.WriteFile(name, page, 0o666); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(name)}).String()
}

type browser struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the HTML page was not tried in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("disable-smooth-scrolling", true),
		// Without a screen it would report that it has no mouse.
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2"),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func (b browser) run(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) text(script string, args ...any) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+browserHelpers+fmt.Sprintf(script, args...)+"}"))
	if err != nil {
		b.Fatal(err)
	}
	return result
}

const browserHelpers = `
const all = selector => [...document.querySelectorAll(selector)];
const openCards = () => all('.card').filter(card => card.getClientRects().length > 0);
const middle = element => { const r = element.getClientRects()[0]; return [r.left + r.width / 2, r.top + r.height / 2]; };
const onTop = element => document.elementFromPoint(...middle(element));
`

// click moves the mouse to an element and leaves it there, as a person does.
func (b browser) click(element string, args ...any) {
	b.Helper()
	var x, y float64
	at := b.text(`const e = %s; if (onTop(e) != e) e.scrollIntoView({block: 'center', inline: 'center'}); middle(e).join(' ')`,
		fmt.Sprintf(element, args...))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		b.Fatal(err)
	}
	b.run(chromedp.MouseClickXY(x, y), chromedp.MouseEvent("mouseMoved", x, y))
}

// expectTarget demands that the figure which a link named can be seen, and with it its own card alone.
func (b browser) expectTarget(id, verdict string) {
	b.Helper()
	problem := b.text(`const target = document.getElementById(%q), cards = openCards();
		!target ? 'it does not exist' :
		onTop(target) != target ? 'it cannot be seen' :
		cards.length != 1 || cards[0].parentNode != target ? cards.length + ' cards are open, and not its own alone' :
		onTop(cards[0].querySelector('.verdict')).closest('.card') != cards[0] ? 'its card cannot be seen' :
		cards[0].querySelector('.verdict').textContent != %q ? 'its card says ' + cards[0].textContent :
		document.documentElement.scrollWidth > innerWidth ? 'the page is wider than the window' : ''`, id, verdict)
	if problem != "" {
		b.Errorf("the figure #%s: %s", id, problem)
	}
}

func (b browser) followLinks(selector, verdict string, count int) (ids []string) {
	b.Helper()
	ids = strings.Fields(b.text(`all(%q).map(a => a.hash.slice(1)).join(' ')`, selector))
	if len(ids) != count {
		b.Fatalf("%s: %d links, want %d", selector, len(ids), count)
	}
	for i, id := range ids {
		b.click(`all(%q)[%d]`, selector, i)
		b.expectTarget(id, verdict)
		b.clickInCard("Close")
		if open := b.text(`String(openCards().filter(card => !card.parentNode.matches(':hover')).length)`); open != "0" {
			b.Errorf("the card of #%s did not close", id)
		}
	}
	return ids
}

func (b browser) clickInCard(link string) {
	b.Helper()
	b.click(`[...openCards()[0].querySelectorAll('a')].find(a => a.textContent == %q)`, link)
}

func TestPageInABrowser(t *testing.T) {
	ctx, page := startBrowser(t), writePage(t, reviewedWork())
	for _, size := range [][2]int64{{320, 568}, {880, 700}, {1280, 800}} {
		t.Run(fmt.Sprint(size[0]), func(t *testing.T) {
			b := browser{t, ctx}
			b.run(chromedp.EmulateViewport(size[0], size[1]), chromedp.Navigate(page))
			// A statement, a missing row, a cell, the last line, and two uses of a macro.
			problems := b.followLinks(".problems a", "disagrees", 6)
			b.followLinks(".unbacked a", "unbacked", 2)

			b.click(`all('.problems a')[0]`)
			for _, id := range problems[1:] {
				b.clickInCard("Next")
				b.expectTarget(id, "disagrees")
			}
			b.clickInCard("Previous")
			b.clickInCard("Previous")
			b.expectTarget(problems[3], "disagrees")

			// Past Previous, Next and Close, Tab reaches the long query.
			b.run(chromedp.KeyEvent(strings.Repeat(kb.Tab, 4)+kb.PageDown),
				chromedp.Poll[chromedp.Void](`document.activeElement.matches('.query') && document.activeElement.scrollTop > 0`))
		})
	}
}
