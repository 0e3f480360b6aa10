package page

import (
	"fmt"
	"io/fs"

	"github.com/evanw/esbuild/pkg/api"
)

// gameEntryName stands for the room's module in a page that plays it: its default export is the module's bundle.
const gameEntryName = "game.js"

// moduleImportError is an import of the room's module, which it names.
type moduleImportError string

func (e moduleImportError) Error() string {
	return fmt.Sprintf(`%s is the room's module, whose code stays on the server unless this script imports playOffline from "%s/rollback"; write "import type", or move what both need to a file of its own`, string(e), sdkName)
}

// playsOffline says whether one of the game's scripts uses sametick/rollback. A mention in
// a comment, or an import of its types, must not give the module's code away.
func (t *linker) playsOffline(script string) (plays bool) {
	source, err := fs.ReadFile(t.trees[gameTree], script)
	if err != nil || t.moduleCode == "" {
		return false
	}
	api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: string(source), Loader: loaderOf(script)}, Bundle: true, TsconfigRaw: "{}", Format: api.FormatESModule, LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{{Name: sdkName, Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if args.Path == sdkName+"/rollback" {
					plays = true
				}
				return api.OnResolveResult{Path: args.Path, External: true}, nil
			})
		}}},
	})
	return plays
}
