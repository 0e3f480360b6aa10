package sandbox

import (
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// maxQuoted is how many bytes of a script's name or key a message shows.
const maxQuoted = 80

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
			typeErrorf("%s has the unknown member %.80q; %s", what, name, suggest.Hint(clip(name, maxQuoted), known))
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
