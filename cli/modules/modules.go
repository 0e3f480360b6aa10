// Package modules lets the commands of package cli run TypeScript and JavaScript
// modules. It stands apart so that a program of Go games links no JavaScript engine.
package modules

import (
	"errors"
	"io/fs"
	"log/slog"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/internal/module"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

// Loader returns the value for [cli.Options].Modules.
func Loader() cli.ModuleLoader { return loader{} }

// loader embeds the interface only to be one.
type loader struct{ cli.ModuleLoader }

var _ module.Loader = loader{}

func (loader) Load(files fs.FS, entry string) (module.Module, error) {
	program, err := script.Load(files, entry, script.Options{})
	if err != nil {
		return nil, forCLI(err)
	}
	return program, nil
}

func (loader) LoadBot(files fs.FS, entry string, log *slog.Logger) (func() client.Bot, []string, error) {
	program, err := bot.Load(files, entry, script.Options{}, log)
	if err != nil {
		return nil, nil, forCLI(err)
	}
	return program.New, program.Files(), nil
}

func forCLI(err error) error {
	if failed, ok := errors.AsType[*script.LoadError](err); ok {
		return &module.Error{Problems: failed.Problems}
	}
	return err
}
