package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const progressPeriod = 100 * time.Millisecond

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress shows how far a job has come. Any goroutine may use it, and its zero value shows nothing.
type progress struct{ bar *progressbar.ProgressBar }

// progress starts a bar, if standard error is a terminal.
func (p *program) progress(label string, total int) progress {
	if !isTerminal(p.Stderr) {
		return progress{}
	}
	return progress{progressbar.NewOptions(total, progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionThrottle(progressPeriod), progressbar.OptionClearOnFinish())}
}

// A bar that cannot be drawn is no reason to stop the job, so its errors are dropped.

func (p progress) advance() {
	if p.bar != nil {
		_ = p.bar.Add(1)
	}
}

func (p progress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
