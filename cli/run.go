package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/sametick/sametick/cli/internal/inputs"
	"github.com/sametick/sametick/room"
)

type runCommand struct {
	Game    string      `arg:"" optional:"" help:"The game. It may be left out if there is only one."`
	Inputs  string      `required:"" placeholder:"FILE" help:"What the players do, as JSON Lines. - is standard input."`
	Ticks   int         `required:"" placeholder:"N" help:"How many ticks to step."`
	Seed    uint64      `default:"0" help:"The seed of the room's random stream."`
	Options roomOptions `placeholder:"JSON" help:"The room's options."`
}

type tickLine struct {
	Tick     int                  `json:"tick"`
	Hash     string               `json:"hash"`
	Entities []room.EntityState   `json:"entities"`
	Events   []eventLine          `json:"events"`
	Shared   any                  `json:"shared"`
	Private  map[string]room.Data `json:"private,omitempty"`
	Reports  []reportedLine       `json:"reports,omitempty"`
}

type reportedLine struct {
	Name string    `json:"name"`
	Data room.Data `json:"data"`
}

type eventLine struct {
	Type string    `json:"type"`
	Data room.Data `json:"data"`
	To   []string  `json:"to,omitempty"`
}

// Run checks the whole file, and then prints a line a tick.
func (c *runCommand) Run(ctx context.Context, p *program) error {
	game, err := p.game(c.Game)
	if err != nil {
		return err
	}
	if c.Ticks < 1 {
		return usagef("--ticks is %d; it must be 1 or more", c.Ticks)
	}
	r, err := c.Options.open(game, room.Header{ID: "run", Code: "RUN", Seed: c.Seed})
	if err != nil {
		return err
	}
	defer r.Release()
	frames, err := c.read(p, r.Config())
	if err != nil {
		return err
	}
	if frames.Empty() {
		p.log.Warn("the inputs are empty, so the room has no players", "inputs", c.Inputs)
	}
	out := bufio.NewWriter(p.Stdout)
	err = c.step(ctx, p, r, frames, json.NewEncoder(out))
	if flushed := out.Flush(); err == nil {
		err = flushed
	}
	return err
}

func (c *runCommand) read(p *program, config room.Config) (*inputs.Framer, error) {
	if c.Inputs == "-" {
		return inputs.Read("standard input", p.Stdin, config)
	}
	file, err := os.Open(c.Inputs)
	if err != nil {
		return nil, fmt.Errorf("--inputs must name a file of JSON Lines, or be - for standard input: %w", err)
	}
	defer file.Close()
	return inputs.Read(c.Inputs, file, config)
}

func (c *runCommand) step(ctx context.Context, p *program, r *room.Room, frames *inputs.Framer, out *json.Encoder) error {
	var shown progress
	if !isTerminal(p.Stdout) { // there, the ticks themselves show it
		shown = p.progress("Stepping", c.Ticks)
	}
	defer shown.end()
	for r.Tick() < c.Ticks && ctx.Err() == nil {
		outcome := r.Step(frames.Frame(r.Tick() + 1))
		p.logOutcome(outcome)
		problems := []error{printTick(out, r, outcome)}
		for _, fault := range outcome.Faults {
			problems = append(problems, fault)
		}
		if err := errors.Join(problems...); err != nil || outcome.Closed {
			return err
		}
		shown.advance()
	}
	return ctx.Err()
}

// logOutcome tells what the printed line does not show.
func (p *program) logOutcome(outcome *room.Outcome) {
	for _, text := range outcome.Logs {
		p.log.Info(text, "tick", outcome.Tick)
	}
	for _, leave := range outcome.Leaves {
		if leave.Reason == room.Refused {
			p.log.Warn("the game refused a player, whose lines do nothing", "tick", outcome.Tick, "player", leave.Player, "reason", leave.Message)
		}
		if leave.Reason == room.Revoked {
			p.log.Warn("the game removed a player, whose later lines do nothing", "tick", outcome.Tick, "player", leave.Player)
		}
	}
	if outcome.Closed {
		p.log.Warn("the room closed, so this tick is the last", "tick", outcome.Tick)
	}
}

func printTick(out *json.Encoder, r *room.Room, outcome *room.Outcome) error {
	hash, err := r.Hash()
	if err != nil {
		return fmt.Errorf("tick %d: %w", outcome.Tick, err)
	}
	line := tickLine{Tick: outcome.Tick, Hash: hash, Entities: r.Entities(), Events: []eventLine{}, Shared: struct{}{}, Private: map[string]room.Data{}}
	if shared := r.Shared(); len(shared) > 0 {
		line.Shared = shared
	}
	for _, player := range outcome.Players {
		if private := r.Private(player); len(private) > 0 {
			line.Private[player.ID] = private
		}
	}
	for _, report := range outcome.Reports {
		line.Reports = append(line.Reports, reportedLine{report.Name, report.Data})
	}
	for _, event := range outcome.Events {
		line.Events = append(line.Events, eventLine{event.Type, event.Data, event.To})
	}
	return out.Encode(line)
}
