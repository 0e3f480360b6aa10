// Package modules lets the commands of package cli run TypeScript and JavaScript
// modules. It stands apart so that a program of Go games links no JavaScript engine.
package modules

import (
	"errors"
	"io/fs"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/script"
)

// Load fits cli.Options.LoadModule.
func Load(files fs.FS, entry string) (cli.Module, error) {
	program, err := script.Load(files, entry, script.Options{})
	if failed, ok := errors.AsType[*script.LoadError](err); ok {
		return nil, &cli.ModuleError{Problems: failed.Problems}
	} else if err != nil {
		return nil, err
	}
	return program, nil
}
