package preset

import "math"

// π/2 in two slices. The first has 33 bits, so its product with a count below 2^20 is exact.
const (
	quarterUpper = 1.5707963267341256
	quarterLower = 6.077100506506192e-11
)

// PSin is the sine that the vehicle turns by, with the same bits on every
// machine. Within ±1e6 radians it is off by under 1e-15. It is a few lines,
// which every page can afford; detmath.Sin is for any angle.
func PSin(angle float64) float64 { return sine(angle, 0) }

// PCos is the cosine that goes with PSin.
func PCos(angle float64) float64 { return sine(angle, 1) }

// sine returns the sine of an angle plus some quarter turns, by Taylor's series about the nearest quarter turn.
func sine(angle, quarters float64) float64 {
	nearest := math.Floor(angle/quarterUpper + 0.5)
	rest := max(-1, min(1, angle-float64(nearest*quarterUpper)-float64(nearest*quarterLower)))
	quarters += nearest
	quarters -= float64(4 * math.Floor(quarters/4))
	power, lead := 17.0, rest
	if quarters == 1 || quarters == 3 {
		power, lead = 16, 1
	}
	total := 1.0
	for ; power > 1; power -= 2 {
		total = 1 - float64(total*(rest*rest/(power*(power-1))))
	}
	if quarters > 1 {
		lead = -lead
	}
	return float64(lead * total)
}
