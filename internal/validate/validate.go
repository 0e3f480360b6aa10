// Package validate checks a game before it ships. It plays a match, and then plays
// its frames again in the ways that replays, late joiners and rollback will.
// docs/validate.md lists the checks.
package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
)

// Seconds is how long each match is.
const Seconds = 30

// Subject is a game, and how to play it.
type Subject struct {
	New     func() room.Game
	Seed    uint64
	Options room.Data
	// Sync, if set, takes the place of the game's own.
	Sync room.Sync
	// Commands and Messages are sent now and then, since no fuzzer could guess them.
	Commands []room.Command
	Messages []room.Message
	// Bot, if set, plays a second match.
	Bot     func() client.Bot
	Predict client.Prediction
	// Progress, if set, is called for each second that is played, up to Work times.
	Progress func()
}

// passes are a match itself, and the three times that it is played again.
const passes = 4

// Work is the most times that Progress is called.
func (s *Subject) Work() int {
	if s.Bot != nil {
		return 2 * passes * Seconds
	}
	return passes * Seconds
}

// Report is what was found.
type Report struct {
	Problems []Problem
	// Ticks counts those of the matches, without their replays.
	Ticks int
	// Skipped says which checks could not be made, and why.
	Skipped []string
}

// checker is one validation.
type checker struct {
	Subject
	guest bool
	clock func() time.Time
	// patience is how long a step may take before it counts as hung.
	patience time.Duration

	ran     map[string]bool // by hook
	beats   atomic.Int64    // rises with each step
	tick    atomic.Int64
	stopped atomic.Bool

	mu     sync.Mutex // a hung game outlives Run
	report Report
}

// Run makes every check. Its error is the context's, or holds [room.ErrOptions].
func Run(ctx context.Context, subject Subject) (Report, error) {
	return (&checker{Subject: subject, clock: time.Now, patience: 10 * time.Second}).run(ctx)
}

func (c *checker) run(ctx context.Context) (Report, error) {
	done := make(chan error, 1)
	var first room.Game
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				c.add(Problem{Severity: Error, Code: "fault", Message: fmt.Sprintf("the game's New or Bot panicked: %v", cause)})
			}
			done <- err
		}()
		first = c.New()
		err = c.simulate(first)
	}()
	finished, err := c.await(ctx, done)
	if finished && err == nil && first != nil && !c.guest {
		c.checkFused(ctx, first)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return Report{slices.Clone(c.report.Problems), c.report.Ticks, slices.Clone(c.report.Skipped)}, errors.Join(err, ctx.Err())
}

// await gives up on a game that hangs, which Go cannot stop.
func (c *checker) await(ctx context.Context, done <-chan error) (finished bool, err error) {
	defer c.stopped.Store(true)
	watch := time.NewTicker(c.patience)
	defer watch.Stop()
	for seen := int64(-1); ; {
		select {
		case err := <-done:
			return true, err
		case <-ctx.Done():
			return false, nil
		case <-watch.C:
		}
		if seen == c.beats.Load() {
			tick := int(c.tick.Load())
			c.add(Problem{Severity: Error, Code: "hang", Tick: tick, Message: fmt.Sprintf("the game has not returned for %v, after tick %d; look for an endless loop", c.patience, tick)})
			return false, nil
		}
		seen = c.beats.Load()
	}
}

func (c *checker) simulate(first room.Game) error {
	_, c.guest = first.(backstage.Guest)
	c.ran = map[string]bool{}
	fuzzed, err := c.playFuzzed(first)
	if errors.Is(err, room.ErrOptions) {
		return err
	} else if fault, ok := errors.AsType[room.Fault](err); ok {
		c.add(faultProblem(fault))
		return nil
	} else if err != nil {
		c.add(stateProblem(resim.Explain(err, first), "load", 0))
		return nil
	}
	c.examine(fuzzed)
	if c.Bot != nil {
		c.examine(c.playBots())
	}
	c.checkHooks(first)
	return nil
}

func (c *checker) examine(t *trace) {
	c.mu.Lock()
	c.report.Ticks += max(0, len(t.ticks)-1)
	c.mu.Unlock()
	if len(t.ticks) == 0 {
		return
	}
	c.checkGrowth(t)
	if t.unrestorable {
		c.skip("replays and restores: the state has no snapshot")
		return
	}
	c.resimulate(t)
	c.checkBudget(t)
}

// advance notes that a pass has got to a tick.
func (c *checker) advance(tick, tickHz int) {
	c.beats.Add(1)
	c.tick.Store(int64(tick))
	if c.Progress != nil && tick > 0 && tick%tickHz == 0 && !c.stopped.Load() {
		c.Progress()
	}
}

// add keeps the first problem of each kind and place.
func (c *checker) add(p Problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.ContainsFunc(c.report.Problems, p.repeats) {
		c.report.Problems = append(c.report.Problems, p)
	}
}

func (c *checker) skip(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.report.Skipped, what) {
		c.report.Skipped = append(c.report.Skipped, what)
	}
}
