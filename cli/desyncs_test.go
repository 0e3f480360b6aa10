package cli_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

// devOn starts dev, with one bot, on a module that has a ball. The top is on line 1, and step on line 3.
func devOn(t *testing.T, top, step string, flags ...string) editing {
	e := edit(t, tree{"sametick.json": `{"module": "room.ts"}`, "room.ts": ballRoom(top, step)}, append(flags, "--bots", "1")...)
	e.until("a room", func() bool {
		status, _ := request(t, http.MethodGet, e.url+"/desync/dump", "")
		return status == http.StatusOK
	})
	return e
}

func ballRoom(top, step string) string {
	return top + `
export default { contract: 1, config: { tickHz: 60 }, init(ctx) { ctx.entities.spawn({ id: "ball" }) },
step(ctx) { const ball = ctx.entities.get("ball"); ` + step + ` } }`
}

func (e editing) get(route string) string {
	_, answer := request(e.t, http.MethodGet, e.url+route, "")
	return answer
}

func (e editing) resim(change string) string {
	_, answer := request(e.t, http.MethodPost, e.url+"/desync", change)
	return answer
}

func (e editing) numbers(route string) (n struct{ Checked, Runs, Mismatches, Tick int }) {
	if err := json.Unmarshal([]byte(e.get(route)), &n); err != nil {
		e.t.Fatal(err)
	}
	return n
}

func TestDevNamesAMismatchOnceAndTheRoomKeepsItsTrueState(t *testing.T) {
	t.Parallel()
	e := devOn(t, "let shots = 0;", "ball.hp = ++shots; if (shots !== ctx.tick) ctx.log('disturbed')")
	wantParts(t, e.get("/desync"), `{"resim":false,"depth":1,"mismatch":null}`)
	wantParts(t, e.get("/events?filter=script_warning"), `"code":"script-module-state","message":"\"shots\" is state`, `room.ts","line":1`)
	wantParts(t, e.resim(`{"resim": true, "depth": 8}`), `"depth":8`)
	e.until("a mismatch", func() bool { return e.numbers("/desync/record").Mismatches == 1 })
	wantParts(t, e.get("/desync"), `"resim":false`, `"code":"resim-mismatch"`, `"tick":`, `"entity":"ball","field":"hp"`)
	then := e.numbers("/desync/dump").Tick
	e.until("more ticks", func() bool { return e.numbers("/desync/dump").Tick > then+10 })
	var dump struct {
		Tick     int
		Entities []struct{ HP int }
	}
	if err := json.Unmarshal([]byte(e.get("/desync/dump?system=&entity=ball")), &dump); err != nil || len(dump.Entities) != 1 || dump.Entities[0].HP != dump.Tick {
		t.Errorf("the dump is %+v, %v", dump, err)
	}
	if events := e.get("/events"); strings.Count(events, "resim-mismatch") != 1 {
		t.Errorf("the events are %s", events)
	}

	e.reloads(func() { e.save("room.ts", ballRoom("", "")) })
	wantParts(t, e.get("/events"), `{"events":[]}`)
	e.stop()
	if log := e.log.String(); strings.Count(log, "resim-mismatch") != 1 || !strings.Contains(log, "script-module-state") || strings.Contains(log, "disturbed") {
		t.Errorf("the log is %s", log)
	}
}

func TestDevFindsNothingInACleanGameAndDoublesNothing(t *testing.T) {
	t.Parallel()
	e := devOn(t, "", "ball.x = ctx.random(); ctx.log(`said ${ctx.tick}.`); ctx.report(`told ${ctx.tick}.`, 1); if (ctx.frame === 7) ctx.restart()")
	e.resim(`{"resim": true, "depth": 8}`)
	e.until("30 checked ticks", func() bool { return e.numbers("/desync/record").Checked >= 30 })
	wantParts(t, e.resim(`{"resim": false}`), `{"resim":false,"depth":8,"mismatch":null}`)
	if n := e.numbers("/desync/record"); n.Runs < 5*n.Checked {
		t.Errorf("the record is %+v", n)
	}
	wantParts(t, e.get("/events?filter=script_warning"), `{"events":[]}`)
	e.stop()
	for _, once := range []string{"said 25.", "told 25."} {
		if n := strings.Count(e.log.String(), once); n != 1 {
			t.Errorf("%q was logged %d times", once, n)
		}
	}
}

