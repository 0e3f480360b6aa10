package sandbox

import (
	"math"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// An entity's members: a few texts, the field table, the rest, and then the game's own fields.
const (
	entityID = iota
	entityKind
	entityOwner
	entityNumbers
	entityData = iota - 1 + field.Count
	entityVisibleTo
	entityT0
	entityG
	entitySrc
	entityCustom
)

var entityMembers = func() []string {
	names := []string{"id", "kind", "owner"}
	for _, f := range field.Table {
		names = append(names, f.Name)
	}
	return append(names, "data", "visibleTo", "t0", "g", "src")
}()

// spawnCost is the steps for a new entity, whose memory is Go's and is not used again until the tick ends.
const spawnCost = 32

// hand gives the script an entity, or undefined for nil.
func (g *game) hand(e *room.Entity) quickjs.Value {
	if e == nil {
		return quickjs.Undefined
	}
	return g.handleOfEntity(e).object.Dup()
}

func (g *game) handleOfEntity(e *room.Entity) *handle {
	h := g.handleFor(e.ID(), false)
	h.entity, h.run = e, g.runs
	return h
}

// entityOf is the entity that a handle stands for. One that this hook removed can still be read.
func (g *game) entityOf(h *handle) *room.Entity {
	if g.ctx == nil {
		typeErrorf("the entity %q can be used only in hooks that are given ctx", h.id)
	}
	if h.run != g.runs {
		e := g.ctx.Entities.Get(h.id)
		if e == nil {
			typeErrorf("the entity %q has been removed; keep its id, and ask ctx.entities.get in each hook", h.id)
		}
		h.entity, h.run = e, g.runs
	}
	return h.entity
}

// entityArg finds the entity that an argument is, or is the id of. It is nil if there is none.
func (g *game) entityArg(what string, v quickjs.Value) *room.Entity {
	return g.ctx.Entities.Get(g.idArg(what, v, false))
}

func (g *game) idArg(what string, v quickjs.Value, ofPlayer bool) string {
	if h := g.handleOf(v); h != nil && h.isPlayer == ofPlayer {
		return h.id
	}
	if len(g.view(what, v)) > 2*field.MaxName { // longer than any id, a shot's included
		return ""
	}
	return g.text(what, v, 2*field.MaxName)
}

func (g *game) readEntity(e *room.Entity, member int) quickjs.Value {
	switch member {
	case entityID:
		return g.js.Name(e.ID())
	case entityKind:
		return g.js.Name(e.Kind)
	case entityOwner:
		return g.js.Name(e.Owner)
	case entityData:
		return g.js.Name(e.Data)
	case entityVisibleTo:
		var plain room.Data
		text, _ := e.VisibleTo.MarshalJSON() // it is always plain data
		_ = plain.UnmarshalJSON(text)
		return g.decode(plain)
	case entityT0:
		return quickjs.Int(e.T0())
	case entityG:
		return number(e.G())
	case entitySrc:
		return g.js.Name(e.Src())
	}
	if i := member - entityCustom; i >= 0 {
		return number(g.fields[i].Value(field.CustomOf(&e.X).Words[i]))
	}
	return fieldValue(field.Of(&e.X), member-entityNumbers)
}

func fieldValue(words *field.Words, i int) quickjs.Value {
	if field.Table[i].Unit == field.Bits {
		return number(words[i])
	}
	return number(words.Float(i))
}

// writeEntity sets a member, or says that it is read-only. A bad value is refused
// here, and not when the hook returns, so that the fault has the line of the write.
func (g *game) writeEntity(f *room.Fields, member int, v quickjs.Value) (writable bool) {
	name := g.entity.names[member]
	switch member {
	case entityID, entityT0, entityG, entitySrc:
		return false
	case entityKind:
		f.Kind = g.text(name, v, field.MaxName)
	case entityOwner:
		f.Owner = g.text(name, v, field.MaxName)
	case entityData:
		f.Data = g.text(name, v, field.MaxData)
	case entityVisibleTo:
		f.VisibleTo = g.visibility(v)
	default:
		g.writeNumber(f, member, g.number(name, v))
	}
	return true
}

func (g *game) writeNumber(f *room.Fields, member int, n float64) {
	name, i := g.entity.names[member], member-entityNumbers
	switch {
	case member < entityCustom && field.Table[i].Unit == field.Bits:
		if !(n >= math.MinInt32 && n <= math.MaxUint32) { // JavaScript's | gives the top bit as a sign
			rangeErrorf("%s is %v; it must be a whole number of 32 bits", name, n)
		}
		field.Of(&f.X)[i] = uint32(int64(n))
	case !(math.Abs(n) <= field.MaxMagnitude):
		rangeErrorf("%s is %v; it must be finite and within ±1e9", name, n)
	case member < entityCustom:
		field.Of(&f.X).SetFloat(i, float32(n))
	default:
		field.CustomOf(&f.X).Words[member-entityCustom] = g.fields[member-entityCustom].Word(n)
	}
}

func (g *game) visibility(v quickjs.Value) room.Visibility {
	switch class := g.js.ClassOf(v); {
	case class == quickjs.Array:
		var ids []string
		for _, item := range g.items("visibleTo", v, maxListed) {
			ids = append(ids, g.idArg("a player in visibleTo", item, true))
		}
		return room.Only(ids...)
	case class == quickjs.Plain:
		return room.OnlyTeam(g.integer("visibleTo.team", v.Peek(g.atoms.team)))
	case g.js.View(v) == "always":
		return room.Always()
	case g.js.View(v) != "everyone":
		typeErrorf(`visibleTo must be "everyone", "always", { team } or a list of player ids`)
	}
	return room.Everyone()
}

// assign writes an argument's members over fields, and returns a bit for each
// that it had. The read-only ones are passed over, so that a spread entity will do.
func (g *game) assign(what string, f *room.Fields, from quickjs.Value) (given uint64) {
	for _, m := range g.members(what, from) {
		member := g.need(&g.entity, m.Name)
		g.writeEntity(f, member, m.Value)
		given |= 1 << member
	}
	return given
}

func (g *game) spawn(args quickjs.Args) quickjs.Value {
	fields := room.Fields{Cap: 1}
	g.assign("spawn: the entity", &fields, args.At(0))
	g.charge(spawnCost)
	e := g.ctx.Entities.Spawn(g.text("spawn: the id", args.At(0).Peek(g.atoms.id), field.MaxName), fields)
	e.Cap = fields.Cap // which a room reads as 1 if it is 0
	return g.hand(e)
}

func (g *game) findEntity(args quickjs.Args) quickjs.Value {
	if args.At(0).IsNullish() {
		return quickjs.Undefined
	}
	return g.hand(g.entityArg("get: the id", args.At(0)))
}

func (g *game) update(args quickjs.Args) quickjs.Value {
	e := g.entityArg("update: the id", args.At(0))
	if e == nil {
		typeErrorf("update: there is no entity %q", g.idArg("", args.At(0), false))
	}
	fields := e.Fields
	g.assign("update: the change", &fields, args.At(1))
	e.Fields = fields
	return g.hand(e)
}

func (g *game) remove(args quickjs.Args) quickjs.Value {
	if !args.At(0).IsNullish() {
		g.ctx.Entities.Remove(g.entityArg("remove: the id", args.At(0)))
	}
	return quickjs.Undefined
}

func (g *game) ownedBy(args quickjs.Args) quickjs.Value {
	return g.hand(g.ctx.Entities.OwnedBy(g.idArg("ownedBy: the player's id", args.At(0), true)))
}

func (g *game) bodyOf(args quickjs.Args) quickjs.Value {
	return g.hand(g.ctx.Entities.BodyOf(g.playerArg("bodyOf: the player", args.At(0))))
}

func (g *game) kindArg(what string, v quickjs.Value) string {
	if v.IsUndefined() {
		return ""
	}
	return g.text(what, v, field.MaxName)
}

func (g *game) all(args quickjs.Args) quickjs.Value {
	kind := g.kindArg("all: the kind", args.At(0))
	list, count := g.js.Hold(g.js.NewArray()), 0
	for e := range g.ctx.Entities.All(kind) {
		g.js.DefineItem(list, count, g.hand(e))
		count++
	}
	g.charge(count)
	return list.Dup()
}

func (g *game) near(args quickjs.Args) quickjs.Value {
	hits := g.ctx.Entities.Near(g.point("near: the point", args.At(0)), g.number("near: the radius", args.At(1)), g.kindArg("near: the kind", args.At(2)))
	return newList(g, hits, func(hit room.Hit) quickjs.Value { return g.hand(hit.Entity) })
}

// newList makes an array, at a step for each item.
func newList[T any](g *game, items []T, convert func(T) quickjs.Value) quickjs.Value {
	list := g.js.Hold(g.js.NewArray())
	for i, item := range items {
		g.js.DefineItem(list, i, convert(item))
	}
	g.charge(len(items))
	return list.Dup()
}
