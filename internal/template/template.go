// Package template makes a new project's files from an example's.
//
// A project needs no published package. The command bundles the SDK that it
// holds, and a copy in the project gives editors and tests the same one.
package template

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/sametick/sametick/sdk"
)

// sdkFolder is a project's copy of the SDK.
const sdkFolder = ".sametick/sdk"

//go:embed files
var added embed.FS

// Spec says what to make.
type Spec struct {
	// Examples has a folder for each example, and those that they share.
	Examples fs.FS
	// Example is one of those folders.
	Example string
	// Name is the project's.
	Name string
	// Go is nil for an example that is a module.
	Go *GoGame
}

// Project is files by their paths.
type Project map[string][]byte

// Make returns a new project.
func Make(spec Spec) (Project, error) {
	spec.Name = slug(spec.Name)
	project, err := copyExample(spec)
	if err != nil {
		return nil, err
	}
	entries, err := project.addSDK()
	if err != nil {
		return nil, err
	}
	kind := "module"
	if spec.Go != nil {
		kind, err = "go", project.addGoModule(spec)
	} else if project.isRelay() {
		kind = "relay"
	}
	data := struct {
		Spec
		Entries map[string]string
	}{spec, entries}
	return project, errors.Join(err, project.addManifest(spec), project.render("files/any", data), project.render("files/"+kind, data))
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slug is a name that npm and Go both take, and that needs no quoting in any file.
func slug(name string) string {
	if name = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-"); name != "" {
		return name
	}
	return "game"
}

// addSDK returns the path of each of the SDK's entries, by the name that imports it.
func (p Project) addSDK() (entries map[string]string, err error) {
	entries = map[string]string{}
	return entries, fs.WalkDir(sdk.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "testing":
			return fs.SkipDir
		case err != nil || path.Ext(name) != ".ts" || isTest(name):
			return err
		case entry.Name() == "index.ts":
			entries[path.Join("sametick", path.Dir(name))] = "./" + path.Join(sdkFolder, name)
		}
		p[path.Join(sdkFolder, name)], err = sdk.Sources.ReadFile(name)
		return err
	})
}

// tools are the versions that the engine's own checks run on.
var tools = map[string]string{"@types/node": "20.19.43", "typescript": "7.1.2", "vitest": "4.1.12"}

// addManifest keeps the packages that the example's own package.json names.
func (p Project) addManifest(spec Spec) error {
	var manifest struct {
		Name            string            `json:"name"`
		Private         bool              `json:"private"`
		Type            string            `json:"type"`
		Scripts         map[string]string `json:"scripts"`
		Dependencies    map[string]string `json:"dependencies,omitempty"`
		DevDependencies map[string]string `json:"devDependencies"`
	}
	manifest.DevDependencies = maps.Clone(tools)
	if own, ok := p["package.json"]; ok {
		if err := json.Unmarshal(own, &manifest); err != nil {
			return fmt.Errorf("%s/package.json: %w", spec.Example, err)
		}
	}
	manifest.Name, manifest.Private, manifest.Type = spec.Name, true, "module"
	manifest.Scripts = map[string]string{"check": "tsc", "test": "vitest run --passWithNoTests"}
	if spec.Go == nil {
		manifest.Scripts["test"] = "vitest run"
	}
	text, err := json.MarshalIndent(manifest, "", "  ")
	p["package.json"] = append(text, '\n')
	return err
}

// isRelay says that the project names no module, and so has no rules to test or validate.
func (p Project) isRelay() bool {
	var named struct{ Module string }
	return json.Unmarshal(p["sametick.json"], &named) == nil && named.Module == ""
}

// render adds a folder of templates. Their names end in .tmpl, and a hidden one's starts with "dot".
func (p Project) render(folder string, data any) error {
	parsed, err := template.ParseFS(added, folder+"/*")
	if err != nil {
		return err
	}
	for _, file := range parsed.Templates() {
		var text bytes.Buffer
		if err := file.Execute(&text, data); err != nil {
			return err
		}
		name := strings.TrimSuffix(file.Name(), ".tmpl")
		if rest, hidden := strings.CutPrefix(name, "dot."); hidden {
			name = "." + rest
		}
		p[name] = text.Bytes()
	}
	return nil
}

// Write makes a folder of the project. It refuses one that holds anything.
func (p Project) Write(folder string) error {
	if entries, err := os.ReadDir(folder); len(entries) > 0 {
		return fmt.Errorf("%s exists and is not empty; choose a new folder", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be a project's folder; choose a new one: %w", folder, err)
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if err := create(filepath.Join(folder, filepath.FromSlash(name)), p[name]); err != nil {
			return err
		}
	}
	return nil
}

func create(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
