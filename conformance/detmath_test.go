package conformance

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/detmath"
)

type mathFunction struct {
	name  string
	arity int
	call  func(arguments []float64) float64
}

func mathFunctions() []mathFunction {
	unary := func(name string, f func(float64) float64) mathFunction {
		return mathFunction{name, 1, func(a []float64) float64 { return f(a[0]) }}
	}
	return []mathFunction{
		unary("sin", detmath.Sin), unary("cos", detmath.Cos), unary("tan", detmath.Tan),
		unary("asin", detmath.Asin), unary("acos", detmath.Acos), unary("atan", detmath.Atan),
		unary("sinh", detmath.Sinh), unary("cosh", detmath.Cosh), unary("tanh", detmath.Tanh),
		unary("asinh", detmath.Asinh), unary("acosh", detmath.Acosh), unary("atanh", detmath.Atanh),
		unary("exp", detmath.Exp), unary("expm1", detmath.Expm1), unary("cbrt", detmath.Cbrt),
		unary("log", detmath.Log), unary("log1p", detmath.Log1p), unary("log2", detmath.Log2), unary("log10", detmath.Log10),
		{"atan2", 2, func(a []float64) float64 { return detmath.Atan2(a[0], a[1]) }},
		{"pow", 2, func(a []float64) float64 { return detmath.Pow(a[0], a[1]) }},
		{"hypot", 2, func(a []float64) float64 { return detmath.Hypot(a...) }},
		{"hypot", 3, func(a []float64) float64 { return detmath.Hypot(a...) }},
	}
}

func drawArguments(s *stream, arity int) []float64 {
	arguments := make([]float64, arity)
	for i := range arguments {
		limits := [...]float64{1e-9, 1, 1, 4, 30, 800, 4e6}
		if kind := s.word() % 8; kind < 7 {
			arguments[i] = s.within(limits[kind])
		} else {
			arguments[i] = s.anyF64()
		}
	}
	return arguments
}

func TestDetmathGivesTheVectors(t *testing.T) {
	type vector struct {
		Function  string `json:"function"`
		Arguments []f64  `json:"arguments"`
		Result    f64    `json:"result"`
	}
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, -1, 0.5, 2, -3}
	boundaries := []float64{
		5e-324, 0x1p-1022, 0x1p-54, math.Pi / 4, math.Pi, 8, 22, 27, 50, 1000, 709.75, 710.25, -745, 1 << 20, 1 << 28,
		1e22, math.MaxFloat64,
	}
	var vectors []vector
	s := stream(1)
	for _, f := range mathFunctions() {
		record := func(arguments ...float64) {
			v := vector{Function: f.name, Result: f64(f.call(arguments))}
			for _, x := range arguments {
				v.Arguments = append(v.Arguments, f64(x))
			}
			vectors = append(vectors, v)
		}
		switch f.arity {
		case 1:
			for _, x := range append(special, boundaries...) {
				record(x)
			}
		case 2:
			for _, a := range special {
				for _, b := range special {
					record(a, b)
				}
			}
		}
		for range 24 {
			record(drawArguments(&s, f.arity)...)
		}
	}
	checkVectors(t, "detmath.json", vectors)
}

func TestLongRunsOfDetmathGiveTheChecksums(t *testing.T) {
	type run struct {
		Function string   `json:"function"`
		Arity    int      `json:"arity"`
		Seed     stream   `json:"seed"`
		Calls    int      `json:"calls"`
		Checksum checksum `json:"checksum"`
	}
	var runs []run
	for i, f := range mathFunctions() {
		r := run{Function: f.name, Arity: f.arity, Seed: stream(100 + i), Calls: 50_000}
		s := r.Seed
		for range r.Calls {
			r.Checksum.addF64(f.call(drawArguments(&s, f.arity)))
		}
		runs = append(runs, r)
	}
	checkVectors(t, "detmath-runs.json", runs)
}