func TestDevChecksARollbackRoomWithWrongGuessesToo(t *testing.T) {
	t.Parallel()
	clean := devOn(t, "", "ball.x = ctx.random()", "--sync", "rollback")
	clean.resim(`{"resim": true, "depth": 8}`)
	clean.until("30 checked ticks", func() bool { return clean.numbers("/desync/record").Checked >= 30 })
	wantParts(t, clean.get("/desync"), `{"resim":true,"depth":8,"mismatch":null}`)
	clean.stop()

	// Only a predicted tick spoils this one, and only rollback has any.
	e := devOn(t, "let guessed = 0;", "if (!ctx.confirmed) guessed = 1; ball.hp = guessed", "--sync", "rollback")
	e.resim(`{"resim": true, "depth": 8}`)
	e.until("a mismatch", func() bool { return e.numbers("/desync/record").Mismatches == 1 })
	wantParts(t, e.get("/desync"), `"code":"resim-mismatch"`, `"entity":"ball","field":"hp"`)
}

func TestDevNamesAStoredHandleInItsTick(t *testing.T) {
	t.Parallel()
	e := edit(t, tree{"sametick.json": `{"module": "room.ts"}`, "room.ts": ballRoom("", "ctx.state.who = ctx.tick === 9 ? [ctx.players[0] ?? ball] : []")}, "--bots", "1")
	e.until("the warning", func() bool { return strings.Contains(e.get("/events"), "script-state-handle") })
	wantParts(t, e.get("/events"), `"tick":9,"field":"state.who[0]"`)
}

func TestDevNamesAnObjectWithTwoPathsUnderRollback(t *testing.T) {
	t.Parallel()
	e := devOn(t, "", "ctx.state.b = ctx.state.a ??= {}", "--sync", "rollback")
	e.until("the warning", func() bool { return strings.Contains(e.get("/events"), "state-alias") })
	wantParts(t, e.get("/events"), "state.a and state.b are one object", `"tick":60,"field":"state.b"`)
}

func TestTheDesyncRoutesRefuseBadInputAndOtherSites(t *testing.T) {
	t.Parallel()
	e := devOn(t, "", "")
	for _, c := range []struct {
		route, body string
		status      int
		part        string
	}{
		{"POST /desync", ``, 400, "not a JSON object"},
		{"POST /desync", `{"depth": 8}`, 400, `"resim" is missing`},
		{"POST /desync", `{"resim": "yes"}`, 400, "true or false"},
		{"POST /desync", `{"resim": true, "depth": 0}`, 400, "from 1 to 128"},
		{"POST /desync", `{"resim": true, "depth": 129}`, 400, "from 1 to 128"},
		{"POST /desync", `{"resim": true, "dept": 2}`, 400, `did you mean "depth"`},
		{"POST /desync", strings.Repeat(" ", 2000), 400, "up to 1024 bytes"},
		{"GET /events?filter=sound", ``, 400, "script_warning"},
		{"GET /desync/dump?entty=ball", ``, 400, `did you mean "entity"`},
		{"GET /desync/dump?entity=bat", ``, 404, `no entity "bat"`},
		{"GET /desync/dump?system=drone", ``, 404, `no behaviour "drone"`},
		{"GET /desync/dump?room=gone", ``, 404, `no room "gone"`},
	} {
		method, route, _ := strings.Cut(c.route, " ")
		if status, answer := request(t, method, e.url+route, c.body); status != c.status || !strings.Contains(answer, c.part) {
			t.Errorf("%s %.40s gave %d %s", c.route, c.body, status, answer)
		}
	}
	for _, each := range []string{"POST /desync", "GET /desync", "GET /desync/record", "GET /desync/dump", "GET /events"} {
		method, route, _ := strings.Cut(each, " ")
		for header, other := range map[string]string{"Origin": "http://other.example", "Host": "other.example"} {
			if status, _ := request(t, method, e.url+route, `{"resim": true}`, header, other); status != http.StatusForbidden {
				t.Errorf("%s with another %s gave %d", each, header, status)
			}
		}
	}
	wantParts(t, e.get("/desync"), `"resim":false`)
}
