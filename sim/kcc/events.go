package kcc

import "strings"

// Events is the set of things that happened in a step.
type Events uint16

// The events. Only [Step3D] has the last three.
const (
	PlatformRide    Events = 1 << iota // a moving platform carried the body
	ElevatorRide                       // the same, for one with a DYPerFrame
	PlatformContact                    // the body landed on a moving platform
	ElevatorContact                    // the same, for one with a DYPerFrame
	CoyoteJump                         // a jump began in the air; always with BufferedJump
	BufferedJump                       // a jump began
	OnSlope                            // the body stands on a slope
	OnStep                             // the body stands on a step
	OneWay                             // the body landed on a one-way platform
	OneWayDrop                         // the body dropped through one
	WallSlide                          // the body touches a wall as it falls
	WallContact                        // the body touches a wall otherwise
	Ledge                              // the world's bounds stopped the body's sideways move
	PhysicsContact                     // a physics body stopped or displaced it
	PhysicsPush                        // it pushed a dynamic body
	PhysicsRide                        // a physics body carried it
)

var eventNames = [...]string{
	"platform-ride", "elevator-ride", "platform-contact", "elevator-contact", "coyote-jump", "buffered-jump", "slope", "step",
	"one-way", "one-way-drop", "wall-slide", "wall-contact", "ledge", "physics-contact", "physics-push", "physics-ride",
}

// Has reports whether any of these events is in the set.
func (e Events) Has(these Events) bool { return e&these != 0 }

// String has the SDK's names, in its order, with a space between two.
func (e Events) String() string {
	var names []string
	for bit, name := range eventNames {
		if e.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func when(condition bool, then, otherwise Events) Events {
	if condition {
		return then
	}
	return otherwise
}
