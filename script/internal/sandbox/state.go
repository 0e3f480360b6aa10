package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// unbudgeted is for running the realm's code alone, which always ends.
const unbudgeted = math.MaxInt32

// State is an object of ctx.state, ctx.shared, and each player's private data by their id.
func (g *game) State() any {
	return value.Writer(func(e *value.Encoder, depth int) error {
		if !g.usable() {
			return fmt.Errorf("cannot be read: %w", g.stopped)
		}
		w := &writer{game: g, Encoder: e}
		w.Object(3)
		for _, name := range []quickjs.Atom{g.atoms.state, g.atoms.shared} {
			if err := w.member(quickjs.Member{Name: name, Value: g.context.Peek(name)}, depth-1); err != nil {
				return value.InField(err, g.js.Spelling(name))
			}
		}
		w.Key("private")
		w.Object(len(g.private))
		for _, id := range slices.Sorted(maps.Keys(g.private)) {
			w.Key(id)
			if err := w.write(g.private[id], depth-2); err != nil {
				return value.InField(value.InItem(err, id), "private")
			}
		}
		return nil
	})
}

func (g *game) SetState(encoded room.Data) error {
	if len(encoded) == 0 {
		encoded, _ = room.DataOf(struct{ State, Shared, Private struct{} }{})
	}
	root, err := value.Parse(encoded, value.StateDepth)
	if err != nil {
		return err
	}
	state, shared, private := root.Member("state"), root.Member("shared"), root.Member("private")
	if state == nil || shared == nil || private == nil || private.Kind() != value.Object {
		return errors.New("its state is not a script's")
	}
	failed := g.run(nil, unbudgeted, func() quickjs.Value {
		var built []quickjs.Value
		for _, n := range append([]value.Node{*state, *shared}, private.Items()...) {
			built = append(built, g.js.Hold(g.build(&n, true)))
		}
		g.js.Poke(g.context, g.atoms.state, built[0].Dup())
		g.js.Poke(g.context, g.atoms.shared, built[1].Dup())
		for id := range g.private {
			g.setPrivate(id, quickjs.Undefined)
		}
		for i, id := range private.Keys() {
			g.setPrivate(id, built[2+i].Dup())
		}
		return quickjs.Undefined
	})
	if failed != nil {
		return failed
	}
	return nil
}

func (g *game) Shared() any {
	if !g.usable() {
		return nil
	}
	return g.message(g.context.Peek(g.atoms.shared))
}

func (g *game) SetShared(data room.Data) {
	// If this fails the script has stopped, and its next hook says so.
	_ = g.run(nil, unbudgeted, func() quickjs.Value {
		g.js.Poke(g.context, g.atoms.shared, g.options(data))
		return quickjs.Undefined
	})
}

func (g *game) Private(p *room.Player) any {
	if v, has := g.private[p.ID]; has && g.usable() {
		return g.message(v)
	}
	return nil
}

func (g *game) SetPrivate(p *room.Player, data room.Data) {
	_ = g.run(nil, unbudgeted, func() quickjs.Value { // as in SetShared
		g.setPrivate(p.ID, g.decode(data))
		return quickjs.Undefined
	})
}

func (g *game) Forget(p *room.Player) {
	if g.usable() {
		g.setPrivate(p.ID, quickjs.Undefined)
	}
}
