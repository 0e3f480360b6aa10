package moba

import (
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

// Dash is the one button.
const Dash = 1

const (
	walkSpeed    = 6
	dashSpeed    = 22
	dashLength   = 4          // inputs
	dashCooldown = 3 * second // inputs

	// The field's edges, from its middle.
	halfLength = 33
	halfWidth  = 12
)

// obstacle is a circle that heroes walk around. Shots fly over it.
type obstacle struct{ x, y, radius float64 }

// obstacles are the two towers and four ponds.
var obstacles = [...]obstacle{
	{-towerPost, 0, towerRadius}, {towerPost, 0, towerRadius},
	{-11, 7, 2.5}, {11, -7, 2.5}, {-5, -7.5, 2}, {5, 7.5, 2},
}

// Prediction is what a Go client needs to predict its hero.
func Prediction() client.Prediction {
	return client.Prediction{Step: Move, Fields: []string{"x", "y", "vx", "vy", "yaw", dashField, dashWaitField}}
}

// Move is a hero's step, on the server and in prediction. All that it remembers is
// on the body, so a client can replay it. page/step.ts is its twin, to the bit.
func Move(body *room.Fields, in room.Input, dt float64, _ *collide.World) {
	body.Yaw = in.Yaw
	ready := countDown(body, dashWaitField) == 0
	if countDown(body, dashField) == 0 {
		steer(body, in, ready && in.Held(Dash))
	}
	body.SetPosition(confine(body.Position().Add(body.Velocity().Scale(dt))))
}

// steer walks, or starts a dash: along the stick, or along the aim if the stick is at rest.
func steer(body *room.Fields, in room.Input, dash bool) {
	stick := room.Vec3{X: float64(in.MoveX), Y: float64(in.MoveY)}
	if !dash {
		body.SetVelocity(stick.Scale(walkSpeed / max(1, stick.Length())))
		return
	}
	if stick.Length() == 0 {
		stick = room.Aim(in.Yaw, 0)
	}
	body.SetVelocity(stick.Scale(dashSpeed / stick.Length()))
	body.SetInt(dashField, dashLength)
	body.SetInt(dashWaitField, dashCooldown)
}

// confine moves a point out of the obstacles and into the field.
func confine(at room.Vec3) room.Vec3 {
	for _, o := range obstacles {
		centre, clearance := room.Vec3{X: o.x, Y: o.y}, o.radius+heroRadius
		if out := at.Sub(centre); out.Length() > 0 && out.Length() < clearance {
			at = centre.Add(out.Scale(clearance / out.Length()))
		}
	}
	return room.Vec3{X: max(-halfLength, min(halfLength, at.X)), Y: max(-halfWidth, min(halfWidth, at.Y))}
}
