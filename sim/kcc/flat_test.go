package kcc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/kcc"
)

// A character runs right, and jumps onto a platform.
func Example() {
	world := &kcc.World{MaxX: 200, MaxY: 200, OneWayPlatforms: []kcc.Platform{{ID: "shelf", MinX: 10, MaxX: 60, Y: 30}}}
	body := kcc.Body2D{Grounded: true}
	for frame := 1; frame <= 20; frame++ {
		result := kcc.Step2D(body, kcc.Input2D{MoveX: 2, JumpPressed: frame == 1}, world, frame, nil)
		if body = result.Body; result.Events != 0 {
			fmt.Println(frame, result.Events, body.X, body.Y)
		}
	}
	// Output:
	// 1 buffered-jump 2 9
	// 15 one-way 30 30
}

func course() *kcc.World {
	return &kcc.World{
		MinX: -1000, MaxX: 1000, MaxY: 300, MinZ: -50, MaxZ: 50, Walls: []float64{90, -60, 200, 92},
		Slopes:          []kcc.Slope{{"up", -70, -20, 30, -0.6}, {"over", 70, 120, 0, 1}},
		Steps:           []kcc.Step{{ID: "kerb", X: 5, Height: 2}},
		MovingPlatforms: []kcc.MovingPlatform{{"ferry", -200, 0, 8, 9, 1, 30, 2}},
		OneWayPlatforms: []kcc.Platform{{"shelf", -100, 100, 40}},
	}
}

func TestABodyStaysOnItsOwnSideOfAWallAtAnySpeed(t *testing.T) {
	r, world := rand.New(rand.NewPCG(1, 1)), course()
	for _, room := range [][2]int{{-1000, -61}, {-59, 89}, {91, 91}, {93, 199}, {201, 1000}} {
		body, deep := kcc.Body2D{X: room[0], Y: 100}, kcc.Body3D{X: float64(room[0]), Y: 100}
		for frame := range 5000 {
			input := kcc.Input2D{MoveX: r.IntN(1<<r.IntN(53)) * (1 - 2*r.IntN(2)), JumpPressed: r.IntN(9) == 0, DropPressed: r.IntN(9) == 0}
			if body = kcc.Step2D(body, input, world, frame, nil).Body; body.X < room[0] || body.X > room[1] {
				t.Fatalf("frame %d: %+v left %v", frame, body, room)
			}
			move := kcc.Input3D{MoveX: float64(input.MoveX) / 3, JumpPressed: input.JumpPressed}
			if deep = kcc.Step3D(deep, move, world, kcc.Options3D{Frame: frame}).Body; deep.X < float64(room[0]) || deep.X > float64(room[1]) {
				t.Fatalf("frame %d: %+v left %v", frame, deep, room)
			}
		}
	}
}

