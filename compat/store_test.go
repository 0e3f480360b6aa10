// Package compat_test holds this build to what a release has stored and sent. docs/compatibility.md has the promise.
package compat_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sametick/sametick/script"
)

var add = flag.Bool("add", false, "make the fixtures that are missing; none is ever written again")

// patient keeps a loaded machine from setting the watchdog off.
var patient = script.Options{Watchdog: time.Hour}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func stored(t *testing.T, name string, create func() []byte) []byte {
	t.Helper()
	path := filepath.Join("testdata", name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && *add {
		if data = create(); !t.Failed() {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
		}
	}
	if err != nil {
		t.Fatalf("%v; go test ./compat -add makes a new fixture", err)
	}
	return data
}
