package page

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/sdk"
)

// The two trees that an import can come from, as esbuild's namespaces.
const (
	gameTree = "game"
	sdkTree  = "sametick"
)

// sdkName is what a page imports the SDK as.
const sdkName = "sametick"

// Script bundles one module of files, and all that it imports, into one script.
func Script(files fs.FS, entry string, minify bool) ([]byte, error) {
	const name = "script"
	built, err := bundle(files, []api.EntryPoint{{InputPath: entry, OutputPath: name}}, minify, false)
	return built[name+".js"], err
}

// Parts is the same, minified and split into files as a site's modules are.
func Parts(files fs.FS, entry string) (map[string][]byte, error) {
	return bundle(files, []api.EntryPoint{{InputPath: entry}}, true, true)
}

// bundle returns the built files by their paths. It reads and writes no disk of its own.
// With split, what is imported dynamically is a file of its own.
func bundle(files fs.FS, entries []api.EntryPoint, minify, split bool) (map[string][]byte, error) {
	// esbuild wants a folder to name its output in, though it writes none.
	out, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sources := trees{gameTree: files, sdkTree: sdk.Sources}
	result := api.Build(api.BuildOptions{
		EntryPointsAdvanced: entries, Outdir: out, Bundle: true, Splitting: split,
		Format: api.FormatESModule, Target: api.ES2022, TsconfigRaw: "{}", LogLevel: api.LogLevelSilent,
		MinifyWhitespace: minify, MinifyIdentifiers: minify, MinifySyntax: minify,
		Plugins: []api.Plugin{{Name: sdkName, Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, sources.resolve)
			build.OnLoad(api.OnLoadOptions{Filter: ".*"}, sources.load)
		}}},
	})
	if len(result.Errors) > 0 {
		return nil, describe(result.Errors)
	}
	built := map[string][]byte{}
	for _, file := range result.OutputFiles {
		name, err := filepath.Rel(out, file.Path)
		if err != nil {
			return nil, err
		}
		built[filepath.ToSlash(name)] = file.Contents
	}
	return built, nil
}

func describe(messages []api.Message) error {
	var problems []error
	for _, m := range messages {
		if at := m.Location; at != nil {
			m.Text = fmt.Sprintf("%s:%d:%d: %s", strings.TrimPrefix(at.File, gameTree+":"), at.Line, at.Column+1, m.Text)
		}
		problems = append(problems, errors.New(m.Text))
	}
	return errors.Join(problems...)
}

// trees are the sources, by namespace.
type trees map[string]fs.FS

func (t trees) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	inStyle := args.Kind == api.ResolveCSSImportRule || args.Kind == api.ResolveCSSURLToken
	switch {
	case args.Kind == api.ResolveEntryPoint:
		return t.find(gameTree, path.Clean(args.Path))
	case !isRelative(args.Path):
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	case inStyle || strings.HasPrefix(args.Path, "."):
		return t.find(args.Namespace, path.Join(path.Dir(args.Importer), args.Path))
	}
	if folder, ok := strings.CutPrefix(args.Path+"/", sdkName+"/"); ok {
		if found, err := t.find(sdkTree, path.Join(folder, "index.ts")); err == nil {
			return found, nil
		}
	}
	return api.OnResolveResult{}, fmt.Errorf("cannot import %q: a page imports the SDK, and its own files by paths that start with ./ or ../; %s",
		args.Path, suggest.Hint(args.Path, []string{sdkName, sdkName + "/sim", sdkName + "/test"}))
}

// find tries the spellings that TypeScript allows for a file.
func (t trees) find(tree, name string) (api.OnResolveResult, error) {
	for _, candidate := range []string{name, name + ".ts", name + ".js", strings.TrimSuffix(name, ".js") + ".ts", name + "/index.ts"} {
		if info, err := fs.Stat(t[tree], candidate); err != nil || info.IsDir() {
			continue
		}
		found := api.OnResolveResult{Namespace: tree, Path: candidate}
		if tree == sdkTree { // as its package.json says, so that a page pays only for what it uses
			found.SideEffects = api.SideEffectsFalse
		}
		return found, nil
	}
	return api.OnResolveResult{}, fmt.Errorf("%s is not among the game's files; check the path, and that it is embedded", name)
}

func (t trees) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	source, err := fs.ReadFile(t[args.Namespace], args.Path)
	return api.OnLoadResult{Contents: new(string(source)), Loader: loaderOf(args.Path)}, err
}

func loaderOf(name string) api.Loader {
	switch strings.ToLower(path.Ext(name)) {
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	case ".js", ".mjs", ".cjs":
		return api.LoaderJS
	case ".json":
		return api.LoaderJSON
	case ".css":
		return api.LoaderCSS
	}
	return api.LoaderFile
}
