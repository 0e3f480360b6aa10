package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// apart are the folders that are no part of the engine.
	apart    = regexp.MustCompile(`^(bench|compat|conformance|docs|e2e|examples|scripts)(/|$)`)
	internal = regexp.MustCompile(`(^|/)internal(/|$)`)
)

// source is the public packages, and all of the module that they import.
type source struct {
	module   string
	packages []*checked
	info     *types.Info
	byPath   map[string]*types.Package
	foreign  types.Importer
}

type checked struct {
	*types.Package
	name  string // its path within the module
	files []*ast.File
}

type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
	Module                        struct {
		Path string
		Main bool
	}
}

func output(dir, program string, args ...string) ([]byte, error) {
	var log bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &log
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", program, err, &log)
	}
	return out, nil
}

func goList(root string, args ...string) (all []listed, err error) {
	out, err := output(root, "go", append([]string{"list"}, args...)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		all = append(all, p)
	}
	return all, err
}

// load checks the module's packages from their source, and takes all others from the build cache.
func load(root string) (*source, error) {
	const fields = "-json=ImportPath,Name,Dir,GoFiles,Module"
	all, err := goList(root, fields, "./...")
	if err != nil {
		return nil, err
	}
	s := &source{module: all[0].Module.Path, byPath: map[string]*types.Package{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	public := []string{fields, "-deps"}
	for _, p := range all {
		if name := s.within(p.ImportPath); p.Name != "main" && len(p.GoFiles) > 0 && !apart.MatchString(name) && !internal.MatchString(name) {
			public = append(public, p.ImportPath)
		}
	}
	if all, err = goList(root, public...); err != nil {
		return nil, err
	}
	foreign := []string{"-json=ImportPath,Export", "-export", "unsafe"}
	for _, p := range all {
		if !p.Module.Main {
			foreign = append(foreign, p.ImportPath)
		}
	}
	built, err := goList(root, foreign...)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	s.foreign = importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(built[slices.IndexFunc(built, func(p listed) bool { return p.ImportPath == path })].Export)
	})
	for _, p := range all { // each after those that it imports
		if p.Module.Main && err == nil {
			err = s.check(positions, p)
		}
	}
	return s, err
}

func (s *source) check(positions *token.FileSet, p listed) (err error) {
	c := &checked{name: s.within(p.ImportPath)}
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		c.files = append(c.files, file)
	}
	c.Package, err = (&types.Config{Importer: s}).Check(p.ImportPath, positions, c.files, s.info)
	s.packages, s.byPath[p.ImportPath] = append(s.packages, c), c.Package
	return err
}

// Import serves [types.Importer].
func (s *source) Import(path string) (*types.Package, error) {
	if own := s.byPath[path]; own != nil {
		return own, nil
	}
	return s.foreign.Import(path)
}

func (s *source) within(path string) string { return strings.TrimPrefix(path, s.module+"/") }

// lookup returns the struct of a package's type, or nil.
func (s *source) lookup(pkg, name string) *types.Struct {
	if p := s.byPath[s.module+"/"+pkg]; p != nil && p.Scope().Lookup(name) != nil {
		found, _ := p.Scope().Lookup(name).Type().Underlying().(*types.Struct)
		return found
	}
	return nil
}
