package sandbox

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// maxTopics is the most event types that a bot may listen for.
const maxTopics = 1024

// Session is a client's, which this package may not import.
type Session interface {
	ID() string
	Tick() float64
	TickHz() int
	Me() *room.EntityState
	Entities() []room.EntityState
	Shared() room.Data
	Private() room.Data
	World() *collide.World
	SetAxis(name string, v float32) error
	Send(name string, data any) error

	// Roster and Measures are plain data, as the SDK's players and telemetry.
	Roster() any
	Measures() any
	SetInput(preset.Input)
	Listen(eventType string, atView bool, listener func(data room.Data, id string, tick int)) (stop func())
}

// seat is what a bot's runtime keeps of its session, which is nil while the module is only inspected.
type seat struct {
	Session
	random          func() float64
	stops           map[topic]func()
	heard           []event  // since the last frame
	axes            []string // that the last frame set
	entity          *quickjs.Record
	schema          *field.Schema // that entity was made for
	shared, private document
}

type topic struct {
	eventType string
	atView    bool
}

type event struct {
	topic
	data room.Data
	id   string
	tick int
}

// document is decoded only when it has changed.
type document struct {
	data  room.Data
	value quickjs.Value
	known bool
}

var sessionNatives = []native{
	{"session.id", func(g *game, _ quickjs.Args) quickjs.Value { return g.js.Name(g.seat.ID()) }, false},
	{"session.tick", func(g *game, _ quickjs.Args) quickjs.Value { return number(g.seat.Tick()) }, false},
	{"session.tickHz", func(g *game, _ quickjs.Args) quickjs.Value { return quickjs.Int(g.seat.TickHz()) }, false},
	{"session.players", func(g *game, _ quickjs.Args) quickjs.Value { return g.plain(g.seat.Roster()) }, false},
	{"session.telemetry", func(g *game, _ quickjs.Args) quickjs.Value { return g.plain(g.seat.Measures()) }, false},
	{"session.shared", func(g *game, _ quickjs.Args) quickjs.Value { return g.document(&g.seat.shared, g.seat.Shared()) }, false},
	{"session.private", func(g *game, _ quickjs.Args) quickjs.Value { return g.document(&g.seat.private, g.seat.Private()) }, false},
	{"session.me", func(g *game, _ quickjs.Args) quickjs.Value { return g.drawn(g.seat.Me()) }, false},
	{"session.entities", (*game).allDrawn, false},
	{"session.solids", (*game).solids, false},
	{"session.hasAxis", (*game).hasAxis, false},
	{"session.steer", (*game).steer, false},
	{"session.send", (*game).send, false},
	{"session.listen", (*game).listen, false},
	{"session.heard", (*game).heard, false},
}

// plain makes a script's value of a Go one.
func (g *game) plain(v any) quickjs.Value {
	data, err := room.DataOf(v)
	if err != nil {
		typeErrorf("%v", err)
	}
	return g.decode(data)
}

func (g *game) document(d *document, data room.Data) quickjs.Value {
	if !d.known || !bytes.Equal(d.data, data) {
		decoded := g.options(data)
		g.js.Free(d.value)
		*d = document{data, decoded, true}
	}
	return d.value.Dup()
}

// drawn copies an entity into a plain object.
func (g *game) drawn(e *room.EntityState) quickjs.Value {
	if e == nil {
		return quickjs.Undefined
	}
	js, s, words, custom := g.js, g.seat, field.Of(&e.X), field.CustomOf(&e.X)
	if s.entity == nil || s.schema != custom.Schema {
		names := slices.Concat(entityMembers[:entityVisibleTo], entityMembers[entityT0:], custom.Schema.Names())
		s.entity, s.schema = js.NewRecord(strings.Join(names, " ")), custom.Schema
	}
	values := append(make([]quickjs.Value, 0, entityCustom+field.MaxCustom), js.Name(e.ID), js.Name(e.Kind), js.Name(e.Owner))
	for i := range words {
		values = append(values, fieldValue(words, i))
	}
	values = append(values, js.Name(e.Data), quickjs.Int(e.T0), number(e.G), js.Name(e.Src))
	for i, word := range custom.Used() {
		values = append(values, number(s.schema.Fields[i].Value(word)))
	}
	return js.Fill(s.entity, values...)
}

