package cli_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
)

type devStatus struct {
	Version string
	Problem struct{ Title, Text string }
}

func statusOf(t *testing.T, url string) (status devStatus) {
	t.Helper()
	_, text := request(t, http.MethodGet, url+"/dev/status", "")
	if err := json.Unmarshal([]byte(text), &status); err != nil {
		t.Fatal(err)
	}
	return status
}

// editing is dev on a project, whose files a test saves.
type editing struct {
	*command
	folder, url string
}

func edit(t *testing.T, files tree, flags ...string) editing {
	folder := files.writeTo(t, t.TempDir())
	c, url := serve(t, scripted(), append([]string{"dev", folder}, flags...)...)
	return editing{c, folder, url}
}

// save renames a new file over the old one, as many editors do.
func (e editing) save(name, text string) {
	tree{name + ".new": text}.writeTo(e.t, e.folder)
	if err := os.Rename(filepath.Join(e.folder, name+".new"), filepath.Join(e.folder, name)); err != nil {
		e.t.Fatal(err)
	}
}

func (e editing) reloads(change func()) {
	e.t.Helper()
	before := statusOf(e.t, e.url).Version
	change()
	e.until("a new version", func() bool { return statusOf(e.t, e.url).Version != before })
}

func (e editing) shows(problem string) {
	e.t.Helper()
	e.until(problem+" on the page", func() bool { return strings.Contains(statusOf(e.t, e.url).Problem.Text, problem) })
}

func (e editing) join(wantHP float32) *client.Session {
	e.t.Helper()
	player := connect(e.t, client.Options{URLs: []string{e.url}})
	e.until("a body", func() bool { player.Frame(); return player.Me() != nil })
	if hp := player.Me().HP; hp != wantHP {
		e.t.Errorf("a new player has %v hp; want %v", hp, wantHP)
	}
	return player
}

func TestAGoodSaveOfTheModuleStartsTheRoomsAgainWithTheirBots(t *testing.T) {
	t.Parallel()
	e := edit(t, smallProject(), "--bots", "1")
	first := e.join(7)
	e.reloads(func() { e.save("room.ts", roomSource("8")) })
	second := e.join(8)
	e.until("the old room to close", func() bool { first.Frame(); return first.Status() == client.Closed })
	e.until("the bot to follow", func() bool { second.Frame(); return len(second.Players()) == 2 })
	e.reloads(func() { tree{"room.ts": roomSource("9")}.writeTo(t, e.folder) })
	e.join(9)
}

func TestABrokenSaveIsShownWhileTheLastGoodVersionPlaysOn(t *testing.T) {
	t.Parallel()
	e := edit(t, smallProject(), "--bots", "0")
	player, version := e.join(7), statusOf(t, e.url).Version
	for _, broken := range []struct{ file, text, want string }{
		{"room.ts", roomSource("7 +"), "room.ts:6: "},
		{"room.ts", roomSource("nothing.hp"), "room.ts:6: fault in "},
		{"room.ts", "export {};", "no default export"},
		{"world.json", "{\n,", "world.json:2: "},
		{"sametick.json", "\n\n{", "sametick.json:3: "},
		{"page/main.ts", "\nlet = = 1", "main.ts:2:"},
	} {
		e.save(broken.file, broken.text)
		e.shows(broken.want)
		e.until("the error in the log", func() bool { return strings.Contains(e.log.String(), broken.want) })
		_, script := request(t, http.MethodGet, e.url+"/main.js", "")
		wantParts(t, script, "first page")
		e.join(7).Leave()
		e.save(broken.file, smallProject()[broken.file])
		e.until("the error to go", func() bool { return statusOf(t, e.url).Problem.Text == "" })
	}
	if player.Frame(); player.Status() == client.Closed || statusOf(t, e.url).Version != version {
		t.Errorf("the game did not play on: %v", player.Err())
	}
	e.save("room.ts", `import { hp } from "./later.ts";`+roomSource("hp"))
	e.shows("there is no file")
	e.reloads(func() { e.save("later.ts", "export const hp = 3;") })
	e.join(3)
}

func TestASaveOfThePageOrAPublicFileKeepsTheRooms(t *testing.T) {
	t.Parallel()
	e := edit(t, smallProject(), "--bots", "0")
	before := e.join(7)
	for file, address := range map[string]string{"page/main.ts": "/main.js", "public/added.txt": "/added.txt"} {
		e.reloads(func() { e.save(file, `console.log("second")`) })
		_, text := request(t, http.MethodGet, e.url+address, "")
		wantParts(t, text, "second")
	}
	if after := e.join(7); after.Room() != before.Room() {
		t.Errorf("the room was %v, and is %v", before.Room(), after.Room())
	}
}

func TestAFaultInPlayReachesThePageAndTicksAreReported(t *testing.T) {
	t.Parallel()
	source := "export default {\n contract: 1, config: { tickHz: 20 },\n onCommand() { throw new Error('as asked'); } };"
	e := edit(t, smallProject().with(tree{"room.ts": source}), "--bots", "0")
	player := connect(t, client.Options{URLs: []string{e.url}})
	if err := player.Send("anything", nil); err != nil {
		t.Fatal(err)
	}
	e.until("the fault", func() bool { player.Frame(); return statusOf(t, e.url).Problem.Text != "" })
	wantParts(t, statusOf(t, e.url).Problem.Text, "room.ts:3: ", "as asked")
	if report := e.event("report"); report["budgetMs"] != 50.0 || report["tickP99Ms"].(float64) <= 0 || report["players"] != 1.0 {
		t.Errorf("the report is %v", report)
	}
	if status, _ := request(t, http.MethodGet, e.url+"/dev/status", "", "Host", "example.com"); status != http.StatusForbidden {
		t.Errorf("another host's name gave %d; want 403", status)
	}
}
