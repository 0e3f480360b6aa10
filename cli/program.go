package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"
)

// program is what every command is given: the games, and where to write.
type program struct {
	Options
	json bool
	log  *slog.Logger
}

func newProgram(options Options, asJSON bool) *program {
	return &program{Options: options, json: asJSON, log: newLogger(options.Stderr, asJSON)}
}

func newLogger(out io.Writer, asJSON bool) *slog.Logger {
	if asJSON {
		return slog.New(slog.NewJSONHandler(out, nil))
	}
	return slog.New(slog.NewTextHandler(out, nil))
}

// result writes one result: the line under --json, and otherwise the text.
func (p *program) result(line any, text string) error {
	if p.json {
		return json.NewEncoder(p.Stdout).Encode(line)
	}
	_, err := fmt.Fprintln(p.Stdout, text)
	return err
}

// printable escapes what a terminal would obey, since an error may quote a file or a server.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// untilInterrupted ends at the first SIGINT or SIGTERM. A second one ends the process.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