func TestTheTopDownMover(t *testing.T) {
	bounds := kcc.Bounds{MaxX: 256, MaxY: 256}
	for want, got := range map[string]kcc.TopDownResult{
		"{{12 9 2 -1} false false}":  kcc.StepTopDown(kcc.TopDownBody{X: 10, Y: 10}, kcc.TopDownInput{DX: 2, DY: -1}, bounds, nil),
		"{{56 44 6 -6} false false}": kcc.StepTopDown(kcc.TopDownBody{50, 50, 9, -9}, kcc.TopDownInput{}, bounds, nil),
		"{{256 14 0 4} true true}":   kcc.StepTopDown(kcc.TopDownBody{X: 255, Y: 10}, kcc.TopDownInput{2, 1, 0, 3}, bounds, nil),
		"{{59 41 9 -9} false false}": kcc.StepTopDown(kcc.TopDownBody{50, 50, 9, -9}, kcc.TopDownInput{}, bounds, &kcc.TopDownOptions{FrictionPercent: new(0)}),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTheAimStep(t *testing.T) {
	fire := kcc.AimInput{YawDelta: 2, PitchDelta: -1, Fire: true}
	for want, got := range map[string]kcc.Aim{
		"{7 -3 0 0 5}":    kcc.StepAim(kcc.Aim{}, fire, 1234, 0, nil),
		"{11 -5 1.5 2 4}": kcc.StepAim(kcc.Aim{7, -3, 1.5, 2, 5}, kcc.AimInput{}, 1234, 1, nil),
		"{359 89 0 0 0}":  kcc.StepAim(kcc.Aim{}, kcc.AimInput{YawDelta: -721, PitchDelta: 200}, 0, 0, nil),
		"{0 -89 0 0 0}":   kcc.StepAim(kcc.Aim{Yaw: 359}, kcc.AimInput{YawDelta: 1, PitchDelta: -200}, 0, 0, nil),
		"{5 -2 0 0 3}":    kcc.StepAim(kcc.Aim{}, fire, -1, -1, nil), // -48 is 2 above a multiple of 5
		"{2 -1 0 0 0}":    kcc.StepAim(kcc.Aim{}, fire, 1234, 0, &kcc.AimOptions{MaxRecoil: new(0)}),
		"{2 -1 0 0 2}":    kcc.StepAim(kcc.Aim{Recoil: 5}, kcc.AimInput{}, 0, 0, &kcc.AimOptions{RecoilDecay: new(3)}),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestRecoilFollowsItsFormulaForAnySeedAndFrame(t *testing.T) {
	numbers := []int64{0, 1, 2, 3, 4, 1234, -1, -1234, 1<<53 - 1, -(1<<53 - 1)}
	for _, seed := range numbers {
		for _, frame := range numbers {
			want := ((seed*31+frame*17)%5+5)%5 + 1 // which an int64 holds exactly
			if got := kcc.StepAim(kcc.Aim{}, kcc.AimInput{Fire: true}, int(seed), int(frame), nil).Recoil; got != int(want) {
				t.Errorf("seed %d and frame %d give %d, want %d", seed, frame, got, want)
			}
		}
	}
}

func TestTheCrowdIsTheSameAfterAnyRestore(t *testing.T) {
	first := kcc.RunCrowd(10, 200, 7, 0)
	if first.HumanInputSlots != 3 || first.BotInputSlots != 7 || first.PredictionCorrections == 0 {
		t.Errorf("got %+v", first)
	}
	for _, restore := range []int{0, 77, 200} {
		if r := kcc.RunCrowd(10, 200, 7, restore); !r.RollbackEquivalent || r.Checksum != first.Checksum {
			t.Errorf("restored at %d: %+v, after %+v", restore, r, first)
		}
	}
	if kcc.RunCrowd(10, 200, 8, 0).Checksum == first.Checksum {
		t.Error("the seed changes nothing")
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	for want, call := range map[string]func(){
		"top-down frictionPercent must be an integer from 0 to 100, got 101": func() {
			kcc.StepTopDown(kcc.TopDownBody{}, kcc.TopDownInput{}, kcc.Bounds{}, &kcc.TopDownOptions{FrictionPercent: new(101)})
		},
		"top-down bounds.maxX must be at least minX, got -1":         func() { kcc.StepTopDown(kcc.TopDownBody{}, kcc.TopDownInput{}, kcc.Bounds{MaxX: -1}, nil) },
		"aim maxRecoil must be an integer from 0 to 360, got -1":     func() { kcc.StepAim(kcc.Aim{}, kcc.AimInput{}, 0, 0, &kcc.AimOptions{MaxRecoil: new(-1)}) },
		"crowd restoreFrame must be an integer from 0 to 10, got 11": func() { kcc.RunCrowd(1, 10, 0, 11) },
	} {
		if got := refusal(call); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestThe2DStepsAllocateNothing(t *testing.T) {
	world, body, frame := course(), kcc.Body2D{}, 0
	if n := testing.AllocsPerRun(500, func() {
		frame++
		body = kcc.Step2D(body, kcc.Input2D{MoveX: 3, JumpPressed: true}, world, frame, &kcc.Tuning[int]{Gravity: new(2), MaxFallSpeed: new(1000)}).Body
		kcc.StepTopDown(kcc.TopDownBody{}, kcc.TopDownInput{DX: 1}, kcc.Bounds{}, nil)
		kcc.StepAim(kcc.Aim{}, kcc.AimInput{Fire: true}, 1, frame, nil)
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func BenchmarkStep2D(b *testing.B) {
	world, body, frame := course(), kcc.Body2D{}, 0
	for b.Loop() {
		frame++
		body = kcc.Step2D(body, kcc.Input2D{MoveX: frame>>5%3 - 1, JumpPressed: frame%50 == 0}, world, frame, nil).Body
	}
}
