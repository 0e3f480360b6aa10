// Package workload is the player of the benchmarks and of `sametick load`.
package workload

import (
	"math"

	"github.com/sametick/sametick/client"
)

const (
	steerEvery = 30 // inputs
	fireEvery  = 15
	turn       = 0.05 // radians an input
)

// NewBot returns a player who picks a new direction every 30 inputs, turns 0.05
// radians an input, and presses button 1 on every 15th, all from random phases.
// Its choices follow the count of inputs, so it plays alike at any frame rate.
func NewBot() client.Bot {
	var steerPhase, firePhase, steered, fired int
	var firstYaw float64
	started := false
	return func(s *client.Session, random func() float64) {
		next := s.Telemetry().InputsSent + 1
		if !started {
			steerPhase, firePhase = int(random()*steerEvery), int(random()*fireEvery)
			firstYaw, steered, started = random()*2*math.Pi, -1, true
		}
		if leg := (next + steerPhase) / steerEvery; leg != steered {
			sin, cos := math.Sincos(random() * 2 * math.Pi)
			s.Input.MoveX, s.Input.MoveY, steered = float32(cos), float32(sin), leg
		}
		s.Input.Yaw, s.Input.Buttons = float32(math.Remainder(firstYaw+turn*float64(next), 2*math.Pi)), 0
		if shots := (next + firePhase) / fireEvery; shots != fired {
			s.Input.Buttons, fired = 1, shots
		}
	}
}
