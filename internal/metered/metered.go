// Package metered lets the host of a script bound what its physics worlds cost. It keeps that out of
// sim/physics's public interface, since a world that is cut short gives wrong results.
package metered

// World is the costs of a physics world.
type World interface {
	// Meter counts work anew, in units of roughly a tenth of a microsecond. Once that passes most, steps and
	// queries end early: their results are wrong, but the world stays valid. With 0 there is no bound.
	Meter(most int)
	// Work is what steps and queries have done since Meter.
	Work() int
	// Slots is the length of the lists that adding, removing or copying may go through.
	Slots() int
	// Footprint is about how many bytes the world holds, scratch space included.
	Footprint() int
}

// Of takes a *physics.World. That package sets it as it loads, and it never changes.
var Of func(world any) World
