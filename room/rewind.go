package room

import (
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/internal/wire"
)

// Rewind shows a hook what its player saw. In OnInput for an input that holds a
// [LagComp] button, and in OnCommand, that is a moment ago. Otherwise it is the present.
type Rewind struct {
	_    value.Handle
	room *Room
}

// Pose is where an entity was seen.
type Pose struct {
	Position         Vec3
	Yaw, Pitch, Duck float32
	// Epoch is behind the entity's own if it has respawned or jumped since.
	Epoch uint32
}

// Hitscan returns the targets that a ray meets within reach, where the player
// saw them, nearest first. It stops at the world, and never returns the player's own body.
func (rw Rewind) Hitscan(origin, direction Vec3, reach float64, targets Targets) []Hit {
	r := rw.room
	if !finite(origin) || !finite(direction) || !(direction.Length() > 0) || !(reach >= 0) {
		refusef("hitscan: it needs a finite origin, a direction and a reach of 0 or more, not %v, %v and %v", origin, direction, reach)
	}
	if wall, blocked := r.config.World.Raycast(origin, direction, reach); blocked {
		reach = wall.Dist
	}
	return r.cast("hitscan", origin, direction, reach, targets, r.body(r.acting.player), r.acting.view)
}

// At returns an entity as the player saw it.
func (rw Rewind) At(e *Entity) Pose {
	r := rw.room
	if e == r.body(r.acting.player) {
		return r.seenOwn(e)
	}
	return r.seen(e, r.acting.view)
}

// Origin is where the player saw their own feet. Without a body it is zero.
func (rw Rewind) Origin() Vec3 {
	if body := rw.room.body(rw.room.acting.player); body != nil {
		return rw.room.seenOwn(body).Position
	}
	return Vec3{}
}

// pose is a step of history: from its tick on, an entity was like this.
type pose struct {
	Tick             int
	X, Y, Z          float32
	Yaw, Pitch, Duck float32
	Epoch            uint32
}

func poseOf(e *Entity, tick int) pose {
	return pose{tick, e.X, e.Y, e.Z, e.Yaw, e.Pitch, e.Duck, e.Epoch}
}

// blend is what a screen shows between two poses. It never slides across an epoch.
func (a pose) blend(b pose, share float64) Pose {
	if share >= 1 {
		a = b
	}
	if a.Epoch != b.Epoch {
		b = a
	}
	along := func(from, to float32) float64 { return float64(field.Length.Blend(from, to, share)) }
	return Pose{
		Position: vec(along(a.X, b.X), along(a.Y, b.Y), along(a.Z, b.Z)),
		Yaw:      field.Angle.Blend(a.Yaw, b.Yaw, share),
		Pitch:    field.Angle.Blend(a.Pitch, b.Pitch, share),
		Duck:     field.Ratio.Blend(a.Duck, b.Duck, share),
		Epoch:    a.Epoch,
	}
}

// historyTicks is how far back the ticks of a view can lie. Its earlier one may
// precede the oldest moment allowed, by the quarter second that a blend can span.
func (r *Room) historyTicks() int {
	const longestBlendMs = 250
	if r.config.LagComp.MaxMs == 0 {
		return 0
	}
	return (r.config.LagComp.MaxMs+longestBlendMs)*r.config.TickHz/1000 + 1
}

// remember adds this tick to the history of each body that changed.
func (r *Room) remember() {
	if r.history == 0 {
		return
	}
	for _, e := range r.table.changed {
		if e.removed || e.t0 > 0 {
			continue
		}
		// Only a new pose counts, so that the history depends on the state alone
		// and not on which entities happened to be marked.
		if e.past.Len() > 0 && *e.past.Back() == poseOf(e, e.past.Back().Tick) {
			continue
		}
		for e.past.Len() > 1 && e.past.At(1).Tick <= r.tick-r.history {
			e.past.Drop(1)
		}
		e.past.Push(poseOf(e, r.tick))
	}
}

// rememberOwn notes where a player's body is before an input moves it.
func (r *Room) rememberOwn(p *Player, body *Entity) {
	if r.history == 0 {
		return
	}
	for p.trail.Len() >= r.history {
		p.trail.Drop(1)
	}
	p.trail.Push(poseOf(body, r.tick))
}

// seen rebuilds another entity as a view showed it.
func (r *Room) seen(e *Entity, view View) Pose {
	if e.t0 > 0 {
		return Pose{Position: r.ctx.Projectiles.At(e).Position, Epoch: e.Epoch}
	}
	if view.To == 0 || e.past.Len() == 0 {
		return poseOf(e, 0).blend(poseOf(e, 0), 0)
	}
	from, to := r.asSent(poseAt(&e.past, view.From)), r.asSent(poseAt(&e.past, view.To))
	return from.blend(to, float64(view.Share))
}

// poseAt falls back on the oldest pose, where a client also draws a newcomer.
func poseAt(past *ring.Queue[pose], tick int) pose {
	i := past.Len() - 1
	for i > 0 && past.At(i).Tick > tick {
		i--
	}
	return *past.At(i)
}

// asSent rounds a position as the wire does.
func (r *Room) asSent(p pose) pose {
	if step := field.Length.Step(r.config.Precision); step > 0 {
		for _, v := range [...]*float32{&p.X, &p.Y, &p.Z} {
			if steps, ok := wire.Quantise(*v, step); ok {
				*v = wire.Dequantise(steps, step)
			}
		}
	}
	return p
}

// seenOwn rebuilds the acting player's own body, which their client draws
// between two of its inputs.
func (r *Room) seenOwn(body *Entity) Pose {
	trail := &r.acting.player.trail
	behind := min(float64(r.acting.view.Own), float64(trail.Len()))
	whole := int(behind)
	ago := func(inputs int) pose {
		if inputs == 0 || trail.Len() == 0 {
			return poseOf(body, 0)
		}
		return *trail.At(max(0, trail.Len()-inputs))
	}
	return ago(whole).blend(ago(whole+1), behind-float64(whole))
}

// clean makes a view safe to use, whatever wrote the frame.
func (v View) clean(tick int) View {
	if v.From <= 0 || v.To < v.From || v.To >= tick || !(v.Share >= 0 && v.Share <= 1) || !(v.Own >= 0) {
		return View{}
	}
	return v
}
