package sandbox

import (
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/spatial"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

type hook int

const (
	setup hook = iota
	initialise
	onAdmit
	onJoin
	onLeave
	onInput
	onCommand
	onMessage
	step
	onClose
	hookCount
)

var hookNames = [hookCount]string{"setup", "init", "onAdmit", "onJoin", "onLeave", "onInput", "onCommand", "onMessage", "step", "onClose"}

// game is a program in one room, or as a bot in one seat.
type game struct {
	program *Program
	js      *quickjs.Runtime // nil until it has started, and once it is released
	seat    *seat            // nil in a room
	realm
	limits

	module quickjs.Value
	hooks  [hookCount]quickjs.Value
	chosen room.Config // by the last Config or Setup

	ctx     *room.Ctx     // while a hook that has one runs
	runs    int           // counts those hooks
	subject *room.Player  // whom the hook is about; they may have no seat
	seated  quickjs.Value // ctx.players, once this hook has asked
	logs    []string      // not yet given to the room

	skew, leap float64 // ms: how far wallMs is ahead, and what each reading adds to that

	handles  handles
	entity   layout
	player   layout
	fields   []field.Spec
	axes     int
	input    *quickjs.Record // nil before the first Init
	private  map[string]quickjs.Value
	interned map[string]string

	// Scratch space, so that a tick allocates little.
	outgoing     quickjs.Value
	writeMessage value.Writer
	listed       []quickjs.Member
	kinds        []string
	listeners    []*room.Player
	index        spatial.Index
	physics      physicsScratch
}

var _ backstage.Guest = (*game)(nil)

// Config also starts the runtime, since it is the first thing that a room asks.
func (g *game) Config() room.Config {
	if g.js == nil && g.stopped == nil {
		if failed := g.start(); failed != nil {
			panic(backstage.Failure{Err: failed, Source: g.program.orEntry(failed.at).String(), Fatal: true})
		}
	}
	g.chosen = g.program.config
	return g.chosen
}

// Declares always has Init, in which the game learns its room's fields.
func (g *game) Declares(name string) (source string, has bool) {
	h := slices.IndexFunc(hookNames[:], func(own string) bool { return strings.EqualFold(own, name) })
	if h < 0 || g.program.hooks[h] == "" {
		return g.program.entry, hook(h) == initialise
	}
	return g.program.hooks[h], true
}

func (g *game) Release() {
	if g.js != nil {
		g.js.Close()
	}
	g.js, g.stopped, g.reported = nil, errReleased, true
}

// call runs a hook, whose failure is a fault. Once the room has heard of a fatal one, it does nothing.
func (g *game) call(h hook, ctx *room.Ctx, about *room.Player, body func() quickjs.Value) {
	if g.reported {
		return
	}
	budget := g.program.options.Steps
	if h == initialise {
		budget = g.program.longBudget()
	}
	g.subject = about
	g.runs++
	failed := g.run(ctx, budget, body)
	g.subject = nil
	for _, line := range g.logs {
		ctx.Log(line)
	}
	g.logs = g.logs[:0]
	if failed != nil {
		g.reported = failed.fatal
		panic(g.failure(failed, h))
	}
}

// invoke calls a hook of the module's, with ctx and then arguments that it takes over.
func (g *game) invoke(h hook, args ...quickjs.Value) quickjs.Value {
	all := [4]quickjs.Value{g.context}
	for i, arg := range args {
		all[1+i] = g.js.Hold(g.check(arg))
	}
	return g.js.Call(g.hooks[h], g.module, all[:1+len(args)]...)
}

func (g *game) Init(ctx *room.Ctx) {
	g.call(initialise, ctx, nil, func() quickjs.Value {
		if g.input == nil {
			g.learnRoom()
		}
		if g.hooks[initialise].IsUndefined() {
			return quickjs.Undefined
		}
		return g.invoke(initialise)
	})
	if g.js != nil {
		g.js.Tally()
	}
}

// learnRoom notes what is fixed for a room's life.
func (g *game) learnRoom() {
	js, names := g.js, slices.Clone(entityMembers)
	for _, f := range g.chosen.Fields {
		g.fields, names = append(g.fields, field.Spec{Name: f.Name, Int: f.Type == room.I32}), append(names, f.Name)
	}
	g.entity, g.player = newLayout(js, names), newLayout(js, playerMembers)
	g.axes, g.input = len(g.chosen.Inputs), js.NewRecord("seq count moveX moveY moveZ yaw pitch buttons "+strings.Join(g.chosen.Inputs, " "))
	js.Poke(g.context, js.Atom("dt"), quickjs.Number(g.ctx.DT))
	named := g.member(g.context, "room")
	js.Poke(named, g.atoms.id, js.NewString(g.ctx.Room.ID))
	js.Poke(named, js.Atom("code"), js.NewString(g.ctx.Room.Code))
}

func (g *game) OnAdmit(ctx *room.Ctx, p *room.Player) (refusal string) {
	refusal = "the game has stopped"
	g.call(onAdmit, ctx, p, func() quickjs.Value {
		answer := g.js.Hold(g.check(g.invoke(onAdmit, g.handPlayer(p))))
		if !answer.IsString() && !answer.IsNullish() {
			typeErrorf("onAdmit returned %s; return a string to refuse, or nothing to admit", g.js.Describe(answer))
		}
		refusal = strings.ToValidUTF8(g.js.Text(answer), "\uFFFD")
		return quickjs.Undefined
	})
	return refusal
}

func (g *game) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.call(onJoin, ctx, p, func() quickjs.Value { return g.invoke(onJoin, g.handPlayer(p)) })
}

func (g *game) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	g.call(onLeave, ctx, p, func() quickjs.Value { return g.invoke(onLeave, g.handPlayer(p), g.js.Name(string(reason))) })
}

func (g *game) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	g.call(onInput, ctx, p, func() quickjs.Value {
		const fixed = 8
		values := [fixed + field.MaxAxes]quickjs.Value{
			quickjs.Int(in.Seq), quickjs.Int(in.Count), number(in.MoveX), number(in.MoveY), number(in.MoveZ), number(in.Yaw), number(in.Pitch), number(in.Buttons),
		}
		for i := range g.axes {
			values[fixed+i] = number(in.Axes[i])
		}
		return g.invoke(onInput, g.js.Name(p.ID), g.js.Fill(g.input, values[:fixed+g.axes]...))
	})
}

func (g *game) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	g.call(onCommand, ctx, p, func() quickjs.Value {
		decoded := g.decode(data)
		return g.invoke(onCommand, g.js.Name(p.ID), g.js.NewString(name), decoded)
	})
}

func (g *game) OnMessage(ctx *room.Ctx, name string, data room.Data) {
	g.call(onMessage, ctx, nil, func() quickjs.Value {
		decoded := g.decode(data)
		return g.invoke(onMessage, g.js.NewString(name), decoded)
	})
}

func (g *game) Step(ctx *room.Ctx) {
	g.call(step, ctx, nil, func() quickjs.Value { return g.invoke(step) })
}

func (g *game) OnClose(ctx *room.Ctx) {
	g.call(onClose, ctx, nil, func() quickjs.Value { return g.invoke(onClose) })
}

func number[T float32 | float64 | uint32](n T) quickjs.Value { return quickjs.Number(float64(n)) }
