package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// State holds things that the canonical encoding has no tag for. Each is written
// as an object of one member, whose name is one of these or a typed array's class
// or a codec's tag after a $. A message needs none: as in the SDK, undefined is null or left out,
// and a set or a typed array is an array.
const (
	markUndefined = "$undefined"
	markHole      = "$hole"
	markSet       = "$Set"
	markBare      = "$bare"   // an object with no prototype
	markObject    = "$object" // one whose only member's name starts with $ itself
)

var errTooDeep = errors.New("is nested too deep, or holds itself")

// writer writes a script's values. It runs no script, so nothing changes under it.
type writer struct {
	*game
	*value.Encoder
	members []quickjs.Member // of the objects that are being written
	written int              // values, for the budget
	holder  quickjs.Value    // the behaviour's instance whose state is being written, if any
}

// message is a value as data for a room, good until the next call.
func (g *game) message(v quickjs.Value) any {
	g.outgoing = v
	return g.writeMessage
}

func (g *game) newMessageWriter() value.Writer {
	w := &writer{game: g}
	return func(e *value.Encoder, depth int) error {
		w.Encoder, w.members, w.written, w.holder = e, w.members[:0], 0, quickjs.Undefined
		err := w.write(g.outgoing, depth)
		g.charge(w.written)
		return err
	}
}

// fits has a ceiling, since state that reaches objects by many paths can spell out to any size.
func (w *writer) fits(more int) error { return w.Fits(more, maxMemory) }

func (w *writer) write(v quickjs.Value, depth int) error {
	w.written++
	if f, ok := v.Number(); ok {
		w.Number(f)
	} else if on, ok := v.Bool(); ok {
		w.Bool(on)
	} else if v.IsString() {
		text := w.spell(w.js.View(v))
		if err := w.fits(len(text)); err != nil {
			return err
		}
		w.Text(text)
	} else if v.IsNullish() || v.IsMissing() {
		return w.nothing(v, depth)
	} else if err := w.composite(v, depth); err != nil {
		return err
	}
	return w.fits(0)
}

// spell mends half a surrogate pair in a message. State keeps it.
func (w *writer) spell(text string) string {
	if w.Encoder.State || utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (w *writer) nothing(v quickjs.Value, depth int) error {
	if v.IsUndefined() {
		depth = w.mark(markUndefined, depth)
	} else if v.IsMissing() {
		depth = w.mark(markHole, depth)
	}
	if w.Null(); depth < 0 {
		return errTooDeep
	}
	return w.fits(0)
}

// mark wraps the next value of state, and returns the depth that is left.
func (w *writer) mark(name string, depth int) int {
	if !w.Encoder.State {
		return depth
	}
	w.Object(1)
	w.Key(name)
	return depth - 1
}

func (w *writer) composite(v quickjs.Value, depth int) error {
	switch class := w.js.ClassOf(v); {
	case class == quickjs.Plain, class == quickjs.Bare, class == quickjs.Instance && !w.Encoder.State:
		return w.object(v, class, depth)
	case class == quickjs.Array:
		if err := w.fits(v.Length()); err != nil {
			return err
		}
		w.Array(v.Length())
		return w.list(w.js.Items(v), 1, depth)
	case class == quickjs.Set:
		items := w.js.Entries(nil, v)
		depth = w.mark(markSet, depth)
		w.Array(len(items))
		return w.list(items, 1, depth)
	case class == quickjs.Map:
		items := w.js.Entries(nil, v)
		w.Map(len(items) / 2)
		return w.list(items, 2, depth)
	case class == quickjs.Typed:
		return w.typed(v, depth)
	case class == quickjs.HostHandle:
		return value.Livef("is %s, which is live and not plain data; use its id", w.describeValue(v))
	case v.Inherited(w.atoms.engine).IsString():
		return w.refuseSceneObject(v)
	}
	if tag, held := w.codedWorld(v); held != nil && w.Encoder.State {
		return w.coded(tag, held, depth)
	}
	return fmt.Errorf("is %s, which is not plain data; use numbers, strings, booleans, and arrays, objects, typed arrays, maps and sets of them", w.js.Describe(v))
}

// list writes values of which so many make one entry.
func (w *writer) list(items []quickjs.Value, perEntry, depth int) error {
	if depth <= 0 {
		return errTooDeep
	}
	for i, item := range items {
		if err := w.write(item, depth-1); err != nil {
			if key := items[i-i%perEntry]; perEntry == 2 && key.IsString() {
				return value.InItem(err, clip(w.js.Text(key), maxQuoted))
			}
			return value.InItem(err, i/perEntry)
		}
	}
	return nil
}

func (w *writer) typed(v quickjs.Value, depth int) error {
	name, length := v.Typed()
	if err := w.fits(length); err != nil {
		return err
	}
	if w.written += length / bytesPerStep; name == "Uint8Array" {
		w.Bytes(v.Bytes())
		return nil
	}
	if w.mark("$"+name, depth) <= 0 {
		return errTooDeep
	}
	w.Array(length)
	for i := range length {
		w.Number(w.js.NumberAt(v, i))
	}
	return nil
}

func (w *writer) object(v quickjs.Value, class quickjs.Class, depth int) error {
	first := len(w.members)
	w.members = w.js.Members(w.members, v)
	members, count := w.members[first:], 0
	for _, m := range members {
		if w.Encoder.State || !m.Value.IsUndefined() {
			count++
		}
	}
	if class == quickjs.Bare {
		depth = w.mark(markBare, depth)
	} else if count == 1 && strings.HasPrefix(w.js.Spelling(members[0].Name), "$") {
		depth = w.mark(markObject, depth)
	}
	if depth <= 0 {
		return errTooDeep
	}
	w.Object(count)
	outer := w.holder
	if count >= 3 && members[2].Name == w.atoms.state && v.Peek(w.atoms.use).IsString() {
		w.holder = v
	}
	for _, m := range members {
		if err := w.member(m, depth-1); err != nil {
			if w.Encoder.State && w.ofContext(v) {
				return value.Livef("is ctx or a part of it, which is live and not plain data; use the ctx that each hook is given")
			}
			return value.InField(err, clip(w.js.Spelling(m.Name), maxQuoted))
		}
	}
	w.members, w.holder = w.members[:first], outer
	return nil
}

// ofContext knows ctx and its parts, which look like any other object until one of their members is refused.
func (w *writer) ofContext(v quickjs.Value) bool {
	return v.Is(w.context) || slices.ContainsFunc(w.js.Members(nil, w.context), func(m quickjs.Member) bool {
		return m.Value.Is(v) && m.Name != w.atoms.state && m.Name != w.atoms.shared
	})
}

func (w *writer) member(m quickjs.Member, depth int) error {
	if m.Value.IsMissing() {
		return errors.New("is a getter, which is not plain data; store its value")
	}
	if m.Value.IsUndefined() && !w.Encoder.State {
		return nil
	}
	name := w.spell(w.js.Spelling(m.Name))
	if err := w.fits(len(name)); err != nil {
		return err
	}
	w.Key(name)
	return w.write(m.Value, depth)
}
