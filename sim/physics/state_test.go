package physics_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/metered"
	. "github.com/sametick/sametick/sim/physics"
)

func TestACopyStepsAlikeAndAllocatesNothing(t *testing.T) {
	s, _ := heap(20, Options{})
	s.run(60)
	twin := stage{new(World)}
	if n := testing.AllocsPerRun(5, func() { twin.CopyFrom(s.World); twin.run(9) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if s.run(9); !bytes.Equal(s.bytes(), twin.bytes()) {
		t.Error("the copy differs")
	}
}

func TestFiltersAndEvents(t *testing.T) {
	s := stageOf(Options{}, slab())
	ghost := s.add(BodySpec{Shape: sphere(0.5), Motion: at(5, 1, 0), CollisionFilter: CollisionFilter{IgnoreLayers: 1}})
	ball := s.add(BodySpec{Shape: sphere(0.5), Motion: at(0, 1.5, 0)})
	var events []ContactEvent
	for step := range 91 {
		if step == 90 {
			check(s.RemoveBody(ball))
		}
		s.Step()
		events = s.AppendContactEvents(events)
	}
	if len(events) != 2 || !events[0].Began || events[1].Began || events[1].A != ball || s.get(ghost).Position.Y > -5 {
		t.Fatalf("%+v", events)
	}
	near(t, "the impact", events[0].Speed, math.Sqrt(2*g), 0.2)
	if s.add(BodySpec{Shape: sphere(1)}) == ball || s.RemoveBody(ball) == nil {
		t.Error("a stale handle works")
	}
}

func TestBadBodiesAreRefusedByName(t *testing.T) {
	for name, spec := range map[string]BodySpec{
		"position.y": {Shape: sphere(1), Motion: at(0, math.NaN(), 0)}, "shape.radius": {}, "shape.halfExtents.z": {Shape: box(1, 1, 0)},
		"shape.halfHeight": {Shape: capsule(1, math.NaN())},
		"shape.cellSize":   {Type: Static, Shape: Shape{Type: Heightfield, Columns: 2, Rows: 2, Heights: make([]float64, 4)}},
	} {
		if _, err := stageOf(Options{}).AddBody(spec); err == nil || !strings.HasPrefix(err.Error(), "physics: "+name+" must be") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	s := stageOf(Options{}, terrain(2, 9, level))
	a, b := s.add(BodySpec{Shape: shapes[1]}), s.add(BodySpec{Shape: shapes[2], Motion: at(1, 0.3, 0)})
	must(s.AddJoint(JointSpec{Type: Hinge, A: a, B: b, Axis: v(0, 1, 0)}))
	s.Step()
	for i := range s.bytes() {
		spoilt := s.bytes()
		spoilt[i] ^= 0x41
		f.Add(spoilt)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if w := (stage{new(World)}); w.UnmarshalBinary(data) == nil {
			if !bytes.Equal(w.bytes(), data) {
				t.Error("the bytes changed")
			}
			w.run(2)
		}
	})
}

func TestWorkIsTheSameAfterARestoreAndAStepStopsAtTheMeter(t *testing.T) {
	s, bodies := heap(30, Options{})
	s.run(70)
	restored, cut := stage{new(World)}, stage{new(World)}
	check(restored.UnmarshalBinary(s.bytes()))
	cut.CopyFrom(s.World)
	before := s.get(bodies[0])
	spent, spentAgain, spentCut := metered.Of(s.World), metered.Of(restored.World), metered.Of(cut.World)
	spent.Meter(0)
	s.Step()
	if restored.Step(); spent.Work() < len(bodies) || spentAgain.Work() != spent.Work() {
		t.Errorf("a step took %d, and %d after a restore", spent.Work(), spentAgain.Work())
	}
	spentCut.Meter(spent.Work() / 2)
	if cut.Step(); spentCut.Work() >= spent.Work() || cut.get(bodies[0]) != before || s.get(bodies[0]) == before {
		t.Errorf("half the work was allowed, and it took %d of %d", spentCut.Work(), spent.Work())
	}
	check(new(World).UnmarshalBinary(cut.bytes()))
}
