package codec

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sametick/sametick/internal/wire"
)

func drawState(t *rapid.T, l Layout) *State {
	s := l.NewState()
	fill := func(v []float64, limit float64) {
		for i := range v {
			v[i] = rapid.Float64Range(-limit, limit).Draw(t, "v")
		}
	}
	pose := func(p *Pose) { fill(p.Position[:], MaxPosition); fill(p.Rotation[:], 1) }
	pose(&s.Root)
	s.Flags, s.Jumps = rapid.Uint32().Draw(t, "flags"), rapid.Uint8().Draw(t, "jumps")
	for i := range s.Bodies {
		b := &s.Bodies[i]
		pose(&b.Pose)
		fill(b.Velocity[:], MaxVelocity)
		fill(b.Spin[:], 40)
		b.Disabled = rapid.Bool().Draw(t, "disabled")
	}
	for i := range s.Anchors {
		pose(&s.Anchors[i])
	}
	return s
}

func wordsOf(g Group, s *State) []int32 {
	words := make([]int32, g.Words())
	g.Quantise(s, words)
	return words
}

func TestAnyStateComesBackWithinItsPrecisionAgainstAnyBaseline(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := Layout{rapid.IntRange(0, MaxParts).Draw(t, "bodies"), rapid.IntRange(0, MaxParts).Draw(t, "anchors")}
		want, old, got := drawState(t, l), drawState(t, l), l.NewState()
		for _, g := range l.Groups() {
			words, base, elapsed := wordsOf(g, want), wordsOf(g, old), rapid.IntRange(0, 5000).Draw(t, "elapsed")
			if rapid.Bool().Draw(t, "full") {
				base = nil
			}
			var w wire.Writer
			g.Encode(&w, words, base, elapsed)
			r, decoded := wire.NewReader(w.Bytes()), make([]int32, len(words))
			if g.Decode(&r, decoded, base, elapsed); !r.Done() || !g.Valid(decoded) || !slices.Equal(decoded, words) || w.Len() > g.MaxBits() {
				t.Fatalf("%+v came back wrong, in %d bits", g, w.Len())
			}
			g.Dequantise(decoded, got)
			cut := wire.NewReader(w.Bytes()[:rapid.IntRange(0, len(w.Bytes())-1).Draw(t, "cut")])
			if g.Decode(&cut, decoded, base, elapsed); cut.OK() {
				t.Fatal("a cut-off group was taken")
			}
		}
		comparePoses(t, want.Root, got.Root)
		for i, b := range want.Bodies {
			g := got.Bodies[i]
			comparePoses(t, b.Pose, g.Pose)
			for axis := range 3 {
				for _, v := range [][2]float64{{b.Velocity[axis], g.Velocity[axis]}, {b.Spin[axis], g.Spin[axis]}} {
					if math.Abs(v[0]-v[1]) > max(1.0/128, math.Abs(v[0])/1000) || b.Disabled != g.Disabled {
						t.Fatalf("%+v came back as %+v", b, g)
					}
				}
			}
		}
		for i, a := range want.Anchors {
			comparePoses(t, a, got.Anchors[i])
		}
		if got.Flags != want.Flags || got.Jumps != want.Jumps {
			t.Fatalf("the flags are %x and the jumps %d", got.Flags, got.Jumps)
		}
	})
}

func comparePoses(t interface{ Fatalf(string, ...any) }, want, got Pose) {
	dot, worst := 0.0, 0.0
	for i, v := range Normalise(want.Rotation) {
		dot += v * got.Rotation[i]
	}
	for i, v := range want.Position {
		worst = max(worst, math.Abs(v-got.Position[i]))
	}
	if angle := 2 * math.Acos(min(1, math.Abs(dot))); !(worst <= 0.0005 && angle <= 0.006) {
		t.Fatalf("%v came back as %v, off by %v m and %v rad", want, got, worst, angle)
	}
}

func TestTheWorstRotationIsWithinItsPrecision(t *testing.T) {
	const c = 299.5001 / 600 // all three round up, where the fourth is most sensitive
	want, words := Pose{Rotation: Quat{c, c, c, math.Sqrt(1 - 3*c*c)}}, make([]int32, poseWords)
	putPose(words, 1, &want)
	comparePoses(t, want, poseOf(words, 1))
}

func TestMotionThatTheVelocitiesPredictCostsABitARow(t *testing.T) {
	l := Layout{Bodies: 32}
	g, was, is := l.Groups()[0], l.NewState(), l.NewState()
	for i := range is.Bodies {
		v := float64(i*i%17 - 8)
		was.Bodies[i].Velocity[0], is.Bodies[i].Velocity[0], is.Bodies[i].Position[0] = v, v, v/4
	}
	var w wire.Writer
	if g.Encode(&w, wordsOf(g, is), wordsOf(g, was), 250); w.Len() != 1+9*3+14+7+32 {
		t.Errorf("it took %d bits", w.Len())
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{1, 0, 0, 0x10, 0xff, 0xff, 0, 0}, uint16(50))
	f.Fuzz(func(t *testing.T, buf []byte, elapsed uint16) {
		l := Layout{2, 2}
		for _, g := range l.Groups() {
			r, words, s := wire.NewReader(buf), make([]int32, g.Words()), l.NewState()
			if g.Decode(&r, words, nil, int(elapsed)); !r.OK() || !g.Valid(words) {
				continue
			}
			var w wire.Writer
			g.Encode(&w, words, nil, 0)
			if g.Dequantise(words, s); w.Len() > g.MaxBits() || !within(s.Bodies[1].Rotation[:], 1) || !within(s.Bodies[1].Velocity[:], MaxVelocity) {
				t.Errorf("%v gives %+v", words, s)
			}
		}
	})
}
