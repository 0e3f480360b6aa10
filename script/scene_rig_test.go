package script_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// scene starts its members on line 2. They can call log.
func scene(members string) string {
	return "import { defineScene } from 'sametick/behavior'; const { log } = console; export default defineScene({\n" + members + "\n});"
}

// unhurried has the default budget.
var unhurried = script.Options{Watchdog: time.Minute}

func stage(t *testing.T, members string) *room.Room {
	t.Helper()
	return open(t, mustLoad(t, scene(members), unhurried))
}

// solo is a scene of one behaviour, b, on one entity, e.
func solo(hooks string) string {
	return "behaviors: { b: { " + hooks + " } }, entities: [{ id: 'e', behaviors: [{ use: 'b' }] }],"
}

func idle() *room.Frame { return &room.Frame{} }

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", got, want)
	}
}

// eventsOf has a line for each: its listeners or else its source, its type and its data.
func eventsOf(out *room.Outcome) string {
	var lines []string
	for _, event := range out.Events {
		from := event.Source
		if event.To != nil {
			from = fmt.Sprint(event.To)
		}
		lines = append(lines, from+" "+event.Type+" "+asJSON(event.Data))
	}
	return strings.Join(lines, "\n")
}

func snapshotOf(t *testing.T, r *room.Room) []byte {
	t.Helper()
	snapshot, err := r.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func restore(t *testing.T, r, from *room.Room) {
	t.Helper()
	if err := r.Restore(snapshotOf(t, from)); err != nil {
		t.Fatal(err)
	}
}
