package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const (
	manifestFile = "package.json"
	// installTime ends an npm that waits for a network that is not there.
	installTime = 3 * time.Minute
)

// lockFiles show that a project's packages are another installer's to keep.
var lockFiles = map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}

type manifest struct {
	Version         string            `json:"version,omitempty"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies,omitempty"`
}

// readManifest takes a broken file for an empty one. Its installer will say what is wrong with it.
func readManifest(files fs.FS, folder string) (m manifest) {
	text, _ := fs.ReadFile(files, path.Join(folder, manifestFile))
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &m)
	return m
}

// packages are the npm packages of a game's page.
type packages struct {
	manifest
	// folder is where the search for a node_modules starts, or empty for no search.
	folder string
	// cached says that the folder is ours, and not the user's.
	cached bool
}

func packagesOf(game Game) packages {
	if game.onDisk {
		folder, _ := filepath.Abs(game.Project) // it was found from the working folder, so there is one
		return packages{manifest: readManifest(game.Files, game.Project), folder: folder}
	}
	here, _ := os.Getwd()
	wanted := manifest{Dependencies: readManifest(game.Files, game.Project).Dependencies}
	if len(wanted.Dependencies) == 0 {
		return packages{folder: here}
	}
	self, _ := os.Executable()
	for _, start := range []string{here, filepath.Dir(self)} {
		if wanted.installedAbove(start) {
			return packages{manifest: wanted, folder: start}
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return packages{folder: here}
	}
	folder := filepath.Join(cache, "sametick", fmt.Sprintf("packages-%.8x", sha256.Sum256(wanted.text())))
	return packages{manifest: wanted, folder: folder, cached: true}
}

func (m manifest) text() []byte {
	text, _ := json.Marshal(m) // it holds only strings
	return text
}

// installedAbove says whether a search from a folder finds each dependency at exactly its version.
func (m manifest) installedAbove(start string) bool {
	for name, version := range m.Dependencies {
		found := ""
		for folder, last := start, ""; found == "" && folder != last; folder, last = filepath.Dir(folder), folder {
			found = readManifest(disk{}, filepath.Join(folder, "node_modules", name)).Version
		}
		if found != version {
			return false
		}
	}
	return true
}

// install gets the packages that the manifest lists, and runs none of their scripts.
// Its error says what the user can run instead.
func (k packages) install(ctx context.Context, log *slog.Logger, missing string, mayInstall bool) error {
	installer := "npm"
	for file, owner := range lockFiles {
		if _, err := os.Stat(filepath.Join(k.folder, file)); err == nil {
			installer = owner
		}
	}
	remedy := func(words ...string) string {
		return fmt.Sprintf("cd %s && %s %s", shellWord(k.folder), installer, strings.Join(words, " "))
	}
	switch {
	case k.Dependencies[missing]+k.DevDependencies[missing] == "":
		return fmt.Errorf("if that is the package you mean, run: %s", remedy("add", shellWord(missing)))
	case k.cached:
		if err := k.writeManifest(); err != nil {
			return err
		}
	case !mayInstall || installer != "npm":
		return fmt.Errorf("run: %s", remedy("install"))
	}
	log.Info("installing the page's packages with npm", "folder", k.folder)
	ctx, cancel := context.WithTimeout(ctx, installTime)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
	npm.Dir, npm.WaitDelay = k.folder, time.Second
	if output, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm could not install it: %w\n%.2000sWith Node.js installed and a network, run: %s", err, output, remedy("install"))
	}
	return nil
}

func (k packages) writeManifest() error {
	if err := os.MkdirAll(k.folder, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(k.folder, manifestFile), k.text(), 0o600)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@-]+$`)

// shellWord quotes a word for a command that the user may paste.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
