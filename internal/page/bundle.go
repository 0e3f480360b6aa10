package page

import (
	"encoding/json"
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

// serverEntries are the SDK's entries, by folder, for a page that has a default server or game.
// Each is given those two as constants, of which either may be undefined.
var serverEntries = map[string]string{
	".": `export * from "./index.ts";
import { connect as connectTo, findRoom as findAt, listRooms as listAt } from "./index.ts";
const addressed = (options = {}) =>
  typeof options !== "object" || options === null
    ? options
    : { ...options, urls: options.urls?.length || !server ? options.urls : [server], game: options.game ?? game };
export const connect = (options) => connectTo(addressed(options));
export const listRooms = (options) => listAt(addressed(options));
export const findRoom = (room, options) => findAt(room, addressed(options));
export { connect as connectAuthority };`,
	"relay": `export * from "./index.ts";
import { connectRelay as connectTo, listLobbies as listAt } from "./index.ts";
const addressed = (options) => ({ ...options, urls: options?.urls?.length || !server ? options?.urls : [server] });
export const connectRelay = (options) => connectTo(addressed(options));
export const listLobbies = (options) => listAt(addressed(options));`,
}

const serverEntryName = "server.js"

// Script bundles one module of files, and all that it imports, into one script.
func Script(files fs.FS, entry string, minify bool) ([]byte, error) {
	const name = "script"
	built, err := bundle(files, []api.EntryPoint{{InputPath: entry, OutputPath: name}}, Options{Minify: minify}, false)
	return built[name+".js"], err
}

// Parts is the same, minified and split into files as a site's modules are.
func Parts(files fs.FS, entry string) (map[string][]byte, error) {
	return bundle(files, []api.EntryPoint{{InputPath: entry}}, Options{Minify: true}, true)
}

// bundle returns the built files by their paths. It writes nothing, and reads only npm packages from the disk.
// With split, what is imported dynamically is a file of its own.
func bundle(files fs.FS, entries []api.EntryPoint, options Options, split bool) (map[string][]byte, error) {
	// esbuild wants a folder to name its output in, though it writes none.
	out, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	minify := options.Minify
	sources := linker{trees: map[string]fs.FS{gameTree: files, sdkTree: sdk.Sources}, module: newFileSet(files, options.Module), moduleCode: options.ModuleCode, packages: options.Packages, server: options.Server, game: options.Game}
	result := api.Build(api.BuildOptions{
		EntryPointsAdvanced: entries, Outdir: out, Bundle: true, Splitting: split,
		Format: api.FormatESModule, Target: api.ES2022, TsconfigRaw: "{}", LogLevel: api.LogLevelSilent,
		MinifyWhitespace: minify, MinifyIdentifiers: minify, MinifySyntax: minify,
		Plugins: []api.Plugin{{Name: sdkName, Setup: func(build api.PluginBuild) {
			sources.resolvePackage = build.Resolve
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, sources.resolve)
			build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: gameTree}, sources.load)
			build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: sdkTree}, sources.load)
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
	missing := map[MissingPackageError]bool{} // each is named once
	for _, m := range messages {
		problem, isOurs := m.Detail.(error)
		if !isOurs {
			problem = errors.New(m.Text)
		}
		if pkg, ok := errors.AsType[MissingPackageError](problem); ok {
			if missing[pkg] {
				continue
			}
			missing[pkg] = true
		}
		if at := m.Location; at != nil {
			problem = fmt.Errorf("%s:%d:%d: %w", strings.TrimPrefix(at.File, gameTree+":"), at.Line, at.Column+1, problem)
		}
		problems = append(problems, problem)
	}
	return errors.Join(problems...)
}

// MissingPackageError is an import of an npm package that is not installed.
type MissingPackageError struct{ Name string }

func (e MissingPackageError) Error() string {
	return fmt.Sprintf("the package %q is not installed (a file's path would start with ./ or ../)", e.Name)
}

// linker gives esbuild its files.
type linker struct {
	trees          map[string]fs.FS // by namespace
	module         fileSet
	moduleCode     string
	packages       string
	server, game   string
	resolvePackage func(string, api.ResolveOptions) api.ResolveResult
}

func (t *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	folder, ofSDK := strings.CutPrefix(args.Path+"/", sdkName+"/")
	inStyle := args.Kind == api.ResolveCSSImportRule || args.Kind == api.ResolveCSSURLToken
	switch {
	case args.Kind == api.ResolveEntryPoint:
		return t.find(gameTree, path.Clean(args.Path))
	case t.trees[args.Namespace] == nil && !ofSDK: // esbuild finds what a package imports
		return api.OnResolveResult{}, nil
	case !isRelative(args.Path):
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	case inStyle || strings.HasPrefix(args.Path, "."):
		found, err := t.find(args.Namespace, path.Join(path.Dir(args.Importer), args.Path))
		if _, isModule := errors.AsType[moduleImportError](err); isModule && t.playsOffline(args.Importer) {
			return api.OnResolveResult{Namespace: sdkTree, Path: gameEntryName}, nil
		}
		return found, err
	case !ofSDK:
		return t.findPackage(args)
	case t.server != "" && serverEntries[path.Join(".", folder)] != "", t.game != "" && folder == "":
		return api.OnResolveResult{Namespace: sdkTree, Path: path.Join(".", folder, serverEntryName), SideEffects: api.SideEffectsFalse}, nil
	}
	if found, err := t.find(sdkTree, path.Join(folder, "index.ts")); err == nil {
		return found, nil
	}
	return api.OnResolveResult{}, fmt.Errorf("cannot import %q: the SDK has no such part; %s",
		args.Path, suggest.Hint(args.Path, []string{sdkName, sdkName + "/movers", sdkName + "/player", sdkName + "/relay", sdkName + "/rollback", sdkName + "/sim", sdkName + "/test"}))
}

func (t *linker) findPackage(args api.OnResolveArgs) (api.OnResolveResult, error) {
	resolve := func(name string) api.ResolveResult {
		return t.resolvePackage(name, api.ResolveOptions{ResolveDir: t.packages, Kind: args.Kind, Namespace: "file"})
	}
	found := resolve(args.Path)
	if len(found.Errors) == 0 {
		result := api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, External: found.External}
		if !found.SideEffects {
			result.SideEffects = api.SideEffectsFalse
		}
		return result, nil
	}
	name, rest, _ := strings.Cut(args.Path, "/")
	if strings.HasPrefix(name, "@") {
		second, _, _ := strings.Cut(rest, "/")
		name += "/" + second
	}
	if hint := suggest.Hint(name, []string{sdkName}); strings.HasPrefix(hint, "did you mean") {
		return api.OnResolveResult{}, fmt.Errorf("cannot import %q; %s", args.Path, hint)
	}
	if len(resolve(name).Errors) == 0 {
		return api.OnResolveResult{}, fmt.Errorf("cannot import %q: the package %s has no such part; check the path", args.Path, name)
	}
	return api.OnResolveResult{}, MissingPackageError{name}
}

