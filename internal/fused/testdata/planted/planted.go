// Package planted holds each form of fused operation, one a line.
package planted

func Add(x, y, z float64) float64     { return x*y + z }
func Sub(x, y, z float64) float64     { return z - x*y }
func SubFrom(x, y, z float64) float64 { return x*y - z }
func Negated(x, y, z float64) float64 { return -(x * y) - z }
func Single(x, y, z float32) float32  { return x*y + z }
