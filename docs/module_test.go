//go:build !race

package docs_test

import (
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const engine = "github.com/sametick/sametick"

// tryOut writes the files as a user's module, and returns what each tool has against them.
func tryOut(t *testing.T, files map[string]string) (problems []string) {
	t.Helper()
	root, err := filepath.Abs("..")
	dir := t.TempDir()
	if err = errors.Join(err, noteSources(root), writeModule(root, dir, files)); err != nil {
		t.Fatal(err)
	}
	var packages []string // by name, since ./... passes over some folders
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".go" {
			continue
		}
		packages = append(packages, "./"+path.Dir(name))
		if tidy, err := format.Source([]byte(files[name])); err == nil && string(tidy) != files[name] {
			problems = append(problems, fmt.Sprintf("gofmt: %s should read\n%s", name, tidy))
		}
	}
	run := func(what, program string, args ...string) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOWORK=off", "NO_COLOR=1")
		if output, err := command.CombinedOutput(); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v\n%s", what, err, output))
		}
	}
	// The go.mod starts as the engine's, so that nothing is fetched.
	run("go mod", "go", "mod", "edit", "-module=guides", "-require="+engine+"@v0.0.0", "-replace="+engine+"="+root)
	run("go vet", "go", append([]string{"vet"}, packages...)...)
	// A Go test may write vectors that the TypeScript then reads.
	run("go test", "go", append([]string{"test", "-vet=off", "-timeout=2m"}, packages...)...)
	run("tsc", filepath.Join(root, "node_modules/.bin/tsc"))
	run("vitest", filepath.Join(root, "node_modules/.bin/vitest"), "run")
	return problems
}

func writeModule(root, dir string, files map[string]string) error {
	files = maps.Clone(files)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		files[name] = string(text)
	}
	files["package.json"] = `{"type": "module"}`
	files["tsconfig.json"] = fmt.Sprintf(`{"extends": %q, "compilerOptions": {"skipLibCheck": true},
		"include": ["**/*.ts"], "exclude": ["node_modules"]}`, filepath.Join(root, "tsconfig.json"))
	files["vitest.config.js"] = fmt.Sprintf(`export default {resolve: {alias: [{find: /^sametick(\/\w+)?$/, replacement: %q}]}};`,
		filepath.Join(root, "sdk$1/index.ts"))
	var err error
	for name, text := range files {
		name = filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
	}
	installed := filepath.Join(dir, "node_modules")
	return errors.Join(err, os.Mkdir(installed, 0o755),
		os.Symlink(filepath.Join(root, "node_modules/vitest"), filepath.Join(installed, "vitest")))
}

// noteSources lists the checkout's folders. Go's test cache sees only what this
// process reads, and would otherwise keep a pass after the engine has changed.
func noteSources(root string) error {
	return filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != root && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		return err
	})
}
