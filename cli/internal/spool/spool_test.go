package spool

import (
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
)

func TestALogThatIsNotReadHoldsNobodyUpAndSaysWhatItDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		s := New(writer, slog.New(slog.NewTextHandler(writer, nil)))
		for range 1 + maxSpooled + 7 {
			_, _ = io.WriteString(s, "line\n")
			synctest.Wait()
		}
		go func() {
			s.Close()
			_ = writer.Close()
		}()
		all, _ := io.ReadAll(reader)
		if kept := strings.Count(string(all), "line\n"); kept != 1+maxSpooled || !strings.Contains(string(all), "lines=7") {
			t.Errorf("it kept %d lines, and began %.200q", kept, all)
		}
	})
}
