//go:build !race

package script_test

import (
	"io/fs"
	"math"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// checkout is the repository, with a module at its root.
type checkout struct{ module fstest.MapFS }

func (c checkout) Open(name string) (fs.File, error) {
	if c.module[name] != nil {
		return c.module.Open(name)
	}
	return os.DirFS("..").Open(name)
}

func TestQuickJSGivesTheMoversVectors(t *testing.T) {
	const crowd = `{ checkCrowd as check } from "./conformance/testing/crowd.ts"`
	checks := map[string]string{"crowd-runs.json": crowd, "mover-runs.json": `{ checkMoverRun as check } from "./conformance/testing/movers.ts"`}
	if os.Getenv("SAMETICK_FULL") != "" {
		checks["crowd-full.json"] = crowd
	}
	const bodies = `{ checkPhysicsRun as check } from "./conformance/testing/physics.ts"`
	if checks["physics-runs.json"] = bodies; os.Getenv("SAMETICK_PHYSICS_FULL") != "" {
		checks["physics-full.json"] = bodies
	}
	for file, check := range checks {
		t.Run(file, func(t *testing.T) {
			source := `import ` + check + `;
				import cases from "./conformance/` + file + `";` + module(`step(ctx) {
					for (const vector of cases) check(vector);
					try { check({ ...cases[0], players: 1, steps: 1 }); } catch { ctx.log("a planted difference is caught"); }
				}`)
			options := script.Options{Steps: math.MaxInt / 10, Watchdog: time.Hour}
			program, err := script.Load(checkout{fstest.MapFS{"room.ts": {Data: []byte(source)}}}, "room.ts", options)
			if err != nil {
				t.Fatal(err)
			}
			logs(t, open(t, program), &room.Frame{}, "a planted difference is caught")
		})
	}
}
