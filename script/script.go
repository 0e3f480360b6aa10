// Package script runs a TypeScript or JavaScript module as a room's game.
//
// [Load] bundles and checks a module once. Its [Program] then makes a game for each
// room, with a QuickJS runtime of its own. A module has no I/O, its built-ins are
// frozen, and its Math, clock and random numbers are the room's, so the same
// frames give the same bits on every machine.
//
// A hook that throws, nests its calls over 256 deep or uses up its steps is a
// fault. Using over 64 MiB, or outlasting the watchdog, closes the room.
package script

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/bundle"
	"github.com/sametick/sametick/script/internal/sandbox"
)

// Options are a program's limits. A zero field takes its default.
type Options struct {
	// Steps is how many calls and jumps one run of a hook may make. A built-in takes
	// one more for each 16 items or characters that it works through. The top level,
	// setup and init get five times as many. The default is 1,000,000.
	Steps int
	// Watchdog is how long a tick's hooks may take together. The default is a second.
	Watchdog time.Duration
}

// LoadError is a module that cannot run.
type LoadError struct {
	// Problems has at least one error, and any warnings.
	Problems []check.Problem
	// Files are those that were read. A change to one may mend it.
	Files []string
}

// Error lists the errors, one to a line.
func (e *LoadError) Error() string {
	var lines []string
	for _, p := range e.Problems {
		if p.Severity == check.Error {
			lines = append(lines, p.String())
		}
	}
	return strings.Join(lines, "\n")
}

// Program is a module that has loaded. It never changes, so goroutines may share it.
type Program struct {
	loaded *sandbox.Program
	bundle *bundle.Bundle
}

// Load loads the module at a path among files. Its error is a [*LoadError].
func Load(files fs.FS, entry string, options Options) (*Program, error) {
	return load(sandbox.SourceIn(files, entry), options)
}

// LoadFile is Load for a module on disk, which may import from outside its folder.
func LoadFile(entry string, options Options) (*Program, error) {
	name := func(file string) string { return filepath.Join(filepath.Dir(entry), filepath.FromSlash(file)) }
	read := func(file string) ([]byte, error) { return os.ReadFile(name(file)) }
	return load(bundle.Source{Entry: filepath.Base(entry), Read: read, Name: name}, options)
}

func load(source bundle.Source, options Options) (*Program, error) {
	loaded := sandbox.Load(source, sandbox.Options(options))
	b := loaded.Bundle()
	if b.Failed() {
		return nil, &LoadError{b.Problems, b.Files}
	}
	return &Program{loaded, b}, nil
}

// New returns a game for one room. It fits server.Game's New. The game takes no
// memory until a room opens on it, and [room.Room.Release] gives that back.
func (p *Program) New() room.Game { return p.loaded.NewGame() }

// Code is the module as one script, which pages run under rollback. It fits server.Game's Code.
func (p *Program) Code() string { return p.bundle.Code }

// Hash digests the author's files, in hex, and names the module in its recordings. It does
// not depend on their folder, their line endings or the engine's release.
func (p *Program) Hash() string { return p.bundle.Hash }

// Files are the author's files that the module is made of.
func (p *Program) Files() []string { return slices.Clone(p.bundle.Files) }

// Warnings are the problems that did not stop it loading.
func (p *Program) Warnings() []check.Problem { return slices.Clone(p.bundle.Problems) }
