package preset

import "math"

const (
	halfTurn    = float32(math.Pi)
	quarterTurn = float32(math.Pi / 2)
	buttonMask  = 1<<24 - 1
)

// Input is a player's controls for one step.
type Input struct {
	MoveX, MoveY, MoveZ float32 // the stick, from -1 to 1
	Yaw, Pitch          float32 // the aim, in radians
	Buttons             uint32  // 24 bits
}

// Clean returns the input as a game sees it: the stick held to ±1, yaw wrapped
// to ±π, pitch held to ±π/2, 24 buttons, and 0 for what is not finite.
// Cleaning twice changes nothing more.
func (in Input) Clean() Input {
	return Input{
		MoveX: hold(in.MoveX, 1), MoveY: hold(in.MoveY, 1), MoveZ: hold(in.MoveZ, 1),
		Yaw: wrapAngle(in.Yaw), Pitch: hold(in.Pitch, quarterTurn),
		Buttons: in.Buttons & buttonMask,
	}
}

// hold keeps v within ±limit. What is not finite, and -0, become 0.
func hold(v, limit float32) float32 {
	switch {
	case v == 0 || v-v != 0:
		return 0
	case v > limit:
		return limit
	case v < -limit:
		return -limit
	}
	return v
}

func wrapAngle(angle float32) float32 {
	if angle < -halfTurn || angle > halfTurn {
		a := float64(angle)
		angle = float32(a - float64(2*math.Pi*math.Floor((a+math.Pi)/(2*math.Pi))))
	}
	return hold(angle, halfTurn)
}
