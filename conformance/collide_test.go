package conformance

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

func build(t *testing.T, spec collide.Spec) *collide.World {
	t.Helper()
	world, err := collide.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestPSinAndPCosGiveTheVectors(t *testing.T) {
	type vector struct {
		Angle f64 `json:"angle"`
		Sin   f64 `json:"psin"`
		Cos   f64 `json:"pcos"`
	}
	angles := []float64{0, math.Copysign(0, -1), 5e-324, math.NaN(), math.Inf(1), 1e10, -1e17, 1e300}
	for eighths := -9.0; eighths <= 9; eighths++ {
		angles = append(angles, eighths*(math.Pi/4))
	}
	s := stream(4)
	for i := range 120 {
		angles = append(angles, s.within([...]float64{4, 100, 1e6}[i%3]))
	}
	var vectors []vector
	for _, angle := range angles {
		vectors = append(vectors, vector{f64(angle), f64(preset.PSin(angle)), f64(preset.PCos(angle))})
	}
	checkVectors(t, "trig.json", vectors)
}

// drawPoint is on the grid of a jumble half of the time, where rays run along faces and spheres just touch.
func drawPoint(s *stream, limit float64) collide.Vec3 {
	axis := func() float64 { return s.within(limit) }
	if s.word()%2 == 0 {
		axis = func() float64 { return float64(16 * math.Floor(s.within(limit)/16)) }
	}
	return collide.Vec3{X: axis(), Y: axis(), Z: axis()}
}

func (c *checksum) addTouch(amount float64, point, normal collide.Vec3, solid int) {
	for _, x := range [...]float64{amount, point.X, point.Y, point.Z, normal.X, normal.Y, normal.Z} {
		c.addF64(x)
	}
	c.addWord(uint32(solid))
}

func (c *checksum) addHit(hit collide.Hit, found bool) {
	if c.addWord(1); found {
		c.addTouch(hit.Dist, hit.Point, hit.Normal, hit.Solid)
	}
}

func TestWorldsGiveTheirHashesEncodingsAndChecksums(t *testing.T) {
	type vector struct {
		World     *collide.World `json:"world"`
		Hash      uint32         `json:"hash"`
		Encoded   string         `json:"encoded"`
		Seed      stream         `json:"seed"`
		Queries   int            `json:"queries"`
		Checksums [5]checksum    `json:"checksums"`
	}
	extremes := collide.Spec{
		Boxes: []collide.Box{{-math.MaxFloat32, -1 << 28, math.Copysign(0, -1), 1 << 28, 1 << 29, math.SmallestNonzeroFloat32}},
		Ramps: []collide.Ramp{{1 << 28, 0, 0, 1 << 29, 64, 8, 1, 8, 8}, {-1 << 28, -0.25, 0, 0, 64, 128, 1, 128, 32}},
	}
	var vectors []vector
	for i, spec := range []collide.Spec{{}, extremes, maps.Jumble(0, 15, 15), maps.Jumble(1, 30, 20), maps.Town(1)} {
		w := build(t, spec)
		v := vector{World: w, Hash: w.Hash(), Encoded: hex.EncodeToString(w.Encode()), Seed: stream(300 + i), Queries: 3000}
		s := v.Seed
		for range v.Queries {
			from, dir, reach := drawPoint(&s, 512), drawPoint(&s, 24), 500+s.within(520)
			from.Z = math.Abs(from.Z) / 2
			hull := collide.Hull{Radius: float64(16 * (s.word() % 4)), Height: 48}
			v.Checksums[0].addHit(w.Raycast(from, dir, reach))
			v.Checksums[1].addHit(w.SweepSphere(from, hull.Radius, dir, reach))
			v.Checksums[2].addHit(w.SweepHull(hull, from, dir, reach))
			v.Checksums[3].addHit(hull.Raycast(drawPoint(&s, 48), drawPoint(&s, 48), dir, reach))
			for _, c := range w.SphereContacts(nil, from, hull.Radius) {
				v.Checksums[4].addTouch(c.Depth, c.Point, c.Normal, c.Solid)
			}
		}
		vectors = append(vectors, v)
	}
	checkVectors(t, "collide.json", vectors)
}

func TestBadWorldsAreRefusedInTheSameWords(t *testing.T) {
	type vector struct {
		World   json.RawMessage `json:"world,omitempty"`
		Encoded *string         `json:"encoded,omitempty"`
		Message string          `json:"message"`
	}
	var vectors []vector
	record := func(v vector, err error) {
		if err == nil {
			t.Fatalf("%+v is accepted", v)
		}
		v.Message = err.Error()
		vectors = append(vectors, v)
	}
	for _, text := range []string{
		`[]`, `7`, `{"box":[]}`, `{"boxes":{}}`, `{"boxes":[[0,0,0,1,1]]}`, `{"boxes":[null]}`, `{"ramps":[[0,0,0,1,1,1]]}`,
		`{"boxes":[[0,0,0,1,"1",1]]}`, `{"boxes":[[0,null,0,1,1,1]]}`, `{"boxes":[[0,0,0,1,1,1],[0,0.1,0,0,"1",1]]}`,
		`{"boxes":[[0,0,0,1e39,1,1]]}`, `{"boxes":[[0,0,1,1,1,1]]}`, `{"ramps":[[0,0,0,1,1,1,2,0,1]]}`,
		`{"ramps":[[0,0,0,1,1,1,0,-1,1]]}`, `{"ramps":[[0,0,0,1,1,2,0,0,1]]}`, `{"ramps":[[]],"boxes":[[0,0,0,-1,1,1]]}`,
	} {
		_, err := collide.Parse([]byte(text))
		record(vector{World: json.RawMessage(text)}, err)
	}
	for _, encoded := range []string{"", "00", "000000", "0100", "81800400", "00808080808000", "0100000000101080", "0100000000001010"} {
		data, _ := hex.DecodeString(encoded)
		_, err := collide.Decode(data)
		record(vector{Encoded: &encoded}, err)
	}
	checkVectors(t, "collide-refused.json", vectors)
}
