package script_test

import (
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
