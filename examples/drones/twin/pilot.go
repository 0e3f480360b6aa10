package twin

import (
	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
)

const (
	hearts          = 5
	knockedOutTicks = 3 * tickHz
	// graceTicks follow a hit, and shieldTicks getting up.
	graceTicks, shieldTicks = tickHz / 2, 2 * tickHz
)

// Bits of a figure's flags. Nothing can hurt it while it has any.
const (
	benched = 1 << iota
	knockedOut
	shielded
)

type pilotProps struct{ Start room.Vec3 }

type pilotState struct {
	Bench           room.Vec3
	Seated, Playing bool
	// Down and Shield are the ticks left of each.
	Down, Shield int
}

type pilotCtx = behavior.Ctx[pilotState, pilotProps]

// pilot is a figure's place and health. While that has the tag player, it fires and drones hunt it.
var pilot = &behavior.Behavior[pilotState, pilotProps]{
	Name: "pilot",
	Init: func(ctx *pilotCtx) { ctx.State.Bench = ctx.Entity.Position() },
	Update: func(ctx *pilotCtx, _ float64) {
		s := ctx.State
		if runsOut(&s.Shield) {
			show(ctx)
		}
		if runsOut(&s.Down) {
			ctx.Entity.HP, s.Shield = hearts, shieldTicks
			ctx.Audio.Play("revive", behavior.Sound{At: ctx.Entity.Anchor()})
			show(ctx)
		}
	},
	Listeners: map[string]func(*pilotCtx, behavior.Event){
		"seat":   func(ctx *pilotCtx, _ behavior.Event) { place(ctx, true, ctx.Props.Start, shieldTicks) },
		"unseat": func(ctx *pilotCtx, _ behavior.Event) { place(ctx, false, ctx.State.Bench, 0) },
		"phase": func(ctx *pilotCtx, event behavior.Event) {
			ctx.State.Playing = behavior.DataOf[string](event) == playing
			show(ctx)
		},
		"rammed": hurt,
	},
}

// runsOut counts ticks down, and says whether this was the last.
func runsOut(ticks *int) bool {
	last := *ticks == 1
	*ticks = max(0, *ticks-1)
	return last
}

func place(ctx *pilotCtx, seated bool, at room.Vec3, shield int) {
	ctx.State.Seated, ctx.State.Down, ctx.State.Shield, ctx.Entity.HP = seated, 0, shield, hearts
	ctx.Entity.Teleport(at)
	show(ctx)
}

func hurt(ctx *pilotCtx, _ behavior.Event) {
	s, e := ctx.State, ctx.Entity
	if e.Flags != 0 {
		return
	}
	sound, count := "hurt", 12
	if e.HP--; e.HP > 0 {
		s.Shield = graceTicks
	} else {
		s.Down, sound, count = knockedOutTicks, "knockout", 40
	}
	ctx.Audio.Play(sound, behavior.Sound{At: e.Anchor()})
	ctx.Particles.Emit("hurt", behavior.Spray{Color: colours[e.Player()-1], Count: count})
	show(ctx)
}

// show makes the figure's flags, tag and controller agree with its state.
func show(ctx *pilotCtx) {
	s, e := ctx.State, ctx.Entity
	if e.Flags = 0; !s.Seated {
		e.Flags |= benched
	}
	if s.Down > 0 {
		e.Flags |= knockedOut
	}
	if s.Shield > 0 {
		e.Flags |= shielded
	}
	if e.Controller().SetEnabled(s.Down == 0); s.Seated && s.Playing && s.Down == 0 {
		e.AddTag("player")
	} else {
		e.RemoveTag("player")
	}
}
