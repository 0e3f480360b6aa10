package preset_test

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

var (
	idle       = preset.Input{}
	east, west = preset.Input{MoveX: 1}, preset.Input{MoveX: -1}
)

func TestOnFootEachGaitReachesItsSpeedInTwoSeconds(t *testing.T) {
	for name, c := range map[string]struct {
		input preset.Input
		cap   float32
		want  float64
	}{
		"run":                 {east, 1, 250},
		"diagonal":            {preset.Input{MoveX: 1, MoveY: -1}, 1, 250},
		"walk":                {preset.Input{MoveX: 1, Buttons: walk}, 1, 130},
		"ducked":              {preset.Input{MoveX: 1, Buttons: duck}, 1, 85},
		"duck wins over walk": {preset.Input{MoveX: 1, Buttons: duck | walk}, 1, 85},
		"a light stick":       {preset.Input{MoveX: 0.2}, 1, 50},
		"cap 0.1":             {east, 0.1, 25},
		"cap 0":               {east, 0, 0},
		"cap 2":               {east, 2, 500},
	} {
		s := onFoot(t)
		s.Cap = c.cap
		s.near(name, s.hold(120, c.input, s.staysDown).speed(), c.want, 0.001)
		s.near(name+", a second after letting go", s.hold(60, idle).speed(), 0, 0)
	}
}

func TestCapLeavesThePushAlone(t *testing.T) {
	for _, limit := range []float32{0.1, 1, 4} {
		s := onFoot(t)
		s.Cap = limit
		// Two pushes of 5.5 × 250, and between them friction as at the stop speed.
		s.near("the speed after a tick", s.hold(1, east).VX, (2*5.5*250-5.2*80)/120, 1e-4)
	}
}

func TestAGaitWhosePushLosesToFrictionCreepsUntilStopSpeedIsLowered(t *testing.T) {
	// Friction stops it in each sub-step, which leaves one push.
	for stopSpeed, want := range map[float64]float64{80: 5.5 * 62.5 / 120, 40: 62.5} {
		s := newStage(t, "firstperson", preset.Params{"crouchSpeed": 0.25, "stopSpeed": stopSpeed}, ground())
		s.near("the ducked speed", s.hold(120, preset.Input{MoveX: 1, Buttons: duck}).VX, want, 1e-3)
	}
}

func TestZigzagsOnTheGroundDoNotBeatTheCap(t *testing.T) {
	s := onFoot(t)
	s.Cap = 0.1
	for i := range 120 {
		s.hold(1, preset.Input{MoveX: 0.4, MoveY: float32(1 - i%2*2)})
		s.must(s.speed() < 25.001, "25 at most")
	}
}

func TestAJumpPeaksAt57AndHoldingItHopsOnce(t *testing.T) {
	for _, substeps := range []float64{1, 2, 8} {
		s := newStage(t, "firstperson", preset.Params{"substeps": substeps}, ground())
		var peak float32
		hops, down := 0, true
		watch := func() {
			if down && !s.grounded() {
				hops++
			}
			peak, down = max(peak, s.Z), s.grounded()
		}
		s.hold(180, preset.Input{Buttons: jump}, watch)
		s.near("the peak", peak, 57, 0.1)
		s.must(hops == 1 && s.MState == preset.OnGround|preset.JumpHeld, "one hop")
		s.hold(1, idle).hold(1, preset.Input{Buttons: jump}, watch)
		s.must(hops == 2 && s.MState == preset.JumpHeld, "a second press to hop again")
	}
}

func TestAJumpPressedOnTheInputThatLandsIsNotLost(t *testing.T) {
	for _, start := range []func(testing.TB, ...any) *stage{onFoot, inCar} {
		for height := float32(20); height < 40; height += 0.25 { // lands in either sub-step
			s := start(t)
			s.Z = height
			var before, earlier preset.Body
			for !s.grounded() {
				before, earlier = s.Body, before
				s.hold(1, idle)
			}
			s.Body = before
			s.must(s.hold(1, preset.Input{Buttons: jump}).VZ > 290, "to be rising")
			s.Body = earlier
			s.must(s.hold(3, preset.Input{Buttons: jump}).grounded(), "a press an input too early to do nothing")
		}
	}
}

