package collide_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
)

func build(t testing.TB, spec collide.Spec) *collide.World {
	t.Helper()
	world, err := collide.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestTheFirstBadValueIsNamed(t *testing.T) {
	const float32Rule = "; it must be a finite float32, such as a whole number, a half or a quarter"
	good, bad := collide.Box{0, 0, 0, 1, 1, 1}, collide.Box{0, 0, 0, 0, 0, 0}
	for want, spec := range map[string]collide.Spec{
		"boxes[1][1] (minY) is 0.1" + float32Rule:                     {Boxes: []collide.Box{good, {0, 0.1, 0, 0, 1, 1}, bad}},
		"boxes[0][5] (maxZ) is NaN" + float32Rule:                     {Boxes: []collide.Box{{0, 0, 0, 1, 1, math.NaN()}}},
		"boxes[0][3] (maxX) is +Inf" + float32Rule:                    {Boxes: []collide.Box{{0, 0, 0, math.Inf(1), 1, 1}}},
		"boxes[0][3] (maxX) is 0; it must be above minX":              {Boxes: []collide.Box{bad}, Ramps: []collide.Ramp{{}}},
		"ramps[0][6] (axis) is 0.5; it must be 0 or 1":                {Ramps: []collide.Ramp{{0, 0, 0, 1, 1, 1, 0.5, 0, 1}}},
		"ramps[0][8] (hi) is -1; it must be at or above minZ":         {Ramps: []collide.Ramp{{0, 0, 0, 1, 1, 1, 0, 1, -1}}},
		"ramps[0][5] (maxZ) is 1; it must be the higher of lo and hi": {Ramps: []collide.Ramp{{0, 0, 0, 1, 1, 1, 0, 0, 2}}},
		"boxes has 65537 rows; it may have 65536":                     {Boxes: make([]collide.Box, 65537)},
		"ramps has 8193 rows; it may have 8192":                       {Ramps: make([]collide.Ramp, 8193)},
	} {
		if _, err := collide.New(spec); err == nil || err.Error() != "world: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBadJSONIsRefusedByPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "line 1",
		"{\n\"boxes\": [\n}":          "line 3",
		`null`:                        "it must be an object",
		`{"ramp": []}`:                `unknown member "ramp"; did you mean "ramps"?`,
		`{"boxes": 1}`:                "boxes must be an array",
		`{"boxes":[[0,0,0,1,1,1,1]]}`: "boxes[0] must be [minX, minY, minZ, maxX, maxY, maxZ]",
		`{"boxes":[[0,0,0,1,1,"1"]]}`: `boxes[0][5] (maxZ) is "1"; it must be a number`,
	} {
		if _, err := collide.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAByteOrderMarkAndCRLFAndMinusZeroChangeNothing(t *testing.T) {
	world, err := collide.Parse([]byte("\ufeff{\r\n\r\n\"boxes\": [[-0, 0, 0, 1, 1, 1]]\r\n}\r\n"))
	if want := build(t, collide.Spec{Boxes: []collide.Box{{0, 0, 0, 1, 1, 1}}}); err != nil || world.Hash() != want.Hash() {
		t.Errorf("got %v and %v", world.Spec(), err)
	}
}

func TestJSONAndTheEncodingAreExact(t *testing.T) {
	huge := collide.Spec{Boxes: []collide.Box{{-math.MaxFloat32, -1 << 28, 0, 1 << 28, 1 << 29, math.SmallestNonzeroFloat32}, {1 << 28, 0, 0, 1 << 29, 1, 1}}}
	for _, world := range []*collide.World{nil, build(t, huge), build(t, maps.Jumble(2, 20, 20)), build(t, maps.Town(4))} {
		text, _ := json.Marshal(world.Spec())
		parsed, err := collide.Parse(text)
		decoded, err2 := collide.Decode(world.Encode())
		for _, got := range []*collide.World{parsed, decoded} {
			if err != nil || err2 != nil || got.Hash() != world.Hash() || !reflect.DeepEqual(got.Spec(), world.Spec()) {
				t.Errorf("%s came back as %v (%v, %v)", text, got.Spec(), err, err2)
			}
		}
	}
	if size := len(build(t, maps.Town(maps.ShooterYards)).Encode()); size > 1560*12 {
		t.Errorf("a town takes %d bytes, over 12 a solid", size)
	}
}

func TestOneChangedNumberChangesTheHashAndNotTheBuiltWorld(t *testing.T) {
	spec := maps.Town(2)
	world := build(t, spec)
	seen := map[uint32]bool{world.Hash(): true}
	for i := range spec.Boxes {
		for k := range spec.Boxes[i] {
			spec.Boxes[i][k] += 0.25
			seen[build(t, spec).Hash()] = true
		}
	}
	world.Spec().Boxes[0][0] = 7
	if len(seen) != 1+6*len(spec.Boxes) || !reflect.DeepEqual(world.Spec(), maps.Town(2)) {
		t.Errorf("%d hashes, and the first world is now %v", len(seen), world.Spec())
	}
}

func TestTheLargestWorldOfLikeSolidsIsBuilt(t *testing.T) {
	spec := collide.Spec{Boxes: make([]collide.Box, collide.MaxBoxes), Ramps: make([]collide.Ramp, collide.MaxRamps)}
	for i := range spec.Boxes {
		spec.Boxes[i], spec.Ramps[i%collide.MaxRamps] = collide.Box{0, 0, 0, 1, 1, 1}, collide.Ramp{0, 0, 0, 1, 1, 1, 0, 0, 1}
	}
	world, err := collide.Decode(build(t, spec).Encode())
	if hit, _ := world.Raycast(collide.Vec3{Z: 5}, collide.Vec3{Z: -1}, 9); err != nil || hit.Dist != 4 || hit.Solid != 0 {
		t.Errorf("got %+v and %v", hit, err)
	}
}

func FuzzDecode(f *testing.F) {
	encoded := build(f, maps.Jumble(0, 1, 2)).Encode()
	for size := range len(encoded) + 1 {
		f.Add(encoded[:size])
	}
	f.Add([]byte{0x80, 0x80, 4, 0x80, 0x40})
	f.Fuzz(func(t *testing.T, data []byte) {
		world, err := collide.Decode(data)
		if err != nil {
			return
		}
		again, err := collide.Decode(world.Encode())
		if err != nil || again.Hash() != world.Hash() || !reflect.DeepEqual(again.Spec(), world.Spec()) {
			t.Errorf("%v came back as %v (%v)", world.Spec(), again.Spec(), err)
		}
		world.SweepSphere(collide.Vec3{}, 1, collide.Vec3{X: 1, Y: 2, Z: 3}, math.Inf(1))
	})
}
