package preset_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/detmath"
	"github.com/sametick/sametick/sim/preset"
)

func TestPSinAndPCosAreWithinTheirStatedError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 100_000 {
		angle := (2*random.Float64() - 1) * [...]float64{1e-6, 4, 100, 1e6}[i%4]
		if sin, cos := preset.PSin(angle), preset.PCos(angle); !(max(math.Abs(sin-detmath.Sin(angle)), math.Abs(cos-detmath.Cos(angle))) < 1e-15) {
			t.Fatalf("%v gives %v and %v", angle, sin, cos)
		}
	}
	if preset.PSin(0) != 0 || preset.PCos(0) != 1 || preset.PSin(math.Pi/2) != 1 || preset.PCos(math.Pi) != -1 {
		t.Error("the axes are not exact")
	}
	if !math.IsNaN(preset.PSin(math.Inf(1))) || !(math.Abs(preset.PCos(1e300)) <= 1) {
		t.Error("infinity must give NaN, and a huge angle a value within ±1")
	}
}
