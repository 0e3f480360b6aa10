package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/sametick/sametick/sim/physics"
)

func turn(q Quat, a Vec3) Vec3 {
	u := v(q.X, q.Y, q.Z)
	cross := v(u.Y*a.Z-u.Z*a.Y, u.Z*a.X-u.X*a.Z, u.X*a.Y-u.Y*a.X)
	return along(along(along(Vec3{}, a, q.W*q.W-dot(u, u)), u, 2*dot(u, a)), cross, 2*q.W)
}

// distance is from a point to a shape, below 0 inside.
func distance(p Probe, point Vec3) float64 {
	q := p.Rotation
	a, half := turn(Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W}, minus(point, p.Position)), p.Shape.HalfExtents
	d := v(math.Abs(a.X)-half.X, math.Abs(a.Y)-half.Y-p.Shape.HalfHeight, math.Abs(a.Z)-half.Z)
	return size(v(max(d.X, 0), max(d.Y, 0), max(d.Z, 0))) + min(0, max(d.X, d.Y, d.Z)) - p.Shape.Radius
}

func scatter(r *rand.Rand) (stage, []Probe) {
	s := stageOf(Options{})
	var placed []Probe
	for i := range 40 {
		p := Probe{Shape: shapes[i%3], Position: drawVec(r, 3), Rotation: drawTurn(r)}
		s.add(BodySpec{Type: BodyType(i / 3 % 3), Shape: p.Shape, Motion: Motion{Position: p.Position, Rotation: p.Rotation}})
		placed = append(placed, p)
	}
	return s, placed
}

func TestRaysAndSphereCastsAgreeWithMarching(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	s, placed := scatter(r)
	hits := 0
	for i := range 400 {
		way := turn(drawTurn(r), v(1, 0, 0))
		origin, radius := along(drawVec(r, 2), way, -11), float64(i%2)*0.3
		gap := func(at float64) float64 {
			least := math.Inf(1)
			for _, p := range placed {
				least = min(least, distance(p, along(origin, way, at))-radius)
			}
			return least
		}
		want := 0.0
		for want < 20 && gap(want) > 1e-9 {
			want += gap(want)
		}
		got := must(s.Raycast(origin, way, 20, QueryFilter{}))
		if radius > 0 {
			got = must(s.ShapeCast(Probe{Shape: sphere(radius), Position: origin}, way, 20, QueryFilter{}))
		}
		if (got.Body != 0) != (want < 20) {
			t.Fatalf("case %d: got %+v, want the distance %v", i, got, want)
		}
		if got.Body != 0 {
			hits++
			p := placed[got.Body>>16]
			near(t, "the distance", got.Distance, want, 1e-6)
			near(t, "the point's height", distance(p, got.Point), 0, 1e-6)
			near(t, "the height along the normal", distance(p, along(got.Point, got.Normal, 0.1)), 0.1, 1e-6)
		}
	}
	near(t, "the hits", float64(hits), 300, 99)
}

func TestCapsuleOverlapsAgreeWithSampling(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	s, placed := scatter(r)
	for range 100 {
		probe := Probe{Shape: capsule(0.4, 0.6), Position: drawVec(r, 3), Rotation: drawTurn(r)}
		hits := must(s.AppendOverlaps(nil, probe, QueryFilter{}))
		for slot, p := range placed {
			want, got := 0.0, 0.0
			for k := -300; k <= 300; k++ {
				want = max(want, 0.4-distance(p, along(probe.Position, turn(probe.Rotation, v(0, 0.6, 0)), float64(k)/300)))
			}
			if i := slices.IndexFunc(hits, func(h Hit) bool { return int(h.Body>>16) == slot }); i >= 0 {
				got = hits[i].Depth
			}
			if want < 0.39 || got < want {
				near(t, "the depth", got, want, 1e-3)
			}
		}
	}
}

