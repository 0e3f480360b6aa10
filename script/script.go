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
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/bundle"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// Options are a program's limits. A zero field takes its default.
type Options struct {
	// Steps is how many calls and jumps one run of a hook may make. The top level,
	// setup and init get five times as many. The default is 1,000,000.
	Steps int
	// Watchdog is how long a tick's hooks may take together. The default is a second.
	Watchdog time.Duration
}

// Problem is something wrong with a module, with its code, file and line.
type Problem = bundle.Problem

// LoadError is a module that cannot run.
type LoadError struct {
	// Problems has at least one error, and any warnings.
	Problems []Problem
	// Files are those that were read. A change to one may mend it.
	Files []string
}

// Error lists the errors, one to a line.
func (e *LoadError) Error() string {
	var lines []string
	for _, p := range e.Problems {
		if p.Severity == bundle.Error {
			lines = append(lines, p.String())
		}
	}
	return strings.Join(lines, "\n")
}

// Program is a module that has loaded. It never changes, so goroutines may share it.
type Program struct {
	options  Options
	entry    string // as messages call it
	bundle   *bundle.Bundle
	bytecode []byte
	config   room.Config
	hooks    [hookCount]string // where each is declared, or empty
}

// Load loads the module at a path among files. Its error is a [*LoadError].
func Load(files fs.FS, entry string, options Options) (*Program, error) {
	name := func(file string) string { return path.Join(path.Dir(entry), file) }
	read := func(file string) ([]byte, error) { return fs.ReadFile(files, name(file)) }
	return load(bundle.Source{Entry: path.Base(entry), Read: read, Name: name}, options)
}

// LoadFile is Load for a module on disk, which may import from outside its folder.
func LoadFile(entry string, options Options) (*Program, error) {
	name := func(file string) string { return filepath.Join(filepath.Dir(entry), filepath.FromSlash(file)) }
	read := func(file string) ([]byte, error) { return os.ReadFile(name(file)) }
	return load(bundle.Source{Entry: filepath.Base(entry), Read: read, Name: name}, options)
}

func load(source bundle.Source, options Options) (*Program, error) {
	options.Steps, options.Watchdog = cmp.Or(options.Steps, defaultSteps), cmp.Or(options.Watchdog, defaultWatchdog)
	p := &Program{options: options, entry: source.Name(source.Entry), bundle: bundle.Build(source)}
	if !p.bundle.Failed() {
		p.compile()
	}
	if !p.bundle.Failed() {
		p.inspect()
	}
	if p.bundle.Failed() {
		return nil, &LoadError{p.bundle.Problems, p.bundle.Files}
	}
	return p, nil
}

func (p *Program) compile() {
	var err error
	if p.bytecode, err = quickjs.Compile(codeName, p.bundle.Code); err != nil {
		var at bundle.Position
		if syntax, ok := errors.AsType[*quickjs.SyntaxError](err); ok {
			at = p.locate(syntax.Stack)
		}
		p.note(bundle.Error, "script-syntax", at, err.Error())
	}
}

func (p *Program) note(severity bundle.Severity, code string, at bundle.Position, message string) {
	p.bundle.Problems = append(p.bundle.Problems, Problem{Severity: severity, Code: code, Message: message, Position: p.orEntry(at)})
}

func (p *Program) orEntry(at bundle.Position) bundle.Position {
	return cmp.Or(at, bundle.Position{File: p.entry})
}

// New returns a game for one room. It fits server.Game's New. The game takes no
// memory until a room opens on it, and [room.Room.Release] gives that back.
func (p *Program) New() room.Game { return &game{program: p} }

// Code is the module as one script. [bundle.Bundle] says how to run it.
func (p *Program) Code() string { return p.bundle.Code }

// Hash is the SHA-256 of Code, in hex. It does not depend on the module's folder or its line endings.
func (p *Program) Hash() string {
	sum := sha256.Sum256([]byte(p.bundle.Code))
	return hex.EncodeToString(sum[:])
}

// Files are the author's files that the module is made of.
func (p *Program) Files() []string { return slices.Clone(p.bundle.Files) }

// Warnings are the problems that did not stop it loading.
func (p *Program) Warnings() []Problem { return slices.Clone(p.bundle.Problems) }

// Hooks are those that the module has, under their names there, such as onJoin.
func (p *Program) Hooks() (names []string) {
	for h, source := range p.hooks {
		if source != "" {
			names = append(names, hookNames[h])
		}
	}
	return names
}
