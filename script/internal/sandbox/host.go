package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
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

// members lists an argument's properties that are not undefined. They are good
// until script runs, or the next call.
func (g *game) members(what string, object quickjs.Value) []quickjs.Member {
	list := g.listed[:0]
	switch g.js.ClassOf(object) {
	case quickjs.Plain, quickjs.Bare, quickjs.Instance:
		list = g.js.Members(list, object)
	default:
		typeErrorf("%s is %s; it must be an object", what, g.describeValue(object))
	}
	g.listed = list
	return slices.DeleteFunc(list, func(m quickjs.Member) bool {
		if m.Value.IsMissing() {
			typeErrorf("%s has the getter %.80q; give it a value", what, g.js.Spelling(m.Name))
		}
		return m.Value.IsUndefined()
	})
}

// only refuses an argument that has any but these members.
func (g *game) only(what string, object quickjs.Value, known ...string) {
	for _, m := range g.members(what, object) {
		if name := g.js.Spelling(m.Name); !slices.Contains(known, name) {
			typeErrorf("%s has the unknown member %.80q; %s", what, name, suggest.Hint(clip(name, 80), known))
		}
	}
}

func (g *game) describeValue(v quickjs.Value) string {
	if h := g.handleOf(v); h != nil && h.isPlayer {
		return "a player"
	} else if h != nil {
		return "an entity"
	}
	return g.js.Describe(v)
}

func (g *game) number(what string, v quickjs.Value) float64 {
	f, ok := v.Number()
	if !ok {
		typeErrorf("%s is %s; it must be a number", what, g.describeValue(v))
	}
	return f
}

func (g *game) integer(what string, v quickjs.Value) int {
	f := g.number(what, v)
	if !(f >= -1e9 && f <= 1e9) || f != float64(int(f)) {
		rangeErrorf("%s is %v; it must be a whole number within ±1e9", what, f)
	}
	return int(f)
}

func (g *game) boolean(what string, v quickjs.Value) bool {
	on, ok := v.Bool()
	if !ok {
		typeErrorf("%s is %s; it must be true or false", what, g.describeValue(v))
	}
	return on
}

// view is a string that is good only while its value lives, so no room may be given it.
func (g *game) view(what string, v quickjs.Value) string {
	if !v.IsString() {
		typeErrorf("%s is %s; it must be a string", what, g.describeValue(v))
	}
	return g.js.View(v)
}

// text is a string of at most so many bytes. One that was seen lately costs no allocation.
func (g *game) text(what string, v quickjs.Value, limit int) string {
	const remembered = 1024
	s := g.view(what, v)
	if len(s) > limit {
		rangeErrorf("%s is %d bytes long; the limit is %d", what, len(s), limit)
	}
	own, known := g.interned[s]
	if !known {
		if len(g.interned) >= remembered {
			clear(g.interned)
		}
		own = strings.Clone(s)
		g.interned[own] = own
	}
	return own
}

// items are an array's, borrowed.
func (g *game) items(what string, v quickjs.Value, limit int) []quickjs.Value {
	if g.js.ClassOf(v) != quickjs.Array {
		typeErrorf("%s is %s; it must be an array", what, g.describeValue(v))
	}
	if v.Length() > limit {
		rangeErrorf("%s has %d items; the limit is %d", what, v.Length(), limit)
	}
	return g.js.Items(v)
}

func (g *game) point(what string, v quickjs.Value) room.Vec3 {
	if !v.IsObject() {
		typeErrorf("%s is %s; it must be { x, y, z }", what, g.describeValue(v))
	}
	var axes [3]float64
	for i, name := range [...]quickjs.Atom{g.atoms.x, g.atoms.y, g.atoms.z} {
		given := g.get(v, name)
		f, ok := given.Number()
		if !ok {
			typeErrorf("%s.%s is %s; it must be a number", what, g.js.Spelling(name), g.describeValue(given))
		}
		axes[i] = f
	}
	return room.Vec3{X: axes[0], Y: axes[1], Z: axes[2]}
}

func (g *game) newPoint(p room.Vec3) quickjs.Value {
	return g.js.Fill(g.records.point, number(p.X), number(p.Y), number(p.Z))
}

// clip cuts text to about so many bytes.
func clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
