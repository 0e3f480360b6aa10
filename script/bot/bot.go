// Package bot runs a TypeScript or JavaScript module as a [client.Bot].
//
// The module exports bot(session, random). Each bot has an instance of it, in the
// sandbox that package script gives a room, and a frame has the limits of a hook.
// A bot that fails is freed, and stands still in its seat.
package bot

import (
	"cmp"
	"io/fs"
	"log/slog"
	"slices"
	"sync"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/internal/sandbox"
)

// Program is a bot's module that has loaded. Goroutines may share it.
type Program struct {
	loaded *sandbox.Program
	log    *slog.Logger
	blamed sync.Map // the source lines whose fault has been logged
}

// Load loads the module at a path among files. Its error is a [*script.LoadError].
// The log gets its warnings, what its bots print, and the first fault of each line. Nil is slog's default.
func Load(files fs.FS, entry string, options script.Options, log *slog.Logger) (*Program, error) {
	log = cmp.Or(log, slog.Default())
	source := sandbox.SourceIn(files, entry)
	source.Bot = true
	loaded := sandbox.Load(source, sandbox.Options(options))
	b := loaded.Bundle()
	if b.Failed() {
		return nil, &script.LoadError{Problems: b.Problems, Files: b.Files}
	}
	for _, warning := range b.Problems {
		log.Warn(warning.String(), "code", warning.Code)
	}
	return &Program{loaded: loaded, log: log}, nil
}

// Files are the author's files that the module is made of.
func (p *Program) Files() []string { return slices.Clone(p.loaded.Bundle().Files) }

// New returns a bot for one session. Its runtime is freed when it fails or finds
// the session closed, and otherwise once nothing refers to the bot or the session.
func (p *Program) New() client.Bot {
	var running *sandbox.Bot
	stopped := false
	return func(s *client.Session, random func() float64) {
		if stopped {
			return
		}
		if running == nil {
			running = p.loaded.NewBot(session{s})
		}
		if stopped = s.Status() == client.Closed || !p.frame(running, s.ID(), random); stopped {
			running.Release()
		}
	}
}

func (p *Program) frame(running *sandbox.Bot, id string, random func() float64) (ok bool) {
	lines, fault := running.Frame(random)
	for _, line := range lines {
		p.log.Info(line, "bot", id)
	}
	if fault == nil {
		return true
	}
	if _, again := p.blamed.LoadOrStore(fault.Source, true); !again {
		p.log.Error("a bot has failed, and stands still", "bot", id, "source", fault.Source, "error", fault.Message)
	}
	return false
}
