// Package modules lets the commands of package cli run TypeScript and JavaScript
// modules. It stands apart so that a program of Go games links no JavaScript engine.
package modules

import (
	"errors"
	"io/fs"
	"log/slog"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

// Load fits cli.Options.LoadModule.
func Load(files fs.FS, entry string) (cli.Module, error) {
	program, err := script.Load(files, entry, script.Options{})
	if err != nil {
		return nil, forCLI(err)
	}
	return module{program}, nil
}

type module struct{ *script.Program }

func (module) LoadBot(files fs.FS, entry string, log *slog.Logger) (func() client.Bot, []string, error) {
	program, err := bot.Load(files, entry, script.Options{}, log)
	if err != nil {
		return nil, nil, forCLI(err)
	}
	return program.New, program.Files(), nil
}

func forCLI(err error) error {
	if failed, ok := errors.AsType[*script.LoadError](err); ok {
		return &cli.ModuleError{Problems: failed.Problems}
	}
	return err
}