// find tries the spellings that TypeScript allows for a file.
func (t *linker) find(tree, name string) (api.OnResolveResult, error) {
	for _, candidate := range []string{name, name + ".ts", name + ".js", strings.TrimSuffix(name, ".js") + ".ts", name + "/index.ts"} {
		if info, err := fs.Stat(t.trees[tree], candidate); err != nil || info.IsDir() {
			continue
		}
		if tree == gameTree && t.module.has(candidate) {
			return api.OnResolveResult{}, moduleImportError(candidate)
		}
		found := api.OnResolveResult{Namespace: tree, Path: candidate}
		if tree == sdkTree { // as its package.json says, so that a page pays only for what it uses
			found.SideEffects = api.SideEffectsFalse
		}
		return found, nil
	}
	return api.OnResolveResult{}, fmt.Errorf("%s is not among the game's files; check the path, and that it is embedded", name)
}

func (t *linker) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace == sdkTree && path.Base(args.Path) == serverEntryName {
		defaults := fmt.Sprintf("const server = %s, game = %s;\n", literal(t.server), literal(t.game))
		return api.OnLoadResult{Contents: new(defaults + serverEntries[path.Dir(args.Path)])}, nil
	}
	if args.Namespace == sdkTree && args.Path == gameEntryName {
		return api.OnLoadResult{Contents: new("export default " + t.moduleCode)}, nil
	}
	source, err := fs.ReadFile(t.trees[args.Namespace], args.Path)
	return api.OnLoadResult{Contents: new(string(source)), Loader: loaderOf(args.Path)}, err
}

// literal is a text in JavaScript, where an empty one is undefined.
func literal(text string) string {
	if text == "" {
		return "undefined"
	}
	quoted, _ := json.Marshal(text) // a string always has JSON
	return string(quoted)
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
