// Package sandbox runs a bundle on QuickJS within its limits, as a room's game or
// as a bot. Packages script and script/bot are its public faces.
package sandbox

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/bundle"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// Options are those of package script.
type Options struct {
	Steps    int
	Watchdog time.Duration
}

// Program is a module, compiled and checked. It can run unless its bundle has failed.
type Program struct {
	options  Options
	entry    string // as messages call it
	bundle   *bundle.Bundle
	bytecode []byte
	config   room.Config
	hooks    [hookCount]string // where each is declared, or empty
}

// SourceIn is the module at a path among files.
func SourceIn(files fs.FS, entry string) bundle.Source {
	name := func(file string) string { return path.Join(path.Dir(entry), file) }
	read := func(file string) ([]byte, error) { return fs.ReadFile(files, name(file)) }
	return bundle.Source{Entry: path.Base(entry), Read: read, Name: name}
}

// Load loads a room's module, or a bot's if the source says so.
func Load(source bundle.Source, options Options) *Program {
	options.Steps, options.Watchdog = cmp.Or(options.Steps, defaultSteps), cmp.Or(options.Watchdog, defaultWatchdog)
	p := &Program{options: options, entry: source.Name(source.Entry), bundle: bundle.Build(source)}
	if !p.bundle.Failed() {
		p.compile()
	}
	if !p.bundle.Failed() {
		p.inspect(source.Bot)
	}
	return p
}

func (p *Program) compile() {
	var err error
	if p.bytecode, err = quickjs.Compile(codeName, p.bundle.Code); err != nil {
		var at check.Position
		if syntax, ok := errors.AsType[*quickjs.SyntaxError](err); ok {
			at = p.locate(syntax.Stack)
		}
		p.note(check.Error, "script-syntax", at, err.Error())
	}
}

func (p *Program) note(severity check.Severity, code string, at check.Position, message string) {
	p.bundle.Problems = append(p.bundle.Problems, check.Problem{Severity: severity, Code: code, Message: message, Position: p.orEntry(at)})
}

func (p *Program) orEntry(at check.Position) check.Position {
	return cmp.Or(at, check.Position{File: p.entry})
}

// Bundle has the code, and the problems of every stage of loading.
func (p *Program) Bundle() *bundle.Bundle { return p.bundle }

// NewGame returns a game for one room.
func (p *Program) NewGame() room.Game { return &game{program: p} }