func TestACastStopsWhereAnOverlapBegins(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	s, _ := scatter(r)
	ground := terrain(41, 0.7, func(x, z float64) float64 { return hills(x, z) + r.Float64()/2 - 4 })
	s.add(ground)
	for i := range 600 {
		start, way := along(drawVec(r, 5), v(0, 10, 0), 1), along(drawVec(r, 0.3), v(0, -1, 0), 1)
		probe := Probe{Shape: shapes[i%3], Position: start, Rotation: drawTurn(r)}
		hit := must(s.ShapeCast(probe, way, math.Inf(1), QueryFilter{}))
		overlapsAt := func(distance float64) []Hit {
			probe.Position = along(start, way, distance/size(way))
			return must(s.AppendOverlaps(nil, probe, QueryFilter{}))
		}
		for _, before := range []float64{1e-5, 0.3, 1, 2} {
			if found := overlapsAt(hit.Distance - before); len(found) > 0 {
				t.Fatalf("case %d: %+v lies before %+v", i, found, hit)
			}
		}
		if found := overlapsAt(hit.Distance + 1e-5); len(found) != 1 || found[0].Body != hit.Body || dot(found[0].Normal, hit.Normal) < 0.999 {
			t.Fatalf("case %d: just past %+v is %+v", i, hit, found)
		}
	}
}

func TestARayMeetsTheTrianglesOnWhichBodiesRest(t *testing.T) {
	shape := Shape{Type: Heightfield, Columns: 2, Rows: 2, CellSize: 4, Heights: []float64{0, 1, 2, 0}}
	s := stageOf(Options{}, BodySpec{Type: Static, Shape: shape, Friction: new(9.0), Motion: at(10, 5, 20)})
	for _, p := range []Vec3{v(0, 0, 0), v(1, 0.75, 1), v(2, 1.5, 2), v(3, 0.75, 3), v(4, 0, 4), v(4, 1, 0)} {
		hit := must(s.Raycast(v(10+p.X, 9, 20+p.Z), v(0, -3, 0), 9, QueryFilter{}))
		near(t, "the error", size(minus(hit.Point, along(p, v(10, 5, 20), 1))), 0, 1e-12)
	}
	b := s.add(BodySpec{Shape: sphere(0.1), FixedRotation: true, Motion: at(11, 6, 21)})
	s.run(60)
	hit := must(s.Raycast(s.get(b).Position, v(0, -1, 0), 9, QueryFilter{}))
	near(t, "the sphere's height", hit.Distance*hit.Normal.Y, 0.1, 1e-3)
}

func TestACastLeavesWhatItTouchesAndGlidesOverInnerEdges(t *testing.T) {
	for _, ground := range []BodySpec{slab(), terrain(21, 1, level)} {
		s := stageOf(Options{}, ground)
		for _, sunk := range []float64{0, 0.05} {
			probe := Probe{Shape: capsule(0.5, 0.5), Position: v(0.3, 1-sunk, 0.1)}
			for way, want := range map[Vec3]bool{v(0, 1, 0): false, v(1, 0, 0.4): false, v(1, -1, 0): true} {
				hit := must(s.ShapeCast(probe, way, 5, QueryFilter{}))
				if (hit.Body != 0) != want || want && (hit.Distance != 0 || hit.Normal.Y < 1-1e-9) {
					t.Errorf("sunk by %v, along %v: %+v", sunk, way, hit)
				}
			}
		}
	}
}

func TestAQueryLeavesOutWhatItsFilterSays(t *testing.T) {
	s := stageOf(Options{},
		BodySpec{ID: "sensor", Shape: sphere(1), Sensor: true, Motion: at(3, 0, 0)},
		BodySpec{ID: "near", Shape: sphere(1), CollisionFilter: CollisionFilter{Layer: 31}, Motion: at(6, 0, 0)},
		BodySpec{ID: "far", Type: Static, Shape: sphere(1), Motion: at(9, 0, 0)})
	for i, filter := range []QueryFilter{{Sensors: true}, {}, {IgnoreIDs: []string{"near"}}, {IgnoreLayers: 1 << 31}, {IgnoreTypes: []BodyType{Dynamic}}} {
		want := []string{"sensor", "near", "far"}[min(i, 2)]
		ray, overlaps := must(s.Raycast(Vec3{}, v(1, 0, 0), 20, filter)), must(s.AppendOverlaps(nil, Probe{Shape: sphere(20)}, filter))
		if ray.ID != want || overlaps[0].ID != want {
			t.Errorf("%+v finds %q and %q, want %q", filter, ray.ID, overlaps[0].ID, want)
		}
	}
}
