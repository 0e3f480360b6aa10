package collide_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

func v(x, y, z float64) collide.Vec3 { return collide.Vec3{X: x, Y: y, Z: z} }

func apart(a, b collide.Vec3) float64 { return math.Hypot(math.Hypot(a.X-b.X, a.Y-b.Y), a.Z-b.Z) }

// yard is a floor and a wall, each in two halves, and a 3-4-5 ramp that rises along y.
func yard(t *testing.T) *collide.World {
	return build(t, collide.Spec{
		Boxes: []collide.Box{{-99, -99, -9, 0, 99, 0}, {0, -99, -9, 99, 99, 0}, {50, -20, 0, 60, 0, 30}, {50, 0, 0, 60, 20, 30}},
		Ramps: []collide.Ramp{{-40, 40, 0, -20, 80, 30, 1, 0, 30}},
	})
}

// result is a query's answer, with a distance of -1 for none.
type result struct {
	dist   float64
	normal collide.Vec3
}

var miss = result{dist: -1}

func of(hit collide.Hit, found bool) result {
	if !found {
		return miss
	}
	return result{hit.Dist, hit.Normal}
}

func TestQueriesGiveTheClosedForms(t *testing.T) {
	w, hull, inf := yard(t), collide.Hull{Radius: 5, Height: 10}, math.Inf(1)
	east, down, westward, slope := v(1, 0, 0), v(0, 0, -1), v(-1, 0, 0), v(0, -0.6, 0.8)
	var empty *collide.World
	for name, c := range map[string][2]result{
		"a ray of any length":         {of(w.Raycast(v(0, 5, 5), v(9, 0, 0), inf)), {50, westward}},
		"a ray that just reaches":     {of(w.Raycast(v(0, 5, 5), east, 50)), {50, westward}},
		"a ray that falls short":      {of(w.Raycast(v(0, 5, 5), east, 49.9)), miss},
		"a ray at a seam":             {of(w.Raycast(v(0, 0, 5), east, 99)), {50, westward}},
		"a ray that skims the floor":  {of(w.Raycast(v(-9, 5, 0), east, 99)), {59, westward}},
		"a ray from inside":           {of(w.Raycast(v(55, 5, 5), east, 99)), {0, westward}},
		"a ray that leaves a face":    {of(w.Raycast(v(60, 5, 5), east, 99)), miss},
		"a ray onto a ramp":           {of(w.Raycast(v(-30, 60, 40), down, 99)), {25, slope}},
		"a ray over a ramp's low end": {of(w.Raycast(v(-50, 44, 4), east, 99)), miss},
		"a ray with no direction":     {of(w.Raycast(v(55, 5, 5), v(0, 0, 0), 99)), miss},
		"a ray from NaN":              {of(w.Raycast(v(math.NaN(), 5, 5), down, 99)), miss},
		"a ray in no world":           {of(empty.Raycast(v(0, 0, 1), down, inf)), miss},

		"a ray at a hull":     {of(hull.Raycast(v(20, 0, 0), v(0, 4, 9), east, 99)), {15, westward}},
		"a ray over a hull":   {of(hull.Raycast(v(20, 0, 0), v(0, 4, 11), east, 99)), miss},
		"a hull out of reach": {of(hull.Raycast(v(20, 0, 0), v(0, 4, 9), east, 14)), miss},

		"a hull across a seam":          {of(w.SweepHull(hull, v(-20, 0, 0), east, inf)), {65, westward}},
		"a hull rounded into the floor": {of(w.SweepHull(hull, v(20, 0, -1e-6), down, 99)), {0, v(0, 0, 1)}},
		"a hull rising out of it":       {of(w.SweepHull(hull, v(20, 0, -1e-6), v(0, 0, 1), 99)), miss},
		"a hull along a wall":           {of(w.SweepHull(hull, v(45, -40, 0), v(0, 1, 0), 99)), miss},
		"a hull onto a ramp":            {of(w.SweepHull(hull, v(-30, 55, 40), down, 99)), {25, slope}},
		"a hull onto its crest":         {of(w.SweepHull(hull, v(-30, 78, 40), down, 99)), {10, v(0, 0, 1)}},

		"a sphere rolling over a seam": {of(w.SweepSphere(v(-20, 5, 5), 5, east, inf)), {65, westward}},
		"a sphere at an edge":          {of(w.SweepSphere(v(0, 5, 33), 5, east, 99)), {46, v(-0.8, 0, 0.6)}},
		"a sphere at a corner":         {of(w.SweepSphere(v(0, 22, 32), 3, east, 99)), {49, v(-1.0/3, 2.0/3, 2.0/3)}},
		"a sphere past that corner":    {of(w.SweepSphere(v(0, 22.5, 32.5), 3, east, 99)), miss},
		"a sphere onto a ramp":         {of(w.SweepSphere(v(-30, 60, 40), 4, down, 99)), {20, slope}},
		"a sphere onto its crest":      {of(w.SweepSphere(v(-30, 83, 40), 5, down, 99)), {6, v(0, 0.6, 0.8)}},
		"a sphere going deeper":        {of(w.SweepSphere(v(48, 5, 9), 5, east, 99)), {0, westward}},
		"a sphere backing out":         {of(w.SweepSphere(v(48, 5, 9), 5, westward, 99)), miss},
	} {
		if got, want := c[0], c[1]; !(math.Abs(got.dist-want.dist) < 1e-6 && apart(got.normal, want.normal) < 1e-6) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestASphereTouchesByClosestPointDeepestFirst(t *testing.T) {
	w := yard(t)
	want := []collide.Contact{{Depth: 3, Point: v(50, 9, 4), Normal: v(-1, 0, 0), Solid: 3}, {Depth: 1, Point: v(48, 9, 0), Normal: v(0, 0, 1), Solid: 1}}
	if got := w.SphereContacts(nil, v(48, 9, 4), 5); !slices.Equal(got, want) {
		t.Errorf("in a corner: %+v", got)
	}
	if got := w.SphereContacts(nil, v(59, 9, 9), 5); len(got) != 1 || got[0].Depth != 6 || got[0].Normal != v(1, 0, 0) {
		t.Errorf("from inside: %+v", got)
	}
	if got := w.SphereContacts(nil, v(-30, 84, 34), 5); len(got) != 0 {
		t.Errorf("within 5 of the ramp's planes, but not of its edge: %+v", got)
	}
}

func drawPoint(random *rand.Rand, limit float64) collide.Vec3 {
	axis := func() float64 { return (2*random.Float64() - 1) * limit }
	if random.IntN(2) == 0 { // where a jumble's faces are
		return v(16*math.Round(axis()/16), 16*math.Round(axis()/16), 16*math.Round(axis()/16))
	}
	return v(axis(), axis(), axis())
}

func TestARampsClosestPointIsOnItAndNoOtherIsCloser(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	w := build(t, collide.Spec{Ramps: []collide.Ramp{{0, 0, -8, 32, 16, 24, 0, 24, 8}}})
	for range 500 {
		centre := drawPoint(random, 64)
		c := w.SphereContacts(nil, centre, 200)[0]
		if p := c.Point; min(p.X, 32-p.X, p.Y, 16-p.Y, p.Z+8, 24-p.X/2-p.Z) < -1e-9 {
			t.Fatalf("from %v, %v is not on the ramp", centre, p)
		}
		for i := range 33 * 9 {
			x, share := float64(i%33), float64(i/33)/8
			if other := v(x, max(0, min(16, centre.Y)), -8+share*(32-x/2)); apart(centre, other) < 200-c.Depth-1e-9 {
				t.Fatalf("from %v, %v is closer than %+v", centre, other, c)
			}
		}
	}
}

func TestASweptSphereIsClearUntilItTouches(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	w := build(t, maps.Jumble(2, 20, 20))
	for range 1000 {
		from, to := v(0, 0, 450), drawPoint(random, 900)
		dir := v(to.X-from.X, to.Y-from.Y, to.Z-from.Z)
		hit, found := w.SweepSphere(from, 20, dir, math.Inf(1))
		at := func(share float64) collide.Vec3 {
			share *= hit.Dist / apart(from, to)
			return v(from.X+dir.X*share, from.Y+dir.Y*share, from.Z+dir.Z*share)
		}
		if !found || math.Abs(apart(at(1), hit.Point)-20) > 1e-6 {
			t.Fatalf("toward %v: %+v", to, hit)
		}
		for i := range 21 {
			if contacts := w.SphereContacts(nil, at(float64(i)/20), 19.999); len(contacts) > 0 {
				t.Fatalf("toward %v it passed through %+v", to, contacts)
			}
		}
	}
}

func TestResultsAreIdenticalWithAndWithoutTheTree(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(6) {
		world := build(t, maps.Jumble(seed, 20, 20))
		flat := world.WithoutTree()
		for i, name := range []string{"firstperson", "vehicle"} { // at once, as rooms share a world
			group.Go(func() {
				random := rand.New(rand.NewPCG(seed, uint64(i)))
				movement, _ := preset.New(name, nil)
				for range 150 {
					from, dir, hull := drawPoint(random, 500), drawPoint(random, 24), collide.Hull{Radius: 16, Height: 32}
					from.Z = math.Abs(from.Z) / 2
					ask := func(w *collide.World) []any {
						ray, _ := w.Raycast(from, dir, 600)
						sphere, _ := w.SweepSphere(from, 16, dir, 600)
						box, _ := w.SweepHull(hull, from, dir, 600)
						body := preset.Body{X: float32(from.X), Y: float32(from.Y), Z: float32(from.Z), VX: float32(dir.X * 99), VZ: float32(dir.Z * 99), Cap: 1}
						for placed, step := movement.In(w), uint32(0); step < 16; step++ {
							placed.Step(&body, preset.Input{MoveX: float32(dir.X), MoveY: float32(dir.Y), Buttons: step / 3}, 1.0/20)
						}
						return []any{ray, sphere, box, w.SphereContacts(nil, from, 32), body}
					}
					if with, without := ask(world), ask(flat); !reflect.DeepEqual(with, without) {
						t.Errorf("seed %d, from %v along %v:\n%+v, and without the tree\n%+v", seed, from, dir, with, without)
						return
					}
				}
			})
		}
	}
	group.Wait()
}

func TestATowerCostsNoMoreThanTheSameBoxesSpreadOut(t *testing.T) {
	var tower, spread collide.Spec
	for i := range 4096 {
		x, y, z := float64(i%64*64), float64(i/64*64), float64(i*64)
		tower.Boxes = append(tower.Boxes, collide.Box{0, 0, z, 64, 64, z + 64})
		spread.Boxes = append(spread.Boxes, collide.Box{x, y, 0, x + 64, y + 64, 64})
	}
	hull := collide.Hull{Radius: 16, Height: 32}
	up, across := build(t, tower).NodesTested(hull, v(32, 32, 6416)), build(t, spread).NodesTested(hull, v(672, 672, 16))
	if want := 1 + 2*12; up != want || across != want {
		t.Errorf("%d nodes in the tower and %d spread out, want two for each of 12 levels, and the root", up, across)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	w, contacts := yard(t), make([]collide.Contact, 0, 4)
	if got := testing.AllocsPerRun(10, func() {
		w.Raycast(v(0, 0, 5), v(1, 0, 0), 99)
		w.SweepSphere(v(0, 0, 5), 4, v(1, 0, 0), 99)
		w.SweepHull(collide.Hull{Radius: 1, Height: 1}, v(0, 0, 5), v(1, 0, 0), 99)
		w.SphereContacts(contacts, v(48, 0, 4), 5)
	}); got != 0 {
		t.Errorf("%v allocations", got)
	}
}
