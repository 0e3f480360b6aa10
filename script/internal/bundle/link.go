package bundle

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/sdk"
)

// The two trees that an import can come from, as esbuild's namespaces.
const (
	gameTree = "game"
	sdkTree  = "sametick"
)

// sdkEntries are those that simulate, and do no I/O.
var sdkEntries = []string{"sametick/module", "sametick/sim", "sametick/movers", "sametick/behavior"}

// Source is where a module's files are. Its paths have slashes, and start from the
// entry's folder, so a bundle does not depend on where that is.
type Source struct {
	// Entry is the module's file name.
	Entry string
	// Read returns a file.
	Read func(path string) ([]byte, error)
	// Name is what messages call a file.
	Name func(path string) string
	// Bot takes the module's export of that name, in place of its default one.
	Bot bool
}

// linker gives esbuild its files. esbuild calls it from many goroutines.
type linker struct {
	Source
	mu   sync.Mutex
	read map[string]bool
	// digests are those of the author's files, by path.
	digests map[string][sha256.Size]byte
}

// link joins the module and its imports into plain JavaScript.
func (b *Bundle) link(source Source) (code string, sourceMap []byte) {
	l := &linker{Source: source, read: map[string]bool{source.Name(source.Entry): true}, digests: map[string][sha256.Size]byte{}}
	binding := "room"
	if source.Bot {
		binding = "{ bot as room }"
	}
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: "import " + binding + " from " + strconv.Quote("./"+source.Entry) + named("; @room = room;")},
		Bundle: true, Format: api.FormatIIFE, Platform: api.PlatformNeutral, Target: api.ES2022,
		// What is lowered here, the parser and the rewriting need not know.
		Supported:     map[string]bool{"optional-chain": false, "logical-assignment": false, "hashbang": false},
		Define:        markers(),
		Sourcemap:     api.SourceMapExternal,
		LegalComments: api.LegalCommentsNone, SourcesContent: api.SourcesContentExclude,
		// esbuild wants a place to name its output in, though it writes none.
		Outfile: path.Join(os.TempDir(), "room.js"), TsconfigRaw: "{}", LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{{Name: sdkTree, Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, l.resolve)
			build.OnLoad(api.OnLoadOptions{Filter: ".*"}, l.load)
		}}},
	})
	b.Files, b.Hash = slices.Sorted(maps.Keys(l.read)), l.hash()
	for _, m := range result.Errors {
		b.Problems = append(b.Problems, l.problemOf(check.Error, "script-syntax", m))
	}
	for _, m := range result.Warnings {
		b.Problems = append(b.Problems, l.problemOf(check.Warning, "script-"+cmp.Or(m.ID, "suspect"), m))
	}
	for _, file := range result.OutputFiles {
		if strings.HasSuffix(file.Path, ".map") {
			sourceMap = file.Contents
		} else {
			code = string(file.Contents)
		}
	}
	return code, sourceMap
}

// hash is stored in recordings, so its recipe must never change. docs/recording-format.md has it.
func (l *linker) hash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(l.digests)) {
		_, _ = fmt.Fprintf(sum, "%x  %s\n", l.digests[name], name) // a hash takes every write
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (l *linker) problemOf(severity check.Severity, code string, m api.Message) check.Problem {
	p := check.Problem{Severity: severity, Code: code, Message: m.Text, Position: check.Position{File: l.Name(l.Entry)}}
	inGame := false
	if m.Location != nil {
		var file string
		if file, inGame = strings.CutPrefix(m.Location.File, gameTree+":"); inGame {
			p.Position = check.Position{File: l.Name(file), Line: m.Location.Line}
		}
	}
	switch {
	case m.PluginName != "":
		p.Code = "script-import"
	case strings.Contains(m.Text, "await"):
		p.Code, p.Message = codeAsync, noAsync
		return withUse(p)
	case !inGame && l.Bot && strings.HasPrefix(m.Text, "No matching export"):
		p.Code, p.Message = "script-module", "the module exports no bot; write export const bot: Bot = (session, random) => { … }"
	case !inGame && strings.HasPrefix(m.Text, "No matching export"):
		p.Code, p.Message = "script-module", "the module has no default export; end it with export default defineRoom({ … })"
	default:
		p.Message = strings.ReplaceAll(m.Text, `"`+gameTree+":", `"`)
	}
	return p
}

func (l *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	switch {
	case args.Kind == api.ResolveJSDynamicImport:
		return api.OnResolveResult{}, errors.New("import() gives a promise, which a module cannot wait for; write an import statement")
	case args.Namespace != gameTree && args.Namespace != sdkTree:
		return l.find(gameTree, l.Entry)
	case strings.HasPrefix(args.Path, "./") || strings.HasPrefix(args.Path, "../"):
		return l.find(args.Namespace, path.Join(path.Dir(args.Importer), args.Path))
	case args.Path == sdkTree:
		return api.OnResolveResult{}, errors.New(`cannot import "sametick", which is for the page: take defineRoom from "sametick/module" and the simulation from "sametick/sim", or write import type`)
	case slices.Contains(sdkEntries, args.Path):
		return l.find(sdkTree, strings.TrimPrefix(args.Path, sdkTree+"/"))
	}
	return api.OnResolveResult{}, fmt.Errorf("cannot import %q: a module imports its own files, by paths that start with ./ or ../, and the SDK's simulation; %s",
		args.Path, suggest.Hint(args.Path, sdkEntries))
}

// find tries the spellings that TypeScript allows for a file.
func (l *linker) find(tree, name string) (api.OnResolveResult, error) {
	for _, candidate := range []string{name, name + ".ts", name + ".js", strings.TrimSuffix(name, ".js") + ".ts", name + "/index.ts", name + "/index.js"} {
		if tree == sdkTree {
			if text, err := fs.ReadFile(sdk.Sources, candidate); err == nil {
				return api.OnResolveResult{Namespace: tree, Path: candidate, PluginData: text, SideEffects: api.SideEffectsFalse}, nil
			}
		} else if text, err := l.Read(candidate); err == nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.read[l.Name(candidate)] = true
			l.digests[candidate] = sha256.Sum256(bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n")))
			return api.OnResolveResult{Namespace: tree, Path: candidate, PluginData: text}, nil
		} else if errors.Is(err, fs.ErrPermission) {
			return api.OnResolveResult{}, err
		}
	}
	return api.OnResolveResult{}, fmt.Errorf("there is no file %s; check the path", l.Name(name))
}

func (l *linker) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	text, _ := args.PluginData.([]byte)
	contents := strings.TrimPrefix(string(text), "\ufeff")
	if strings.HasPrefix(contents, "#!") {
		contents = "//" + contents
	}
	if args.Namespace == gameTree && args.Path == l.Entry && path.Ext(args.Path) != ".json" {
		// esbuild takes a file with no export for CommonJS, and gives it a default of {}.
		// At the file's end, this would hide the error for a bracket that is left open.
		contents = "export {};" + contents
	}
	contents = " " + contents // the source map's reader drops what is at line 1, column 0
	loaded := api.OnLoadResult{Contents: &contents}
	switch strings.ToLower(path.Ext(args.Path)) {
	case ".ts", ".mts":
		loaded.Loader = api.LoaderTS
	case ".js", ".mjs":
		loaded.Loader = api.LoaderJS
	case ".json":
		loaded.Loader = api.LoaderJSON
	default:
		return loaded, fmt.Errorf("cannot import %s: a module is made of .ts, .js and .json files", l.Name(args.Path))
	}
	return loaded, nil
}