func TestALedgeOf18IsWalkedUpAndNoHigher(t *testing.T) {
	for _, params := range []preset.Params{nil, {"groundSnap": 10}, {"skin": 2}, {"skin": 0}} {
		for _, base := range []float64{0, 3000} {
			for _, stick := range []float32{1, 0.01} {
				for height, want := range map[float64]bool{1: true, 18: true, 18.015625: false, 19: false} {
					s := newStage(t, "firstperson", params, collide.Spec{Boxes: []collide.Box{
						{-100, -100, base - 1, 1000, 100, base}, {19, -100, base, 1000, 100, base + height},
					}})
					s.Z = float32(base)
					if s.hold(120, preset.Input{MoveX: stick}, s.staysDown); s.X > 3.1 != want {
						t.Errorf("%v, a ledge of %v at %v, stick %v: ended at %+v", params, height, base, stick, s.Body)
					}
				}
			}
		}
	}
}

func TestASillUnderALintelIsCrossedAtFullSpeedIfTheHullFitsBetween(t *testing.T) {
	for _, c := range []struct {
		start        func(testing.TB, ...any) *stage
		input        preset.Input
		sill, height float64
	}{
		{onFoot, east, 2, 72}, {onFoot, east, 16, 72}, {onFoot, preset.Input{MoveX: 1, Buttons: duck}, 8, 54},
		{onFoot, preset.Input{MoveX: 1, MoveY: 0.5}, 8, 72}, {inCar, throttle, 2, 36},
	} {
		side := collide.Box{-100, 50, 0, 9000, 60, 200}
		open := c.start(t, side).hold(150, c.input)
		for _, setBack := range []float64{0, 1} {
			door := func(spare float64) *stage {
				lintel := collide.Box{100 + setBack, -100, c.sill + c.height + spare, 9000, 100, 200}
				return c.start(t, side, ledge(100, c.sill), lintel).hold(150, c.input)
			}
			fitting, low := door(0.125), door(-1)
			fitting.near("the distance through the door", fitting.X, float64(open.X), 0.01)
			low.must(low.X < 100, "to stop at a door that is too low")
		}
	}
}

func TestACrouchJumpReachesALedgeThatAPlainJumpCannot(t *testing.T) {
	for buttons, want := range map[uint32]float64{jump: 0, jump | duck: 66} {
		s := onFoot(t, ledge(20, 66)).hold(120, preset.Input{MoveX: 1, Buttons: buttons})
		s.near("the height reached", s.Z, want+skin, 1e-4)
	}
}

func TestDuckingTakesDuckTimeEachWay(t *testing.T) {
	s := onFoot(t).hold(12, preset.Input{Buttons: duck})
	hull, _ := s.movement.Hull(&s.Body)
	s.near("the hull half way", float32(hull.Height), 63, 1e-3)
	s.must(hull.Radius == 16 && s.MState == preset.OnGround|preset.Ducking, "to be ducking")
	s.must(s.hold(11, preset.Input{Buttons: duck}).Duck < 1 && s.hold(1, preset.Input{Buttons: duck}).Duck == 1, "24 ticks down")
	s.must(s.hold(23, idle).Duck > 0 && s.hold(1, idle).Duck == 0 && s.MState == preset.OnGround, "24 ticks up")
}

func TestThereIsNoStandingUpUnderALowCeiling(t *testing.T) {
	s := onFoot(t, collide.Box{50, -100, 60, 300, 100, 80})
	s.near("where a standing body stops", s.hold(60, east).X, 34, 2*skin)
	s.hold(180, preset.Input{MoveX: 1, Buttons: duck}).hold(60, idle)
	s.must(s.X > 66 && s.Duck == 1 && s.MState&preset.Ducking != 0, "to stay ducked inside")
	s.hold(30, preset.Input{Buttons: jump}, func() { s.must(s.Z+54 <= 60 && s.Duck == 1, "to stay under the ceiling") })
	s.must(s.hold(240, east).Duck == 0, "to stand up outside")
}

