package sandbox

import (
	"strings"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// decode makes a message's data. No data at all is undefined.
func (g *game) decode(data room.Data) quickjs.Value {
	if len(data) == 0 {
		return quickjs.Undefined
	}
	node, err := value.Parse(data, value.MessageDepth)
	if err != nil {
		typeErrorf("the data cannot be read: %v", err)
	}
	g.charge(len(data) / bytesPerStep)
	return g.build(&node, false)
}

// build makes a value. In state, it also reads the marks that a writer leaves.
func (g *game) build(n *value.Node, state bool) quickjs.Value {
	switch n.Kind() {
	case value.Bool:
		return quickjs.Bool(n.Bool())
	case value.Number:
		return quickjs.Number(n.Number())
	case value.Text:
		return g.check(g.js.NewString(n.Text()))
	case value.Bytes:
		return g.revived("Uint8Array", g.check(g.js.NewBuffer(n.Text())))
	case value.Array:
		return g.buildArray(n, state)
	case value.Map:
		return g.revived("Map", g.buildArray(n, state))
	case value.Object:
		if mark := markOf(n); state && mark != "" {
			return g.buildMarked(mark, &n.Items()[0])
		}
		return g.buildObject(n, state)
	}
	return quickjs.Null
}

func markOf(n *value.Node) string {
	if keys := n.Keys(); len(keys) == 1 && strings.HasPrefix(keys[0], "$") {
		return keys[0]
	}
	return ""
}

func (g *game) buildMarked(mark string, inner *value.Node) quickjs.Value {
	switch mark {
	case markUndefined, markHole:
		return quickjs.Undefined
	case markObject:
		return g.buildObject(inner, true)
	case markBare:
		return g.revived(mark[1:], g.buildObject(inner, true))
	}
	if inner.Kind() == value.Bytes {
		return g.revived(mark[1:], g.build(inner, true))
	}
	return g.revived(mark[1:], g.buildArray(inner, true))
}

func (g *game) buildArray(n *value.Node, state bool) quickjs.Value {
	array, items := g.js.Hold(g.check(g.js.NewArray())), n.Items()
	for i := range items {
		if !state || markOf(&items[i]) != markHole {
			g.js.DefineItem(array, i, g.build(&items[i], state))
		}
	}
	g.js.Poke(array, g.atoms.length, quickjs.Int(len(items))) // it may end in holes
	return array.Dup()
}

func (g *game) buildObject(n *value.Node, state bool) quickjs.Value {
	object := g.js.Hold(g.check(g.js.NewObject()))
	for i, key := range n.Keys() {
		g.js.DefineKey(object, key, g.build(&n.Items()[i], state))
	}
	return object.Dup()
}

// revived takes over what a map, a set or the like is written as, and makes the thing itself.
func (g *game) revived(class string, from quickjs.Value) quickjs.Value {
	return g.check(g.js.Call(g.revive, quickjs.Undefined, g.js.Hold(g.check(g.js.NewString(class))), g.js.Hold(from)))
}
