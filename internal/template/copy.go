package template

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// reference finds a relative path in quotes, as an import or a sametick.json has, and what a tag loads.
var reference = regexp.MustCompile(`["'](\.\.?/[^"'\n]+)["']|\b(?:src|href)="([^":/#][^":]*)"`)

func isTest(name string) bool { return strings.Contains(path.Base(name), ".test") }

// copier copies an example, and the files of its neighbours that it refers to.
type copier struct {
	Spec
	project Project
}

func copyExample(spec Spec) (Project, error) {
	c := copier{spec, Project{}}
	return c.project, fs.WalkDir(spec.Examples, spec.Example, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || spec.Go == nil && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || entry.Name() == "package-lock.json" || spec.Go == nil && path.Ext(name) == ".go":
			return nil
		}
		return c.copy(name)
	})
}

// place is a file's path in the project. A module's folder becomes the project's own; a Go package keeps its folder.
func (c copier) place(name string) string {
	if c.Go != nil {
		return name
	}
	return strings.TrimPrefix(name, c.Example+"/")
}

func (c copier) copy(name string) error {
	if _, done := c.project[c.place(name)]; done {
		return nil
	}
	text, err := fs.ReadFile(c.Examples, name)
	if err != nil || needsCheckout(name, text) {
		return err
	}
	var needed []string
	switch extension := path.Ext(name); {
	case extension == ".go":
		text = bytes.ReplaceAll(text, []byte(engine+"/examples/"+c.Example), []byte(modulePath(c.Name)+"/"+c.Example))
	case slices.Contains([]string{".ts", ".js", ".html", ".css", ".json"}, extension):
		text, needed = c.relink(name, text)
	}
	c.project[c.place(name)] = text
	for _, other := range needed {
		if err := c.copy(other); err != nil {
			return err
		}
	}
	return nil
}

// relink points a file's references at where their files will be, and returns those.
func (c copier) relink(name string, text []byte) (_ []byte, needed []string) {
	return reference.ReplaceAllFunc(text, func(match []byte) []byte {
		given := pathIn(reference.FindSubmatch(match))
		target := path.Join(path.Dir(name), given)
		if info, err := fs.Stat(c.Examples, target); err != nil || info.IsDir() {
			return match
		}
		needed = append(needed, target)
		from := path.Dir(c.place(name))
		moved, err := filepath.Rel(from, c.place(target))
		if err != nil || path.Join(from, given) == c.place(target) {
			return match
		}
		if moved = filepath.ToSlash(moved); !strings.HasPrefix(moved, "../") {
			moved = "./" + moved
		}
		return bytes.Replace(match, []byte(given), []byte(moved), 1)
	}), needed
}

func pathIn(groups [][]byte) string { return string(groups[1]) + string(groups[2]) }

// needsCheckout knows the tests that use the engine's own test rigs, which a project does not have.
func needsCheckout(name string, text []byte) bool {
	if strings.HasSuffix(name, "_test.go") {
		return bytes.Contains(text, []byte(engine+"/internal/"))
	}
	return isTest(name) && slices.ContainsFunc(reference.FindAllSubmatch(text, -1), func(groups [][]byte) bool {
		return !fs.ValidPath(path.Join(path.Dir(name), pathIn(groups)))
	})
}
