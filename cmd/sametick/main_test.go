//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/sametick/sametick/client"
)

// asProgram makes the test's binary the command, so that it has real signals and a real status.
const asProgram = "RUN_AS_SAMETICK"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

func sametick(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), self, args...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), asProgram+"=1")
	return command
}

func TestTheExitStatusSaysHowItWent(t *testing.T) {
	for args, want := range map[string]int{
		"run arena --inputs - --ticks 1":    0,
		"run arena --inputs gone --ticks 1": 1,
		"run arina --inputs - --ticks 1":    2,
	} {
		command := sametick(t, strings.Fields(args)...)
		if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != want {
			t.Errorf("%s ended with %v; want %d\n%s", args, command.ProcessState, want, output)
		}
	}
}

func TestTheArenaIsServedFromAnEmptyFolderUntilASignal(t *testing.T) {
	for name, signal := range map[string]os.Signal{"dev": os.Interrupt, "serve": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			command := sametick(t, name, "arena", "--json", "--addr", "127.0.0.1:0")
			command.Stderr, command.Env = t.Output(), append(command.Env, "SAMETICK_DRAIN=0s")
			out, err := command.StdoutPipe()
			if err == nil {
				err = command.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			var line struct {
				Event, URL string
				Players    int
			}
			lines := json.NewDecoder(bufio.NewReader(out))
			if err := lines.Decode(&line); err != nil {
				t.Fatal(err)
			}
			if script := loadScript(t, line.URL, "main.js"); !strings.Contains(script, "new WebSocket") {
				t.Errorf("the page does not load the SDK:\n%.500s", script)
			}
			player, err := client.Connect(t.Context(), client.Options{URLs: []string{line.URL}, Transport: client.UDP})
			if err != nil {
				t.Fatal(err)
			}
			defer player.Leave()

			if err := command.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			for line.Event = "report"; line.Event == "report" && err == nil; {
				err = lines.Decode(&line)
			}
			if err != nil || line.Event != "stopped" || line.Players == 0 {
				t.Errorf("the last line is %+v, %v", line, err)
			}
			if err := command.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

var staticImport = regexp.MustCompile(`(?:from|import) ?"\./([^"]+)"`)

// loadScript returns a script, and all that loads with it.
func loadScript(t *testing.T, server, name string) string {
	response, err := http.Get(server + "/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	script, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s gave %s, %v", name, response.Status, err)
	}
	all := string(script)
	for _, imported := range staticImport.FindAllStringSubmatch(all, -1) {
		all += loadScript(t, server, imported[1])
	}
	return all
}
