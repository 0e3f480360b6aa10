package sandbox

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/stride"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

const (
	maxLogs    = 256 // lines in a tick
	maxLogLine = 4 << 10
	// maxListed is the most kinds or players that one argument may list.
	maxListed = 1024
	// bytesPerStep is how much data passes in or out for one step of the budget.
	bytesPerStep = 4
)

// natives are all that a script can reach outside itself.
var natives = slices.Concat(mathNatives(), fixedNatives, sessionNatives, sceneNatives, physicsNatives, []native{
	{"host.log", (*game).log, true},
	{"host.now", (*game).now, true},
	{"host.freeze", (*game).freeze, true},
	{"bound.wallMs", (*game).wallMs, true},
	{"bound.stride", (*game).noteStride, true},
	{"Math.random", (*game).random, false},

	{"get.players", (*game).players, false},
	{"get.options", func(g *game, _ quickjs.Args) quickjs.Value { return g.options(g.ctx.Options) }, false},
	{"get.config", (*game).config, false},
	{"ctx.random", (*game).random, false},
	{"ctx.between", (*game).between, false},
	{"ctx.player", (*game).findPlayer, false},
	{"ctx.team", (*game).team, false},
	{"ctx.emit", (*game).emit, false},
	{"ctx.effect", (*game).effect, false},
	{"ctx.kick", (*game).kick, false},
	{"ctx.close", (*game).closeRoom, false},
	{"ctx.lock", (*game).lock, false},
	{"ctx.setMetadata", (*game).setMetadata, false},
	{"ctx.report", (*game).report, false},
	{"ctx.restart", (*game).restart, false},

	{"entities.spawn", (*game).spawn, false},
	{"entities.get", (*game).findEntity, false},
	{"entities.update", (*game).update, false},
	{"entities.remove", (*game).remove, false},
	{"entities.ownedBy", (*game).ownedBy, false},
	{"entities.bodyOf", (*game).bodyOf, false},
	{"entities.all", (*game).all, false},
	{"entities.near", (*game).near, false},

	{"projectiles.launch", (*game).launch, false},
	{"projectiles.at", (*game).flight, false},
	{"projectiles.sweep", (*game).sweep, false},
	{"rewind.hitscan", (*game).hitscan, false},
	{"rewind.at", (*game).seen, false},
	{"get.origin", func(g *game, _ quickjs.Args) quickjs.Value { return g.newPoint(g.ctx.Rewind.Origin()) }, false},

	{"world.raycast", (*game).raycast, false},
	{"world.sphereContacts", (*game).sphereContacts, false},
	{"world.sweepSphere", (*game).sweepSphere, false},
	{"world.sweepHull", (*game).sweepHull, false},
	{"get.hash", func(g *game, _ quickjs.Args) quickjs.Value { return number(g.world().Hash()) }, false},
})

func (g *game) freeze(args quickjs.Args) quickjs.Value {
	g.js.Freeze(args)
	return quickjs.Undefined
}

func (g *game) log(args quickjs.Args) quickjs.Value {
	if g.logged++; g.logged <= maxLogs {
		g.logs = append(g.logs, clip(g.js.Text(args.At(0)), maxLogLine))
	} else if g.logged == maxLogs+1 {
		g.logs = append(g.logs, fmt.Sprintf("this tick has logged %d lines, and the rest are left out", maxLogs))
	}
	return quickjs.Undefined
}

// now is the whole milliseconds from the room's opening to the tick being stepped.
func (g *game) now(quickjs.Args) quickjs.Value {
	if g.seat != nil && g.seat.Session != nil {
		return number(math.Floor(g.seat.Tick() * 1000 / float64(g.seat.TickHz())))
	}
	if g.ctx == nil {
		return quickjs.Int(0)
	}
	return quickjs.Int(g.ctx.Tick * 1000 / int(math.Round(1/g.ctx.DT)))
}

