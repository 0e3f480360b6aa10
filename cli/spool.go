package cli

import (
	"io"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxSpooled = 4096 // lines
	// spoolPatience is how long a stopping server waits for its last lines to be taken.
	spoolPatience = 2 * time.Second
)

// spool takes a server's log lines at once, and writes them from a goroutine of
// its own. A terminal that is paused, or a pipe that is full, then stalls no tick.
type spool struct {
	lines   chan []byte // nil asks it to end
	ended   chan struct{}
	dropped atomic.Int64
}

// newSpool tells direct how many lines it had no room for.
func newSpool(out io.Writer, direct *slog.Logger) *spool {
	s := &spool{lines: make(chan []byte, maxSpooled), ended: make(chan struct{})}
	go func() {
		defer close(s.ended)
		for line := <-s.lines; line != nil; line = <-s.lines {
			_, _ = out.Write(line) // there is nowhere left to say so
			if dropped := s.dropped.Swap(0); dropped > 0 {
				direct.Warn("log lines were dropped, since standard error was not being read", "lines", dropped)
			}
		}
	}()
	return s
}

func (s *spool) Write(line []byte) (int, error) {
	select {
	case s.lines <- slices.Clone(line):
	default:
		s.dropped.Add(1)
	}
	return len(line), nil
}

// close waits a while for the lines so far.
func (s *spool) close() {
	patience := time.After(spoolPatience)
	select {
	case s.lines <- nil:
	case <-patience:
		return
	}
	select {
	case <-s.ended:
	case <-patience:
	}
}
