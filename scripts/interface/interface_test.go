//go:build !race

package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/examples"
)

// engine is a small checkout. In its files, «old¦new» marks a change.
var engine = map[string]string{
	"go.mod":       "module example.com/engine\ngo 1.26\n",
	"package.json": `{"name": "engine", "exports": {".": "./lib/index.js"«, "./extra": "./lib/extra/index.js"¦»}}`,
	"internal/deep/deep.go": `package deep
type Secret struct{ N int }
type Shown struct{ «Old¦New» int }
const («CodeFull = "room_full"; ¦»Protocol = «1¦2»; status = "$«status¦state»")`,
	"room/room.go": `package room
import ("net/http"; "example.com/engine/internal/deep")
«func Gone() {}¦»
func Open(«name string¦id int») {}
func Kept(«before¦after» int) {}
const Limit = «4¦5»
type Shown = deep.Shown
type base struct{ «Promoted int¦» }
type Options struct{ base; Size «int¦int64»; «¦Later []int» }
func (o «¦*»Options) Check() {}
type Game interface{ Step(); «¦Stop()» }
type Sealed interface{ seal(); «¦Later()» }
type hooks struct{ «Init¦Start» func() }
«¦func Leak(map[string][]deep.Secret) *base { return nil }»
type refusal struct{ Code string 'json:"«code¦why»"'; Wait «int¦string» 'json:"wait"'; More []struct{ «Hint¦Tip» string } }
var _ = refusal{Code: "«too_many¦busy»"}
func refuse(r *refusal) { r.Code = "«too_late¦late»" }
func route(mux *http.ServeMux) {
	mux.Handle("«POST¦PUT» /join", nil)
	for _, name := range []string{"list"«, "create"¦»} { mux.Handle("POST /lobbies/"+name, nil) }
}`,
	"cli/cli.go": `package cli
var projectKeys = []string{"module"«, "bot"¦»}
type commands struct{ Serve serve 'cmd:""'; «Audit struct{} 'cmd:""'¦» }
type serve struct{ MaxRooms int 'default:"«10¦20»" env:"«ROOMS¦MAX»"'; «TLSKey string;¦» Out string '«¦required:""»'; «¦Later bool» }`,
	"sdk/extra/index.ts": `export const extra = 1;`,
	"sdk/index.ts": `
interface Reached { «depth: number¦» }
export interface Options { name?: string; «¦token: string;» }
export interface Loose { a: number; «¦b?: number;» }
export interface Stats { rtt: number; deep: Reached; «¦loss: number;» }
export type Status = "open" «| "closed"¦»;
export class Session { «¦readonly» id = 1; #own = «1¦"one"»; send(«name¦text»: string«¦, urgent?: boolean»): void {} }
export function connect(options: Options, loose: Loose) { return «new Session()¦1»; }
«export¦» function gone(): void {}`,
	"compat/testdata/match.strec": "«one¦two»",
	"conformance/topdown.json":    "«1¦2»",
}

func deriveEngine(t *testing.T, side string) (found record, leaks []string) {
	root, files := t.TempDir(), fstest.MapFS{}
	for name, text := range engine {
		files[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(regexp.MustCompile(`«(.*?)¦(.*?)»`).ReplaceAllString(text, side), "'", "`"))}
	}
	err := os.CopyFS(root, files)
	if err == nil {
		found, leaks, err = derive(root, "sdk.mjs")
	}
	if err != nil {
		t.Fatal(err)
	}
	return found, leaks
}

