package behavior

import (
	"math"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/sim/detmath"
)

// Playing is a clip that [Animator.Play] started.
type Playing struct {
	Clip string
	// Start is the room's tick at its beginning.
	Start int
	Speed float64
}

// Animator plays the clips of an entity's rig. A clip's time follows from the tick, so it costs nothing until it is asked.
type Animator struct {
	_      value.Handle
	entity *Entity
}

func (a *Animator) rig() *skeleton { return a.entity.stage.plan.rigs[a.entity.template.Rig] }

func (a *Animator) playing() Playing {
	e := a.entity
	if playing, has := e.stage.game.View.Animations[e.id]; has {
		return playing
	}
	return Playing{e.template.Clip, e.record().Born, 1}
}

// Clip is the one that is playing, or empty.
func (a *Animator) Clip() string { return a.playing().Clip }

// Time is the seconds into it.
func (a *Animator) Time() float64 {
	_, time := a.now()
	return time
}

func (a *Animator) now() (*motion, float64) {
	playing, ctx := a.playing(), a.entity.stage.room
	m := a.rig().clips[playing.Clip]
	if m == nil {
		return nil, 0
	}
	time := float64(ctx.Tick-playing.Start) * playing.Speed / float64(ctx.Config.TickHz)
	if m.loop {
		return m, time - mul(m.duration, math.Floor(time/m.duration))
	}
	return m, min(time, m.duration)
}

// Play starts a clip from its beginning, unless it is playing at that speed already. The usual speed is 1.
func (a *Animator) Play(clip string, speed float64) {
	if now := a.playing(); now.Clip != clip || now.Speed != speed || clip == "" {
		a.Restart(clip, speed)
	}
}

// Restart is Play, but always from the beginning.
func (a *Animator) Restart(clip string, speed float64) {
	_, err := among(clip, a.rig().clips)
	require("the clip", err)
	require("the clip's speed", checkSize(speed))
	if e := a.entity; !e.gone {
		e.stage.view().Animations[e.id] = Playing{clip, e.stage.room.Tick, speed}
	}
}

func (a *Animator) joint(bone string) *joint {
	j, err := among(bone, a.rig().bones)
	require("the bone", err)
	return j
}

// Bone is the simulated pose, in the world, as its clip has it on this tick.
func (a *Animator) Bone(name string) Pose {
	m, time := a.now()
	half := float64(float64(a.entity.Yaw) / 2)
	return a.joint(name).pose(m, time, Pose{a.entity.Position(), Quat{0, 0, detmath.Sin(half), detmath.Cos(half)}})
}

// Drawn is a bone as each page draws it. Only an effect takes it.
func (a *Animator) Drawn(bone string) Anchor {
	a.joint(bone)
	return Anchor{given: true, entity: a.entity, bone: bone}
}
