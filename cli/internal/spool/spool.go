// Package spool keeps a server's log from stalling its ticks.
package spool

import (
	"io"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxSpooled = 4096 // lines
	// closePatience is how long a stopping server waits for its last lines to be taken.
	closePatience = 2 * time.Second
)

// Writer takes a server's log lines at once, and writes them from a goroutine of
// its own. A terminal that is paused, or a pipe that is full, then stalls no tick.
type Writer struct {
	lines   chan []byte // nil asks it to end
	ended   chan struct{}
	dropped atomic.Int64
}

// New tells direct how many lines it had no room for.
func New(out io.Writer, direct *slog.Logger) *Writer {
	s := &Writer{lines: make(chan []byte, maxSpooled), ended: make(chan struct{})}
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

func (s *Writer) Write(line []byte) (int, error) {
	select {
	case s.lines <- slices.Clone(line):
	default:
		s.dropped.Add(1)
	}
	return len(line), nil
}

// Close waits a while for the lines so far.
func (s *Writer) Close() {
	patience := time.After(closePatience)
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