func TestEachKindOfBreakIsNamedAndNothingElseIs(t *testing.T) {
	folder := t.TempDir()
	before, leaks := deriveEngine(t, "$1")
	if err := settle(folder, before, leaks, rewrite); err != nil {
		t.Fatal(err)
	}
	after, leaks := deriveEngine(t, "$2")
	delete(after["metrics"], "sametick_rooms: gauge")
	delete(after["metrics"], "sametick_joins_total has the label answer")
	breaks, additions, _ := strings.Cut(fmt.Sprint(settle(folder, after, leaks, check)), "These are new")
	for _, want := range []string{
		"room.Leak names internal/deep.Secret", "room.Leak names room.base",
		"go: removed room.Gone", "go: changed room.Open", "go: changed room.Limit", "go: removed room.Shown.Old", "go: removed room.Options.Promoted",
		"go: changed room.Options.Size", "go: removed room.Options is comparable", "go: changed room.Options.Check", "go: changed room.Game\n",
		"go: removed room.Game's hook Init",
		"json: removed room.refusal code", "json: changed room.refusal wait", "json: removed room.refusal More Hint",
		"codes: removed code room_full", "codes: removed code too_many", "codes: removed code too_late",
		"json: removed sametick.json has the key bot", "codes: removed name $status", "versions: changed internal/deep.Protocol",
		"routes: removed room POST /join", "routes: removed room POST /lobbies/create",
		"commands: removed sametick audit", "commands: changed sametick serve --max-rooms default", "commands: changed sametick serve --max-rooms env",
		"commands: removed sametick serve --tls-key", "commands: changed sametick serve\n",
		"metrics: removed sametick_rooms", "metrics: removed sametick_joins_total has the label answer",
		"fixtures: changed compat/testdata/match.strec", "fixtures: changed conformance/topdown.json",
		"sdk: removed engine/extra extra is exported", "sdk: removed engine gone is exported", "sdk: removed engine Reached.depth", "sdk: changed engine Options requires",
		`sdk: removed engine Status may be "closed"`, "sdk: changed engine Session.id", "sdk: changed engine connect",
	} {
		if !strings.Contains(breaks, want) {
			t.Errorf("no break is %q", want)
		}
	}
	if harmless := regexp.MustCompile(`Kept|Sealed|[lL]ater|engine Loose|Stats|#own|send`).FindAllString(breaks, -1); harmless != nil {
		t.Errorf("%q break nobody", harmless)
	}
	for _, want := range []string{"room.Options.Later", "room.Sealed.Later", "serve --later", "Loose.b", "Stats.loss", "Session.send optional parameter 2"} {
		if !strings.Contains(additions, want) {
			t.Errorf("no addition is %q", want)
		}
	}
	if t.Failed() {
		t.Log(breaks, additions)
	}
}

func TestOnlyAdditionsAreRecordedUnlessTheRecordIsWrittenAnew(t *testing.T) {
	folder := t.TempDir()
	for i, step := range []struct {
		found, leak string
		how         mode
		fails, kept string
	}{
		{found: "a", how: rewrite, kept: "a"},
		{found: "a", how: check, kept: "a"},
		{found: "a b", how: check, fails: "added b", kept: "a"},
		{found: "a b", how: extend, kept: "a b"},
		{found: "a c", how: extend, fails: "removed b", kept: "a b"},
		{found: "a b c", leak: "leak", how: extend, fails: "leak", kept: "a b"},
		{found: "a c", how: rewrite, kept: "a c"},
	} {
		err := settle(folder, record{"go": factsIn([]byte(strings.ReplaceAll(step.found, " ", "\n")))}, strings.Fields(step.leak), step.how)
		text, _ := os.ReadFile(filepath.Join(folder, "go.txt"))
		if kept := strings.Join(strings.Fields(string(text)), " "); kept != step.kept || (err == nil) != (step.fails == "") || !strings.Contains(fmt.Sprint(err), step.fails) {
			t.Errorf("step %d gives %v, and keeps %q", i, err, kept)
		}
	}
}

func TestTheFlagsThatAreFoundAreThoseInTheHelp(t *testing.T) {
	code, err := load("../..")
	if err != nil {
		t.Fatal(err)
	}
	help := func(args ...string) string {
		var out bytes.Buffer
		cli.Run(t.Context(), cli.Options{Games: examples.Games(), Template: "bolts", Stdout: &out}, append(args, "--help"))
		return out.String()
	}
	helped, found := facts{}, facts{}
	_, commands, _ := strings.Cut(help(), "Commands:")
	for _, command := range regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(commands, -1) {
		for _, flag := range regexp.MustCompile(`(?m)^ {2,6}(--[\w-]+)`).FindAllStringSubmatch(help(command[1]), -1) {
			if flag[1] != "--json" && flag[1] != "--version" { // those of every command
				helped.add("%s %s", command[1], flag[1])
			}
		}
	}
	for line := range code.commands() {
		if flag := regexp.MustCompile(`^sametick (\w+ --[\w-]+):`).FindStringSubmatch(line); flag != nil {
			found.add("%s", flag[1])
		}
	}
	if !helped["serve --record"] || !maps.Equal(helped, found) {
		t.Errorf("only the help has %q, and only the record %q", helped.without(found), found.without(helped))
	}
}