func (g *game) wallMs(quickjs.Args) quickjs.Value {
	g.skew += g.leap
	return number(g.skew + float64(time.Since(startup))/float64(time.Millisecond))
}

// SkewClock has wallMs leap an hour at each reading, as if on the slowest of machines.
// A branch on how long something took then goes its other way.
func (g *game) SkewClock() { g.leap = float64(time.Hour.Milliseconds()) }

// noteStride is the host's stride, which sdk/sim/host.ts describes.
func (g *game) noteStride(args quickjs.Args) quickjs.Value {
	field, move := g.text("the field", args.At(0), 16), g.number("the move", args.At(1))
	if stride.Watched() {
		stride.Tell(stride.Stride{Field: field, Move: move, Source: g.program.locate(g.js.Stack(args.At(2))).String()})
	}
	return quickjs.Undefined
}

func (g *game) random(quickjs.Args) quickjs.Value {
	if g.seat != nil {
		return number(g.seat.random())
	}
	return number(g.ctx.Random())
}

func (g *game) between(args quickjs.Args) quickjs.Value {
	return number(g.ctx.Between(g.number("between: low", args.At(0)), g.number("between: high", args.At(1))))
}

func (g *game) emit(args quickjs.Args) quickjs.Value {
	eventType, to := g.text("emit: the type", args.At(0), field.MaxName), args.At(2)
	if to.IsUndefined() {
		g.ctx.Emit(eventType, g.message(args.At(1)))
		return quickjs.Undefined
	}
	listeners := g.listeners[:0]
	switch g.js.ClassOf(to) {
	case quickjs.Array:
		for _, one := range g.items("emit: to", to, maxListed) {
			listeners = append(listeners, g.playerArg("emit: a listener", one))
		}
	case quickjs.Plain:
		listeners = append(listeners, g.ctx.Team(g.teamIn("emit: to", to))...)
	default:
		listeners = append(listeners, g.playerArg("emit: to", to))
	}
	g.listeners = listeners
	g.ctx.EmitTo(eventType, g.message(args.At(1)), listeners...)
	return quickjs.Undefined
}

func (g *game) effect(args quickjs.Args) quickjs.Value {
	g.ctx.Effect(g.text("effect: the source", args.At(0), field.MaxData), g.text("effect: the type", args.At(1), field.MaxName), g.message(args.At(2)))
	return quickjs.Undefined
}

func (g *game) teamIn(what string, v quickjs.Value) int {
	g.only(what, v, "team")
	return g.integer("team", v.Peek(g.atoms.team))
}

func (g *game) kick(args quickjs.Args) quickjs.Value {
	g.ctx.Kick(g.playerArg("kick: the player", args.At(0)))
	return quickjs.Undefined
}

func (g *game) closeRoom(quickjs.Args) quickjs.Value {
	g.ctx.Close()
	return quickjs.Undefined
}

func (g *game) lock(args quickjs.Args) quickjs.Value {
	g.ctx.Lock(args.At(0).IsUndefined() || g.boolean("lock: on", args.At(0)))
	return quickjs.Undefined
}

func (g *game) setMetadata(args quickjs.Args) quickjs.Value {
	g.ctx.SetMetadata(g.message(args.At(0)))
	return quickjs.Undefined
}

func (g *game) report(args quickjs.Args) quickjs.Value {
	g.ctx.Report(g.text("report: the name", args.At(0), field.MaxData), g.message(args.At(1)))
	return quickjs.Undefined
}

func (g *game) restart(args quickjs.Args) quickjs.Value {
	var options any
	if !args.At(0).IsUndefined() {
		options = g.message(args.At(0))
	}
	g.ctx.Restart(options)
	return quickjs.Undefined
}

// options are a round's, and {} if there are none.
func (g *game) options(data room.Data) quickjs.Value {
	if decoded := g.decode(data); !decoded.IsNullish() {
		return decoded
	}
	return g.js.NewObject()
}
