package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/cli/internal/module"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/validate"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
)

type validateCommand struct {
	Game    string      `arg:"" optional:"" help:"The game. It may be left out if there is only one."`
	Seed    uint64      `default:"1" help:"The seed of the room and of its players."`
	Sync    string      `placeholder:"authority|rollback" help:"The sync model, in place of the game's own."`
	Bot     bool        `help:"Have the game's own bots play a second match."`
	Options roomOptions `placeholder:"JSON" help:"The room's options."`
	Command []string    `sep:"none" placeholder:"NAME=JSON" help:"A command for the fuzzed players to send. It may be repeated."`
	Message []string    `sep:"none" placeholder:"NAME=JSON" help:"A message from the host program. It may be repeated."`
}

type validatedLine struct {
	Event    string             `json:"event"`
	OK       bool               `json:"ok"`
	Game     string             `json:"game"`
	Seed     uint64             `json:"seed"`
	Ticks    int                `json:"ticks"`
	Problems []validate.Problem `json:"problems"`
	Skipped  []string           `json:"skipped,omitempty"`
}

// Run fails if it finds an error. Warnings alone do not fail it.
func (c *validateCommand) Run(ctx context.Context, p *program) error {
	subject, err := c.subject()
	if err != nil {
		return err
	}
	found, err := p.findGame(c.Game)
	if err != nil {
		return err
	}
	line := validatedLine{Event: "report", Game: found.Name, Seed: c.Seed, Problems: []validate.Problem{}}
	found.reportsWarnings = true
	game, err := p.loadGame(found)
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		return err
	}
	if refused, ok := errors.AsType[*module.Error](err); ok {
		line.addLoaded(refused.Problems)
	} else if err != nil {
		line.Problems = append(line.Problems, validate.Problem{Severity: validate.Error, Code: "load", Message: err.Error()})
	} else if err := c.play(ctx, p, game, subject, &line); err != nil {
		return err
	}
	line.OK = line.count(validate.Error) == 0
	if err := p.result(line, printable(line.String())); err != nil || line.OK {
		return err
	}
	if line.Ticks == 0 {
		return fmt.Errorf("%s does not start, so nothing was played", line.Game)
	}
	return fmt.Errorf("%s has errors; the same --seed finds them again", line.Game)
}

func (c *validateCommand) play(ctx context.Context, p *program, game Game, subject validate.Subject, line *validatedLine) error {
	line.addLoaded(game.warnings())
	if c.Bot && game.Bot == nil {
		return usagef("the game %s has no bot; leave --bot out", game.Name)
	} else if c.Bot {
		subject.Bot, subject.Predict = game.Bot, game.Predict
	}
	shown := p.progress("Validating", subject.Work())
	subject.New, subject.Progress = game.New, shown.advance
	report, err := validate.Run(ctx, subject)
	if shown.end(); errors.Is(err, room.ErrOptions) {
		return usagef("game %s: %w\nGive it other options with --options.", game.Name, err)
	}
	line.Problems, line.Ticks, line.Skipped = append(line.Problems, report.Problems...), report.Ticks, report.Skipped
	return err
}

func (c *validateCommand) subject() (s validate.Subject, err error) {
	s.Seed, s.Sync = c.Seed, room.Sync(c.Sync)
	if err := checkSyncFlag(c.Sync); err != nil {
		return s, usageError{err}
	}
	if s.Options, _, err = c.Options.parse(); err != nil {
		return s, err
	}
	commands, err := parseMessages("--command", c.Command)
	if err != nil {
		return s, err
	}
	for _, command := range commands {
		s.Commands = append(s.Commands, room.Command{Name: command.Name, Data: command.Data})
	}
	s.Messages, err = parseMessages("--message", c.Message)
	return s, err
}

func parseMessages(flag string, texts []string) (messages []room.Message, err error) {
	for _, text := range texts {
		name, given, hasData := strings.Cut(text, "=")
		if !hasData {
			given = "null"
		}
		var data room.Data
		var message room.Message
		if err = data.UnmarshalJSON([]byte(given)); err == nil {
			message, err = match.NewMessage(name, data)
		}
		if err != nil {
			return nil, usagef(`%s is %.80q; it must be NAME or NAME=JSON, such as 'buy={"item": "boots"}': %w`, flag, text, err)
		}
		messages = append(messages, message)
	}
	return messages, nil
}

func (l *validatedLine) addLoaded(problems []check.Problem) {
	for _, p := range problems {
		l.Problems = append(l.Problems, validate.Problem{Severity: string(p.Severity), Code: p.Code, Message: p.Message, File: p.File, Line: p.Line})
	}
}

func (l *validatedLine) count(severity string) int {
	return len(slices.DeleteFunc(slices.Clone(l.Problems), func(p validate.Problem) bool { return p.Severity != severity }))
}

func (l validatedLine) String() string {
	var text strings.Builder
	for _, p := range l.Problems {
		fmt.Fprintln(&text, p)
	}
	for _, check := range l.Skipped {
		fmt.Fprintln(&text, "Not checked:", check)
	}
	fmt.Fprintf(&text, "%s, seed %d, %d ticks. Errors: %d. Warnings: %d.", l.Game, l.Seed, l.Ticks, l.count(validate.Error), l.count(validate.Warning))
	return text.String()
}
