//go:build unix

package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/sametick/sametick/cli"
)

func projectWithAPackage() tree {
	return smallProject().with(tree{
		"package.json": `{"dependencies": {"shapes": "1.2.3"}}`,
		"page/main.ts": "\nimport { cube } from \"shapes\"; console.log(cube);",
	})
}

func installed(version string) tree {
	return tree{
		"node_modules/shapes/package.json": `{"version": "` + version + `", "exports": "./all.js", "sideEffects": false}`,
		"node_modules/shapes/all.js":       `export { cube } from "./cube.js";`,
		"node_modules/shapes/cube.js":      `export const cube = "cube ` + version + `";`,
	}
}

// useNpm puts a stand-in for npm first on the path, so that no test needs a network.
func useNpm(t *testing.T, script string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "npm"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
}

func useWorkingNpm(t *testing.T) {
	t.Setenv("PACKAGES", installed("1.2.3").writeTo(t, t.TempDir()))
	useNpm(t, `[ "$1 $2" = "install --ignore-scripts" ] && grep -q 1.2.3 package.json && cp -R "$PACKAGES/node_modules" .`)
}

func wantCube(t *testing.T, options cli.Options, args ...string) {
	t.Helper()
	_, url := serve(t, options, args...)
	_, script := request(t, http.MethodGet, url+"/main.js", "")
	wantParts(t, script, "cube 1.2.3")
}

func TestDevInstallsAProjectsPackagesAndServeNamesTheCommand(t *testing.T) {
	useWorkingNpm(t)
	folder := projectWithAPackage().writeTo(t, filepath.Join(t.TempDir(), "Ada's game"))
	start(t, scripted(), "serve", folder).wantFailure(1, `main.ts:2:22: the package "shapes" is not installed`, `/Ada'\''s game' && npm install`)
	wantCube(t, scripted(), "dev", folder, "--bots", "0")
	wantCube(t, scripted(), "serve", folder)
}

func TestDevNamesTheCommandWhenItCannotInstallAndCarriesOnAfterIt(t *testing.T) {
	useNpm(t, "echo no network; exit 1")
	for want, files := range map[string]tree{
		"&& npm install": {}, "&& pnpm install": {"pnpm-lock.yaml": ""}, "&& npm add shapes": {"package.json": "{}"},
	} {
		folder := projectWithAPackage().with(files).writeTo(t, t.TempDir())
		c, url := serve(t, scripted(), "dev", folder, "--bots", "0")
		wantParts(t, statusOf(t, url).Problem.Text, want)
		if err := os.Rename(installed("1.2.3").writeTo(t, t.TempDir())+"/node_modules", folder+"/node_modules"); err != nil {
			t.Fatal(err)
		}
		c.event("reloaded")
	}
}

func TestABuiltInGameTakesItsPinnedPackagesFromNearbyOrFromTheCache(t *testing.T) {
	options := scripted()
	options.Games = []cli.Game{{Name: "small", Files: projectWithAPackage().embedded("small"), Project: "small"}}
	useNpm(t, "exit 1")
	t.Chdir(filepath.Join(installed("1.2.3").with(tree{"deep/file": ""}).writeTo(t, t.TempDir()), "deep"))
	wantCube(t, options, "serve")

	useWorkingNpm(t)
	here := installed("0.9.0").writeTo(t, t.TempDir())
	t.Chdir(here)
	wantCube(t, options, "serve")
	if got := filesIn(t, here); len(got) != len(installed("")) {
		t.Errorf("the working folder has %v", got)
	}
	t.Setenv("PATH", "")
	wantCube(t, options, "serve")
}
