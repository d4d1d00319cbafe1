package output

import (
	"io"
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// A job that ends sooner than this shows no bar.
const progressDelay = 400 * time.Millisecond

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Progress is a bar on a terminal. A nil Progress does nothing.
type Progress struct {
	bars  *mpb.Progress
	bar   *mpb.Bar
	delay *time.Timer
}

// NewProgress starts a bar, or returns nil if w is not a terminal.
func NewProgress(w io.Writer, label string, total int64) *Progress {
	if !IsTerminal(w) {
		return nil
	}
	show := make(chan any)
	bars := mpb.New(mpb.WithOutput(w), mpb.WithWidth(40), mpb.WithRenderDelay(show))
	bar := bars.AddBar(0, mpb.PrependDecorators(decor.Name(label+" ")), mpb.AppendDecorators(decor.Percentage()))
	// A total that is set afterwards never completes the bar by itself, so it stays until Done.
	bar.SetTotal(total, false)
	return &Progress{bars, bar, time.AfterFunc(progressDelay, func() { close(show) })}
}

// Add records work done. It is safe for concurrent use.
func (p *Progress) Add(n int64) {
	if p != nil {
		p.bar.IncrInt64(n)
	}
}

// Done takes the bar off the terminal.
func (p *Progress) Done() {
	if p != nil {
		p.delay.Stop()
		p.bar.Abort(true)
		p.bars.Wait()
	}
}
