package twin

import "github.com/sametick/sametick/behavior"

const (
	blasterRange = 8
	shotTicks    = 8

	pulseButton = 1
	pulseRadius = 5
	pulseTicks  = 4 * tickHz
	pulseDamage = 6
)

// blasterState is the ticks until each is ready.
type blasterState struct{ Shot, Pulse int }

type blasterCtx = behavior.Ctx[blasterState, behavior.None]

// blaster fires by itself at the nearest drone. Its pulse wrecks all that are near.
var blaster = &behavior.Behavior[blasterState, behavior.None]{
	Name: "blaster",
	Init: func(ctx *blasterCtx) { ctx.Entity.SetFloat("charge", 1) },
	Update: func(ctx *blasterCtx, _ float64) {
		s := ctx.State
		if s.Shot = max(0, s.Shot-1); s.Pulse > 0 {
			s.Pulse--
			ctx.Entity.SetFloat("charge", float32(1-float64(s.Pulse)/pulseTicks))
		}
		if !ctx.Entity.HasTag("player") {
			return
		}
		if s.Shot == 0 {
			shoot(ctx)
		}
		if in := ctx.Input(); s.Pulse == 0 && (in.Held(pulseButton) || in.Pressed(pulseButton)) {
			pulse(ctx)
		}
	},
}

func shoot(ctx *blasterCtx) {
	e := ctx.Entity
	// The simulated pose picks the target. The drawn one only places the beam.
	muzzle := e.Animator().Bone("muzzle").Position
	for _, target := range ctx.World.QueryNear(muzzle, blasterRange, behavior.Query{Tag: "drone", Limit: 1}) {
		ctx.Events.EmitTo(target.ID(), "hit", hit{e.Player(), 1})
		ctx.Particles.Emit("beam", behavior.Spray{At: e.Animator().Drawn("muzzle"), To: target.Anchor(), Color: colours[e.Player()-1]})
		ctx.Audio.Play("shot", behavior.Sound{At: e.Anchor()})
		ctx.State.Shot = shotTicks
	}
}

func pulse(ctx *blasterCtx) {
	e := ctx.Entity
	for _, target := range ctx.World.QueryNear(e.Position(), pulseRadius, behavior.Query{Tag: "drone"}) {
		ctx.Events.EmitTo(target.ID(), "hit", hit{e.Player(), pulseDamage})
	}
	ctx.Particles.Emit("pulse", behavior.Spray{Color: colours[e.Player()-1], Scale: pulseRadius})
	ctx.Audio.Play("pulse", behavior.Sound{At: e.Anchor()})
	ctx.State.Pulse = pulseTicks
	e.SetFloat("charge", 0)
}
