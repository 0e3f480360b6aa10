package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/sametick/sametick/sim/physics"
)

const g = 9.81

func v(x, y, z float64) Vec3          { return Vec3{X: x, Y: y, Z: z} }
func minus(a, b Vec3) Vec3            { return v(a.X-b.X, a.Y-b.Y, a.Z-b.Z) }
func along(a, b Vec3, k float64) Vec3 { return v(a.X+b.X*k, a.Y+b.Y*k, a.Z+b.Z*k) }
func dot(a, b Vec3) float64           { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func size(a Vec3) float64             { return math.Sqrt(dot(a, a)) }
func at(x, y, z float64) Motion       { return Motion{Position: v(x, y, z)} }
func sphere(r float64) Shape          { return Shape{Type: Sphere, Radius: r} }
func capsule(r, h float64) Shape      { return Shape{Type: Capsule, Radius: r, HalfHeight: h} }
func box(x, y, z float64) Shape       { return Shape{Type: Box, HalfExtents: v(x, y, z)} }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// terrain is a square heightfield about the origin.
func terrain(samples int, cell float64, height func(x, z float64) float64) BodySpec {
	half := float64(samples-1) * cell / 2
	shape := Shape{Type: Heightfield, Columns: samples, Rows: samples, CellSize: cell}
	for i := range samples * samples {
		shape.Heights = append(shape.Heights, height(float64(i%samples)*cell-half, float64(i/samples)*cell-half))
	}
	return BodySpec{ID: "ground", Type: Static, Shape: shape, Motion: at(-half, 0, -half)}
}

func level(_, _ float64) float64 { return 0 }
func hills(x, z float64) float64 { return 0.5*math.Sin(x*0.6) + 0.4*math.Cos(z*0.5) }

func slab() BodySpec {
	return BodySpec{ID: "ground", Type: Static, Shape: box(100, 0.5, 100), Motion: at(0, -0.5, 0)}
}

type stage struct{ *World }

func stageOf(options Options, specs ...BodySpec) stage {
	s := stage{must(New3D(options))}
	for _, spec := range specs {
		s.add(spec)
	}
	return s
}

func (s stage) add(spec BodySpec) Body { return must(s.AddBody(spec)) }
func (s stage) get(b Body) BodyState   { return must(s.GetBody(b)) }
func (s stage) bytes() []byte          { return must(s.MarshalBinary()) }

func (s stage) run(steps int) {
	for range steps {
		s.Step()
	}
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

func drawVec(r *rand.Rand, most float64) Vec3 {
	return v((r.Float64()*2-1)*most, (r.Float64()*2-1)*most, (r.Float64()*2-1)*most)
}

func drawTurn(r *rand.Rand) Quat {
	q := Quat{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64(), W: r.NormFloat64()}
	k := math.Sqrt(q.X*q.X + q.Y*q.Y + q.Z*q.Z + q.W*q.W)
	return Quat{X: q.X / k, Y: q.Y / k, Z: q.Z / k, W: q.W / k}
}

var shapes = []Shape{sphere(0.4), capsule(0.25, 0.4), box(0.5, 0.3, 0.4)}

// heap drops mixed bodies on hills, two layers deep and at one density for any count.
func heap(count int, options Options) (stage, []Body) {
	side := int(math.Ceil(math.Sqrt(float64(count) / 2)))
	s := stageOf(options, terrain(2*side+24, 1, hills))
	r := rand.New(rand.NewPCG(1, 2))
	var bodies []Body
	for i := range count {
		x, z := float64(i/2%side-side/2)*1.5, float64(i/2/side-side/2)*1.5
		m := Motion{Position: v(x, 2+1.5*float64(i%2), z), Rotation: drawTurn(r)}
		bodies = append(bodies, s.add(BodySpec{Shape: shapes[i%3], Motion: m, AngularDamping: 1}))
	}
	return s, bodies
}
