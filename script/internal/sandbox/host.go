package sandbox

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// host is a game as its runtime calls it back.
type host game

// native is a function of the realm's that Go carries out.
type native struct {
	path string // such as entities.spawn
	run  func(g *game, args quickjs.Args) quickjs.Value
	// roomless says that it can also run at the top level and in setup.
	roomless bool
}

func (h *host) Poll(steps int) bool { return (*game)(h).poll(steps) }

func (h *host) Exhausted() {
	if h.stopped == nil {
		h.stopped = errMemory
	}
}

func (h *host) Call(function int, args quickjs.Args) quickjs.Value {
	g, n := (*game)(h), &natives[function]
	return g.protect(func() (result quickjs.Value) {
		if n.roomless || g.seat != nil {
			return n.run(g, args)
		}
		if g.ctx == nil {
			typeErrorf("%s needs a room, so it works only in hooks that are given ctx", strings.TrimPrefix(n.path, "get."))
		}
		if err := g.ctx.Try(func() { result = n.run(g, args) }); err != nil {
			return g.throwRefusal(err)
		}
		return result
	})
}

func (g *game) throwRefusal(cause error) quickjs.Value {
	kind := quickjs.TypeError
	if errors.Is(cause, room.ErrLimit) {
		kind = quickjs.RangeError
	}
	g.js.Free(g.refusal.thrown)
	g.refusal = refusal{g.js.NewError(kind, respell(cause.Error())), cause}
	return g.js.Throw(g.refusal.thrown.Dup())
}

// throw is the panic by which Go throws into script. Its zero value passes on what script has thrown.
type throw struct {
	kind    quickjs.ErrorKind
	message string
}

func typeErrorf(format string, args ...any) {
	panic(throw{quickjs.TypeError, fmt.Sprintf(format, args...)})
}

func rangeErrorf(format string, args ...any) {
	panic(throw{quickjs.RangeError, fmt.Sprintf(format, args...)})
}

// protect turns a throw into the engine's own kind, which must be done before the engine's frames are reached.
// It also frees what the body held.
func (g *game) protect(body func() quickjs.Value) (result quickjs.Value) {
	mark := g.js.Mark()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case throw:
			if result = quickjs.Thrown; cause.message != "" {
				g.js.Throw(g.js.NewError(cause.kind, cause.message))
			}
		default:
			panic(cause)
		}
		g.js.Drop(mark)
	}()
	return body()
}

// check passes a value through, or passes on what was thrown in its place.
func (g *game) check(v quickjs.Value) quickjs.Value {
	if v.IsThrown() {
		panic(throw{})
	}
	return v
}

// get reads a property. The result is held.
func (g *game) get(object quickjs.Value, name quickjs.Atom) quickjs.Value {
	return g.check(g.js.Get(object, name))
}

// member is get for where speed does not matter.
func (g *game) member(object quickjs.Value, name string) quickjs.Value {
	return g.get(object, g.js.Atom(name))
}
