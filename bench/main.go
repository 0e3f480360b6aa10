// Bench measures the engine's headline figures and prints them as a table, each
// beside the peer's and the figure to reach.
//
// A table is one file: the cases to run, and the rows to make of their figures.
// To add one, write that file and list it in tables. The exit status is 1 if a
// run was invalid; a missed figure is a result, and not a failure.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

const (
	warmUp = 5 * time.Second // as long as the peer's
	// maxSeconds is the longest that the peer's script accepts.
	maxSeconds = 999
	readable   = 0o644
)

func tables() []table {
	return []table{arenaTable(), lossTable(), bigRoomTable(), growthTable(), withPhysics(simulationTable()), chromiumTable()}
}

type flags struct {
	Only    string `placeholder:"REGEXP" help:"Run only the cases whose names match, and those that they need."`
	Runs    int    `default:"3" help:"How many times to run each timed case."`
	Seconds int    `default:"10" help:"How long to measure in each run, after 5 s of warm-up."`
	Peer    string `env:"SAMETICK_PEER" placeholder:"DIR" help:"The folder of the Colyseus arena's run.sh. Without it there are no ratios."`
	JSON    string `placeholder:"FILE" help:"Keep every run's figures in this file."`
	Plot    string `placeholder:"FILE" help:"Draw the arena beside the peer in this SVG file."`
}

// Validate is called by the parser.
func (f *flags) Validate() error {
	if f.Runs < 1 {
		return fmt.Errorf("--runs is %d; it must be 1 or more", f.Runs)
	}
	if f.Seconds < 1 || f.Seconds > maxSeconds {
		return fmt.Errorf("--seconds is %d; it must be from 1 to %d", f.Seconds, maxSeconds)
	}
	if f.Plot != "" && f.Peer == "" {
		return errors.New("--plot needs --peer")
	}
	return nil
}

func main() {
	var f flags
	command := kong.Parse(&f, kong.Name("bench"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := f.bench(ctx, os.Stdout, os.Stderr)
	stop()
	command.FatalIfErrorf(err)
}

func (f *flags) bench(ctx context.Context, out, log io.Writer) (err error) {
	only, err := regexp.Compile(f.Only)
	if err != nil {
		return fmt.Errorf("--only must be a regular expression: %w", err)
	}
	cases, err := choose(tables(), only)
	if err != nil {
		return err
	}
	if err := f.keep(nil); err != nil { // before the long wait, to find a bad path
		return err
	}
	r, err := newRig(ctx, f.Peer, time.Duration(f.Seconds)*time.Second)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	done := runRounds(ctx, r, cases, f.Runs, log)
	caption := fmt.Sprintf("Runs: %d, each of %d s after %v of warm-up. %s.", f.Runs, f.Seconds, warmUp, machine())
	_, err = fmt.Fprintln(out, caption)
	for _, t := range tables() {
		err = errors.Join(err, t.print(out, done))
	}
	return errors.Join(err, f.keep(done), f.draw(done, caption), done.verdict(), ctx.Err())
}

func (f *flags) keep(done results) error {
	if f.JSON == "" {
		return nil
	}
	text, err := json.MarshalIndent(map[string]any{"machine": machine(), "seconds": f.Seconds, "runs": done}, "", "  ")
	if err == nil {
		err = os.WriteFile(f.JSON, append(text, '\n'), readable)
	}
	if err != nil {
		return fmt.Errorf("--json: %w", err)
	}
	return nil
}

func (f *flags) draw(done results, caption string) error {
	if f.Plot == "" {
		return nil
	}
	picture, err := plot(done, caption)
	if err == nil {
		err = os.WriteFile(f.Plot, picture, readable)
	}
	if err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	return nil
}

func machine() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s", processorName(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
