// Package rounded rounds its product, which stops the compiler from fusing it.
package rounded

func Add(x, y, z float64) float64 { return float64(x*y) + z }
