//go:build unix && !race

// Other programs do the work here, so a run under the race detector would add nothing.

package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/examples"
	"github.com/sametick/sametick/relay"
)

func TestAProjectFromEachTemplateTypeChecksPassesItsTestsAndPlays(t *testing.T) {
	root, _ := filepath.Abs("../..")
	self, _ := os.Executable()
	for _, game := range examples.Games() {
		t.Run(game.Name, func(t *testing.T) {
			t.Parallel()
			parent := t.TempDir()
			folder := filepath.Join(parent, "Mon jeu é")
			inFolder := func(program string, args ...string) *exec.Cmd {
				command := exec.CommandContext(t.Context(), program, args...)
				command.Dir, command.Env = folder, append(os.Environ(), asProgram+"=1", "SAMETICK="+self, "GOWORK=off", "GOPROXY=off", "NO_COLOR=1",
					"npm_config_update_notifier=false", "PATH="+filepath.Join(root, "node_modules/.bin")+":"+os.Getenv("PATH"))
				return command
			}
			args := []string{"new", folder, "--template", game.Name}
			if game.Project == "" {
				args = append(args, "--engine", root)
			}
			mustRun(t, sametick(t, args...))
			installFromCheckout(t, root, folder)
			program := self
			if game.Project == "" {
				program = filepath.Join(parent, "game")
				mustRun(t, inFolder("go", "build", "-o", program))
				// All of its tests are compiled. The long ones already run in the example itself.
				if output := mustRun(t, inFolder("go", "test", "-v", "-run", "Example|Vectors", "./"+game.Name)); !strings.Contains(output, "--- PASS") {
					t.Errorf("no test ran:\n%s", output)
				}
			}
			mustRun(t, inFolder("npm", "run", "check"))
			mustRun(t, inFolder("npm", "test"))
			wantToPlay(t, game, inFolder(program, "dev", "--json", "--addr", "127.0.0.1:0"))
		})
	}
}

// installFromCheckout stands in for npm install: it links what the project asks for, and nothing else.
func installFromCheckout(t *testing.T, root, folder string) {
	type manifest struct {
		Version                       string
		Dependencies, DevDependencies map[string]string
	}
	read := func(folder string) (m manifest) {
		text, err := os.ReadFile(filepath.Join(folder, "package.json"))
		if err = errors.Join(err, json.Unmarshal(text, &m)); err != nil {
			t.Fatal(err)
		}
		return m
	}
	wanted := read(folder)
	for _, packages := range []map[string]string{wanted.Dependencies, wanted.DevDependencies} {
		for name, version := range packages {
			from, to := filepath.Join(root, "node_modules", name), filepath.Join(folder, "node_modules", name)
			if ours := read(from).Version; ours != version {
				t.Errorf("the project asks for %s %s, and the checkout has %s", name, version, ours)
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o750), os.Symlink(from, to)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func mustRun(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command.Args, err, output)
	}
	return string(output)
}

func wantToPlay(t *testing.T, game cli.Game, dev *exec.Cmd) {
	dev.Stderr = t.Output()
	out, err := dev.StdoutPipe()
	if err = errors.Join(err, dev.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := errors.Join(dev.Process.Signal(os.Interrupt), dev.Wait()); err != nil {
			t.Error(err)
		}
	}()
	var line struct{ URL string }
	if err := json.NewDecoder(out).Decode(&line); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(line.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("the page has the status %d", response.StatusCode)
	}
	if game.RelayBot == nil {
		// Unlike a plain Go client, load also plays a script under rollback.
		mustRun(t, sametick(t, "load", line.URL, "--players", "1", "--duration", "100ms"))
		return
	}
	peer, err := relay.New(relay.Options{Game: relay.Game{Name: game.Name, Layout: relay.Layout{Bodies: 1}}, UDPAddr: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	defer peer.Leave()
	if err := peer.Create(t.Context(), relay.Server{URLs: []string{line.URL}}, relay.LobbyOptions{ServerHosts: true}); err != nil {
		t.Error(err)
	}
}
