package room

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/sametick/sametick/internal/backstage/door"
)

// strikeSeconds is how long a fault counts. The third that counts removes the
// player, or closes the room.
const strikeSeconds = 10

// ErrLimit is in the error of a call that was refused because a tick or a room
// already holds all that it may.
var ErrLimit = errors.New("limit reached")

// Fault is a hook that panicked, or wrote what an entity cannot hold.
type Fault struct {
	Tick int
	// Hook is spelled as the game spells it: OnJoin in Go, and onJoin in a module.
	Hook string
	// Player is whom it counts against. If it is empty, it counts against the room, if
	// against anyone.
	Player  string
	Message string
	// Source is the game's file and line.
	Source string

	ofData bool // as in a refusal
	fatal  bool // as in a door.Failure
	late   bool // the watchdog stopped it
}

// Is says whether the fault is [ErrWatchdog].
func (f Fault) Is(target error) bool { return f.late && target == ErrWatchdog }

func (f Fault) Error() string {
	return fmt.Sprintf("%s: fault in %s at tick %d: %s", f.Source, f.Hook, f.Tick, f.Message)
}

// refusal is the panic of a call that the engine turned down, having changed nothing.
type refusal struct {
	error
	// ofData says that players could have caused it, by what they had the game keep.
	// Such a fault never counts against the room.
	ofData bool
}

func (r refusal) Unwrap() error { return r.error }

func refusef(format string, args ...any) { panic(refusal{error: fmt.Errorf(format, args...)}) }

func refuseDataf(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...), true}) }

func limitf(format string, args ...any) { refusef("%w: "+format, append([]any{ErrLimit}, args...)...) }

// Try runs calls that the engine may refuse, and returns the refusal instead of
// making it a fault. A refused call has changed nothing.
func (ctx *Ctx) Try(calls func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			refused, ok := cause.(refusal)
			if !ok {
				panic(cause)
			}
			err = refused
		}
	}()
	calls()
	return nil
}

// strikes are the ticks of the last two faults, the older first.
type strikes [2]int

// add counts a fault, and says whether it is the third.
func (s *strikes) add(tick, tickHz int) (out bool) {
	out = s[0] > 0 && tick-s[0] < strikeSeconds*tickHz
	s[0], s[1] = s[1], tick
	return out
}

// acting is on whose behalf a hook runs.
type acting struct {
	player *Player // to blame for a fault; nil for the room
	view   View
	shot   door.Shot // the next launch, if it is the player's
}

// guard runs a hook, then checks what it wrote.
func (r *Room) guard(hook string, call func()) {
	fault, failed := attempt(r.game, call)
	r.hits = r.hits[:0]
	if problem := r.table.settle(); problem != "" && !failed {
		fault.Message, failed = problem, true
	}
	if !failed {
		return
	}
	if fault.Source == "" {
		fault.Source = hookSource(r.game, hook)
	}
	hook = r.spelled(hook)
	fault.Tick, fault.Hook = r.tick, hook
	if fault.fatal {
		r.outcome.Faulted = true
		r.closing = "the game failed in " + hook + ": " + fault.Message
	} else if p := r.acting.player; p != nil {
		fault.Player = p.ID
		if p.record.Faults.add(r.tick, r.config.TickHz) {
			p.dismiss("what you sent kept making the game fail")
		}
	} else if !fault.ofData && r.faults.add(r.tick, r.config.TickHz) && r.closing == "" {
		r.outcome.Faulted = true
		r.close("the game kept failing in " + hook)
	}
	r.outcome.Faults = append(r.outcome.Faults, fault)
}

func attempt(game Game, call func()) (fault Fault, failed bool) {
	defer func() {
		cause := recover()
		if failure, ok := cause.(door.Failure); ok {
			fault, failed = faultOf(failure), true
		} else if cause != nil {
			refused, _ := cause.(refusal)
			fault, failed = Fault{Message: fmt.Sprint(cause), Source: panicSource(game), ofData: refused.ofData}, true
		}
	}()
	call()
	return Fault{}, false
}

// panicSource is the innermost line of a panic that is neither Go's nor this package's.
func panicSource(game Game) string {
	var counters [64]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters[:])])
	own := reflect.TypeFor[Room]().PkgPath() + "."
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, own) && !isStandard(frame.Function, reflect.TypeOf(game).Elem().PkgPath()) {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

// isStandard goes by the first part of an import path, which outside Go's library
// is a domain, or else the name of the game's own module.
func isStandard(function, gamePackage string) bool {
	root, _, nested := strings.Cut(function, "/")
	if !nested {
		root, _, _ = strings.Cut(root, ".")
	}
	gameRoot, _, _ := strings.Cut(gamePackage, "/")
	return root != gameRoot && root != "main" && !strings.ContainsAny(root, ".%")
}
