package ball

import "fmt"

// Params tune a ball. Start from [Defaults], since 0 is a value like any other.
type Params struct {
	Radius   float64 // world units
	Gravity  float64 // units a second squared, along -z
	MaxSpeed float64 // units a second
	// Restitution is the share of the speed into a surface that comes back.
	Restitution float64
	// ImpactSpeed is the fastest touch that neither bounces nor loses speed along the
	// surface. Keep it above Gravity times the tick's length.
	ImpactSpeed float64
	// ImpactLoss is the share of the speed along a surface that a bounce takes.
	ImpactLoss float64
	// RollDrag and RollFriction are what rolling takes in a second: a share of the speed, and units a second.
	RollDrag, RollFriction float64
	// Kick is the share of a car's own speed into the ball that a hit adds.
	Kick float64
	// CarRadius and CarHeight are the cars' hull.
	CarRadius, CarHeight float64
}

// Defaults suit those of the vehicle preset.
func Defaults() Params {
	return Params{
		Radius: 90, Gravity: 650, MaxSpeed: 4000, Restitution: 0.6, ImpactSpeed: 60, ImpactLoss: 0.15,
		RollDrag: 0.3, RollFriction: 60, Kick: 0.2, CarRadius: 50, CarHeight: 36,
	}
}

// Check names the first parameter that is out of its range.
func (p Params) Check() error {
	for _, row := range []struct {
		name        string
		value, most float64
		isSize      bool
	}{
		{"Radius", p.Radius, 1e4, true}, {"Gravity", p.Gravity, 1000, false}, {"MaxSpeed", p.MaxSpeed, 1e5, false},
		{"Restitution", p.Restitution, 1, false}, {"ImpactSpeed", p.ImpactSpeed, 1e5, false}, {"ImpactLoss", p.ImpactLoss, 1, false},
		{"RollDrag", p.RollDrag, 10, false}, {"RollFriction", p.RollFriction, 1e5, false}, {"Kick", p.Kick, 10, false},
		{"CarRadius", p.CarRadius, 1e4, true}, {"CarHeight", p.CarHeight, 1e4, true},
	} {
		span, fits := "from 0 to", row.value >= 0
		if row.isSize {
			span, fits = "above 0 and at most", row.value > 0
		}
		if !fits || row.value > row.most {
			return fmt.Errorf("ball: %s is %v; it must be %s %v", row.name, row.value, span, row.most)
		}
	}
	return nil
}
