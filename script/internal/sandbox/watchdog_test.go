package sandbox

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/script/internal/quickjs"
)

// impatient starts a module at leisure, and then leaves it a nanosecond.
func impatient(t *testing.T, source string) *game {
	p := Load(SourceIn(fstest.MapFS{"room.ts": {Data: []byte(source)}}, "room.ts"), Options{Watchdog: time.Minute})
	if p.bundle.Failed() {
		t.Fatal(p.bundle.Problems)
	}
	g := &game{program: p}
	t.Cleanup(g.Release)
	g.Config()
	p.options.Watchdog = time.Nanosecond
	return g
}

func wantWatchdog(t *testing.T, failed *failure) {
	t.Helper()
	if failed == nil || !failed.fatal || !strings.Contains(failed.message, "the watchdog stopped the script") {
		t.Errorf("the failure is %v", failed)
	}
}

func TestTheWatchdogIsCheckedWhenAHookReturns(t *testing.T) {
	g := impatient(t, `export default { contract: 1, step: () => 7 }`)
	returned := 0.0
	wantWatchdog(t, g.run(nil, defaultSteps, func() quickjs.Value {
		returned, _ = g.invoke(step).Number()
		time.Sleep(time.Millisecond) // longer than any clock's grain
		return quickjs.Undefined
	}))
	if returned != 7 {
		t.Error("the hook was stopped before its return")
	}
}

func TestTheWatchdogDoesNotWaitForAPollAfterASlowOperator(t *testing.T) {
	g := impatient(t, `const big = 1n << 100000n;
	export default { contract: 1, step() { for (;;) console.log(big * big < 0) } }`)
	wantWatchdog(t, g.run(nil, defaultSteps, func() quickjs.Value {
		time.Sleep(time.Millisecond)
		return g.invoke(step)
	}))
	if len(g.logs) > 0 {
		t.Errorf("it went on for %d rounds", len(g.logs))
	}
}

func TestTimeBetweenHooksIsNotTheScripts(t *testing.T) {
	g := impatient(t, `export default { contract: 1 }`)
	time.Sleep(time.Millisecond)
	// As when state is encoded, the engine allocates while no hook runs.
	if g.js.Free(g.js.NewString(strings.Repeat("é", 1<<16))); g.stopped != nil {
		t.Error(g.stopped)
	}
}