func TestStairsAndSlopesAreWalkedBothWaysOnTheGroundAtFullSpeed(t *testing.T) {
	var stairs []any
	for i := range 10 {
		stairs = append(stairs, ledge(float64(600+12*i), float64(18+18*i)))
	}
	hill := slope(600, 200, 44)
	for top, solids := range map[float64][]any{180: stairs, hill[5]: {hill, ledge(800, hill[5])}} {
		s := onFoot(t, solids...).hold(120, east)
		steady := func() { s.near("the speed", s.speed(), 250, 1e-3) }
		s.near("the top", s.hold(240, east, s.staysDown, steady).Z, top+skin, 1e-3)
		s.near("the bottom", s.hold(120, west).hold(240, west, s.staysDown, steady).Z, skin, 1e-3)
	}
}

func TestADropOfMoreThanAStepIsAFall(t *testing.T) {
	s := onFoot(t, ledge(0, 19))
	s.Z = 19
	fell := false
	s.hold(60, west, func() { fell = fell || !s.grounded() })
	s.must(fell && s.grounded(), "to fall and land")
}

func TestA44DegreeRampIsStoodOnAndA47DegreeOneIsNot(t *testing.T) {
	drop := func(degrees float64) *stage {
		s := onFoot(t, slope(0, 1000, degrees))
		s.X, s.Z = 500, 600
		return s
	}
	s := drop(44).hold(120, idle)
	s.must(s.grounded() && s.X == 500 && s.speed() == 0, "to stand where it fell")
	s.must(s.hold(1, preset.Input{Buttons: jump}).hold(60, idle).grounded() && s.X == 500, "to jump on the spot")

	s = drop(47)
	s.hold(300, idle, func() { s.must(!s.grounded() || s.Z < 1, "no ground on the ramp") })
	s.must(s.grounded() && s.X < -16, "to slide to the floor")
	s.near("how high it walks", s.hold(300, east, s.staysDown).Z, skin, 1e-4)
	for i := range 600 {
		s.hold(1, preset.Input{MoveX: 1, Buttons: uint32(i % 2)})
		s.must(s.Z < 58, "no climbing by jumps or air control")
	}
}

func TestAirStrafingGainsSpeedByTheInput(t *testing.T) {
	gain := func(hz int, substeps float64) float64 {
		s := newStage(t, "firstperson", preset.Params{"substeps": substeps}, collide.Spec{})
		s.VX = 250
		for range hz {
			s.movement.Step(&s.Body, preset.Input{MoveX: -s.VY / s.speed(), MoveY: s.VX / s.speed()}, 1/float64(hz))
		}
		return float64(s.speed())
	}
	// Each input adds 30 at a right angle.
	for _, hz := range []int{30, 60} {
		for _, substeps := range []float64{1, 2, 8} {
			if got, want := gain(hz, substeps), math.Sqrt(float64(250*250+hz*30*30)); math.Abs(got-want) > 0.01 {
				t.Errorf("%d Hz, %v sub-steps: %v after a second, want %v", hz, substeps, got, want)
			}
		}
	}
}

func TestWithNoFloorABodyFallsUpToMaxVelocity(t *testing.T) {
	movement, _ := preset.New("firstperson", nil)
	s := &stage{t: t, movement: movement}
	s.near("the fall in a second", s.hold(60, idle).Z, -400, 0.01)
	s.VX, s.VY = 1e6, -1e6
	s.must(s.hold(300, idle).VZ == -3500 && s.VX == 3500 && s.VY == -3500, "each axis held to 3500")
}

func TestAnUpwardVelocityFromTheGameLaunchesABody(t *testing.T) {
	s := onFoot(t).hold(1, idle)
	s.VZ = 800
	s.near("the peak", s.hold(60, idle).Z, 400+skin, 0.01)
}

func TestTheAimIsStoredWithinThePitchLimit(t *testing.T) {
	s := onFoot(t).hold(1, preset.Input{Yaw: 2, Pitch: -3})
	s.must(s.Yaw == 2 && s.Pitch == -1.5533430576324463 && s.Fuel == 1 && s.Cap == 1, "the aim, and no other field")
}

func TestButtonsCanBeMovedOrTurnedOff(t *testing.T) {
	s := newStage(t, "firstperson", preset.Params{"jumpBit": 8, "duckBit": 0, "walkBit": 0}, ground())
	s.near("the speed", s.hold(120, preset.Input{MoveX: 1, Buttons: 0xfffff7}, s.staysDown).speed(), 250, 0.001)
	s.must(s.hold(1, preset.Input{Buttons: 8}).VZ > 0, "a jump")
}
