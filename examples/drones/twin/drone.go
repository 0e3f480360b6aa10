package twin

import (
	"math"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
)

const (
	// Beyond sight of its prey, a drone keeps to the share creep of its speed.
	sight, creep = 10, 0.4
	// reach is how near it rams a player from.
	reach        = 0.75
	wreckedTicks = 3 * tickHz
	// arrivingTicks are the last of those, in which it shows where it will be.
	arrivingTicks = tickHz
)

// A drone's flags.
const (
	hunting = iota
	wrecked
	arriving
)

type droneProps struct {
	Speed  float64 // metres a second
	Swerve float64 // metres to the left for each one toward its prey
	Points int
}

type droneState struct {
	droneProps
	Home   room.Vec3
	Armour float32
	// Damage is the last tick's hits, and By the lowest seat among them.
	Damage float32
	By     int
	// Away is the ticks until it hunts again.
	Away int
}

// hit is the data of the event of that name, which a drone is sent.
type hit struct {
	By     int
	Damage float32
}

type droneCtx = behavior.Ctx[droneState, droneProps]

// drone spirals in on the nearest player, and comes back at its home once wrecked.
var drone = &behavior.Behavior[droneState, droneProps]{
	Name: "drone",
	Init: func(ctx *droneCtx) {
		*ctx.State = droneState{droneProps: ctx.Props, Home: ctx.Entity.Position(), Armour: ctx.Entity.HP}
	},
	UpdateAll: hunt,
	// Hits add up, and a tie goes to the lower seat, so their order does not matter.
	OnEvent: func(ctx *droneCtx, event behavior.Event) {
		if s := ctx.State; event.Name == "hit" && s.Away == 0 {
			h := behavior.DataOf[hit](event)
			if s.Damage += h.Damage; s.By == 0 || h.By < s.By {
				s.By = h.By
			}
		}
	},
}

func hunt(ctx *droneCtx, dt float64, batch behavior.Batch[droneState]) {
	players := ctx.World.Query(behavior.Query{Tag: "player", ByID: true})
	at, prey := ctx.World.Positions(batch.Entities), ctx.World.Positions(players)
	nearest := ctx.World.NearestMany(at, prey, math.Inf(1))
	for k, e := range batch.Entities {
		s, p := batch.States[k], nearest[k]
		if s.Damage > 0 {
			settleHits(ctx, e, s)
		}
		if s.Away > 0 {
			comeBack(e, s)
			continue
		}
		if p < 0 {
			continue
		}
		way := room.Vec3{X: prey[p].X - at[k].X, Y: prey[p].Y - at[k].Y}
		distance, speed := way.Length(), s.Speed
		if distance <= reach {
			ctx.Events.EmitTo(players[p].ID(), "rammed", nil)
			wreck(ctx, e, s, "#ff5470")
			continue
		}
		if distance > sight {
			speed *= creep
		}
		left := room.Vec3{X: -way.Y, Y: way.X}
		next := at[k].Add(way.Add(left.Scale(s.Swerve)).Scale(speed * dt / distance))
		next.Z = s.Home.Z
		e.SetPosition(next)
	}
}

func settleHits(ctx *droneCtx, e *behavior.Entity, s *droneState) {
	if e.HP = max(0, e.HP-s.Damage); e.HP == 0 {
		ctx.Events.EmitTo("match", "drone-down", kill{s.By, s.Points})
		wreck(ctx, e, s, colours[s.By-1])
	}
	s.Damage, s.By = 0, 0
}

func wreck(ctx *droneCtx, e *behavior.Entity, s *droneState, colour string) {
	count, sound := 8, "pop"
	if s.Points > 1 {
		count, sound = 24, "boom"
	}
	ctx.Particles.Emit("burst", behavior.Spray{At: e.Anchor(), Color: colour, Count: count})
	ctx.Audio.Play(sound, behavior.Sound{At: e.Anchor()})
	e.RemoveTag("drone")
	e.Flags, s.Away = wrecked, wreckedTicks
}

func comeBack(e *behavior.Entity, s *droneState) {
	switch s.Away--; s.Away {
	case arrivingTicks:
		e.Teleport(s.Home)
		e.HP, e.Flags = s.Armour, arriving
	case 0:
		e.AddTag("drone")
		e.Flags = hunting
	}
}
