package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/quickjs"
)

const (
	maxMemory       = 64 << 20
	defaultSteps    = 1_000_000
	defaultWatchdog = time.Second
	maxMessage      = 1 << 10 // bytes of a fault's message

	// codeName is what QuickJS's stacks call the bundle.
	codeName = "<module>"
)

// Why a script can run no more.
var (
	errMemory   = fmt.Errorf("the script ran out of memory: it may use %d MiB; look for data that only grows", maxMemory>>20)
	errReleased = errors.New("the script's room has been released")
	errBroken   = errors.New("the script's engine failed")
)

// startup gives the watchdog a monotonic clock that is quicker to read than time.Now.
var startup = time.Now()

// limits are what a script has left.
type limits struct {
	steps    int
	running  bool
	tick     int           // that spent and logged are of
	spent    time.Duration // by hooks
	watched  time.Duration // when that was last added to, since startup
	logged   int
	stopped  error // once it can run no more
	reported bool  // the room has heard of that
	refusal  refusal
}

// refusal is the last error that the room's refusal of a call was thrown as.
type refusal struct {
	thrown quickjs.Value
	cause  error
}

// failure is script that did not run to its end.
type failure struct {
	message    string
	cause      error // why it has stopped, or else the room's refusal, if that is what went uncaught
	at         check.Position
	fatal      bool
	deliberate bool // a throw that no slip in the code explains
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

func (g *game) failure(f *failure, in hook) backstage.Failure {
	return backstage.Failure{Err: f, Source: cmp.Or(f.at.String(), g.program.hooks[in], g.program.entry), Fatal: f.fatal}
}

// longBudget is the steps for what runs once in a round.
func (p *Program) longBudget() int { return 5 * p.options.Steps }

// usable says that the runtime's values can be read, even if it can run no more.
func (g *game) usable() bool { return g.js != nil && !errors.Is(g.stopped, errBroken) }

// run is the only way into script. The body returns a value to free, or Thrown. Script
// that is run from within script, as setup is by a restart, shares its budget.
func (g *game) run(ctx *room.Ctx, steps int, body func() quickjs.Value) (failed *failure) {
	if g.stopped != nil {
		return &failure{message: g.stopped.Error(), cause: g.stopped, fatal: true}
	}
	outer, nested, wasPanicking := g.ctx, g.running, debug.SetPanicOnFault(true)
	defer func() {
		debug.SetPanicOnFault(wasPanicking)
		// The engine is C turned into Go. After a panic inside it, its memory is only fit to free.
		if cause := recover(); cause != nil {
			g.stopped = fmt.Errorf("%w: %v", errBroken, cause)
			failed = &failure{message: g.stopped.Error(), fatal: true}
		}
		g.ctx, g.running = outer, nested
	}()
	if g.ctx, g.running = ctx, true; !nested {
		g.begin(steps)
	}
	mark := g.js.Mark()
	result := g.protect(body)
	// A built-in cannot be interrupted, so a hook can be over its time without a poll.
	if g.watch(); result.IsThrown() || g.stopped != nil {
		failed = g.explain(result, steps, nested)
	}
	g.js.Free(result)
	if g.js.Drop(mark); !nested {
		g.js.Free(g.seated)
		g.seated = quickjs.Undefined
	}
	return failed
}

func (g *game) begin(steps int) {
	g.steps, g.watched = steps, time.Since(startup)
	g.js.CountAnew()
	if g.ctx == nil || g.ctx.Tick != g.tick {
		g.spent, g.logged = 0, 0
	}
	if g.ctx != nil {
		g.tick = g.ctx.Tick
		g.js.Poke(g.context, g.atoms.tick, quickjs.Int(g.ctx.Tick))
		g.js.Poke(g.context, g.atoms.frame, quickjs.Int(g.ctx.Frame))
		g.js.Poke(g.context, g.atoms.confirmed, quickjs.Bool(g.ctx.Confirmed))
	}
}

func (g *game) poll(steps int) (stop bool) {
	if !g.running { // the engine also allocates between hooks, and that time is not the script's
		return false
	}
	g.steps -= steps
	g.watch()
	return g.steps < 0 || g.stopped != nil
}

func (g *game) watch() {
	now := time.Since(startup)
	g.spent, g.watched = g.spent+now-g.watched, now
	if limit := g.program.options.Watchdog; g.spent > limit && g.stopped == nil {
		g.stopped = fmt.Errorf("%w after %v in one tick; look for a loop that never ends, or slow work in one", room.ErrWatchdog, limit)
	}
}

// charge counts work done in Go as so many steps, so that the budget bounds that too.
func (g *game) charge(steps int) { g.steps -= steps }

// explain says why script failed, and where.
func (g *game) explain(result quickjs.Value, budget int, nested bool) *failure {
	f, thrown := &failure{}, quickjs.Undefined
	if result.IsThrown() {
		thrown = g.js.Hold(g.js.Catch())
	}
	f.at = g.program.locate(g.js.Stack(thrown))
	if g.stopped == nil && g.steps < 0 {
		f.message = fmt.Sprintf("the script used up its budget of %d steps; look for a loop that never ends, or a huge array or string", budget)
	} else if g.stopped == nil {
		g.describe(f, thrown)
	}
	if g.stopped == nil && !nested && g.unwind.IsObject() {
		g.steps = quickjs.PollSteps
		g.js.CountAnew()
		g.js.Hold(g.js.Call(g.unwind, quickjs.Undefined))
	}
	if g.stopped != nil {
		f.message, f.cause, f.fatal, f.deliberate = g.stopped.Error(), g.stopped, true, false
	}
	return f
}

// describe puts a thrown value into words, which can run the script's getters.
func (g *game) describe(f *failure, thrown quickjs.Value) {
	js := g.js
	if thrown.Is(g.refusal.thrown) {
		f.cause = g.refusal.cause
	}
	if js.Stack(thrown) == "" && g.thrownAt.IsObject() {
		mark, _ := js.Call(g.thrownAt, quickjs.Undefined).Number()
		f.at = g.program.bundle.Thrown(int(mark))
	}
	f.message = "the script threw " + js.Describe(thrown)
	if words := js.Hold(js.Call(g.wordsFor, quickjs.Undefined, thrown)); words.IsString() {
		f.message = clip(js.Text(words), maxMessage)
		f.deliberate = !slip.MatchString(f.message)
	}
	if f.message == "InternalError: stack overflow" {
		f.message = "RangeError: call depth exceeded: calls or data are nested too deep; look for a recursion that never ends"
	}
}

var (
	slip  = regexp.MustCompile(`^(Type|Reference|Internal)Error|^RangeError: call depth exceeded: calls are`)
	frame = regexp.MustCompile(codeName + `:(\d+):(\d+)`)
)

// locate finds the innermost line of a stack that is the author's.
func (p *Program) locate(stack string) check.Position {
	const deepest = 32
	for _, found := range frame.FindAllStringSubmatch(stack, deepest) {
		line, _ := strconv.Atoi(found[1])
		column, _ := strconv.Atoi(found[2])
		if at := p.bundle.Locate(line, column); at.Line > 0 {
			return at
		}
	}
	return check.Position{}
}
