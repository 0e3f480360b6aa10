// Package module is what the commands need of the JavaScript engine, which they
// must not link. Package cli/modules gives it.
package module

import (
	"io/fs"
	"log/slog"
	"strings"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
)

// Loader reads a game's scripts. The error of one that cannot run is an [*Error].
type Loader interface {
	Load(files fs.FS, entry string) (Module, error)
	// LoadBot returns a game's bot, and the paths that it was read from.
	LoadBot(files fs.FS, entry string, log *slog.Logger) (newBot func() client.Bot, read []string, err error)
}

// Module is a *script.Program.
type Module interface {
	New() room.Game
	Code() string
	Hash() string
	Files() []string
	Warnings() []check.Problem
}

// Error is a module that cannot run.
type Error struct {
	// Problems has at least one error, and any warnings.
	Problems []check.Problem
}

// Error lists the errors, one to a line.
func (e *Error) Error() string {
	var lines []string
	for _, p := range e.Problems {
		if p.Severity == check.Error {
			lines = append(lines, p.String())
		}
	}
	return strings.Join(lines, "\n")
}