// allDrawn is given the own body's object, so that it is the same one in the list.
func (g *game) allDrawn(args quickjs.Args) quickjs.Value {
	me := g.seat.Me()
	return newList(g, g.seat.Entities(), func(e room.EntityState) quickjs.Value {
		if me != nil && e.ID == me.ID {
			return args.At(0).Dup()
		}
		return g.drawn(&e)
	})
}

// solids costs no steps, since it is asked once for each world, however large.
func (g *game) solids(quickjs.Args) quickjs.Value {
	defer func(steps int) { g.steps = steps }(g.steps)
	spec, lists := g.world().Spec(), g.js.Hold(g.js.NewObject())
	g.js.DefineKey(lists, "boxes", newList(g, spec.Boxes, func(box collide.Box) quickjs.Value { return newList(g, box[:], number) }))
	g.js.DefineKey(lists, "ramps", newList(g, spec.Ramps, func(ramp collide.Ramp) quickjs.Value { return newList(g, ramp[:], number) }))
	return lists.Dup()
}

// hasAxis is asked only of a name that the input lacks, so that axis is rightly 0.
func (g *game) hasAxis(args quickjs.Args) quickjs.Value {
	return quickjs.Bool(g.seat.SetAxis(clip(g.view("an axis", args.At(0)), maxQuoted), 0) == nil)
}

func (s *seat) letGo() {
	for _, name := range s.axes {
		_ = s.SetAxis(name, 0) // it has been set before
	}
	s.axes = s.axes[:0]
	s.SetInput(preset.Input{})
}

func (g *game) steer(args quickjs.Args) quickjs.Value {
	g.seat.letGo()
	var in preset.Input
	for _, m := range g.members("session.input", args.At(0)) {
		name := g.js.Spelling(m.Name)
		n, ok := m.Value.Number()
		if !ok {
			typeErrorf("session.input.%.80s is %s; it must be a number", name, g.js.Describe(m.Value))
		}
		switch name {
		case "moveX":
			in.MoveX = float32(n)
		case "moveY":
			in.MoveY = float32(n)
		case "moveZ":
			in.MoveZ = float32(n)
		case "yaw":
			in.Yaw = float32(n)
		case "pitch":
			in.Pitch = float32(n)
		case "buttons":
			if math.Abs(n) <= math.MaxUint32 {
				in.Buttons = uint32(int64(n))
			}
		default:
			if err := g.seat.SetAxis(clip(name, maxQuoted), float32(n)); err != nil {
				typeErrorf("session.input: %s", respell(err.Error()))
			}
			g.seat.axes = append(g.seat.axes, strings.Clone(name))
		}
	}
	g.seat.SetInput(in)
	return quickjs.Undefined
}

func (g *game) send(args quickjs.Args) quickjs.Value {
	var data any
	if !args.At(1).IsUndefined() {
		data = g.message(args.At(1))
	}
	if err := g.seat.Send(g.text("send: the name", args.At(0), field.MaxData), data); err != nil {
		rangeErrorf("%v", err)
	}
	return quickjs.Undefined
}

func (g *game) listen(args quickjs.Args) quickjs.Value {
	s, t := g.seat, topic{g.text("on: the type", args.At(0), field.MaxName), g.boolean("on: at", args.At(1))}
	if s.stops[t] == nil {
		if len(s.stops) == maxTopics {
			rangeErrorf("on: a bot may listen for %d types of event", maxTopics)
		}
		s.stops[t] = s.Listen(t.eventType, t.atView, func(data room.Data, id string, tick int) {
			s.heard = append(s.heard, event{t, data, id, tick})
		})
	}
	return quickjs.Undefined
}

func (g *game) heard(quickjs.Args) quickjs.Value {
	return newList(g, g.seat.heard, func(e event) quickjs.Value {
		data := g.decode(e.data)
		parts := []quickjs.Value{g.js.Name(e.eventType), quickjs.Bool(e.atView), data, g.js.NewString(e.id), quickjs.Int(e.tick)}
		return newList(g, parts, func(part quickjs.Value) quickjs.Value { return part })
	})
}
