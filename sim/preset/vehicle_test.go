package preset_test

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

var (
	throttle, reverse = preset.Input{MoveY: 1}, preset.Input{MoveY: -1}
	boosting          = preset.Input{Buttons: boost}
)

func TestACarReachesItsTopSpeedsInTwoSeconds(t *testing.T) {
	for name, c := range map[string]struct {
		input preset.Input
		cap   float32
		want  float64
	}{
		"throttle":              {throttle, 1, 1410},
		"reverse":               {reverse, 1, -1410},
		"half throttle":         {preset.Input{MoveY: 0.5}, 1, 1000},
		"boost":                 {boosting, 1, 2300},
		"boost against a brake": {preset.Input{MoveY: -1, Buttons: boost}, 1, 2300},
		"capped throttle":       {throttle, 0.5, 705},
		"capped boost":          {boosting, 0.5, 1150},
	} {
		s := inCar(t)
		s.Cap = c.cap
		s.near(name, s.hold(120, c.input, s.staysDown).VX, c.want, 0.01)
	}
}

func TestACarSlowsAtItsStatedRates(t *testing.T) {
	s := inCar(t).hold(120, boosting)
	s.near("a second after a boost", s.hold(60, throttle).VX, 2300-525, 0.01)
	s.near("two seconds after", s.hold(60, throttle).VX, 1410, 0.01)
	s.near("after coasting a second", s.hold(60, idle).VX, 1410-525, 0.01)
	s.near("after braking a tenth", s.hold(6, reverse).VX, 1410-525-350, 0.01)
	s.near("at last", s.hold(120, idle).VX, 0, 0)
}

func TestAFullTankLasts180Ticks(t *testing.T) {
	s := inCar(t)
	var ticks float32
	for ; s.Fuel > 0 && ticks < 1000; ticks++ {
		s.hold(1, boosting)
	}
	s.near("the ticks of boost", ticks, 180, 1)
	s.near("the speed a second later", s.hold(60, boosting).VX, 2300-525, 10)
	s.must(s.Fuel == 0, "an empty tank")
}

func TestSteeringGrowsWithSpeedAndMirrorsInReverse(t *testing.T) {
	s := inCar(t).hold(60, preset.Input{MoveX: 1, Yaw: 1, Pitch: 1, MoveZ: 1})
	s.must(s.Body == preset.Body{Z: skin, Cap: 1, Fuel: 1, MState: preset.OnGround}, "nothing to change at rest")
	for _, c := range []struct {
		steer, throttle, cap float32
		spin                 float64
	}{{1, 1, 1, -2.2}, {-1, 1, 1, 2.2}, {1, -1, 1, 2.2}, {0.5, 1, 1, -1.1}, {1, 1, 200.0 / 1410, -1.1}} {
		s := inCar(t)
		s.Cap = c.cap
		s.hold(120, preset.Input{MoveY: c.throttle}).hold(1, preset.Input{MoveX: c.steer, MoveY: c.throttle})
		s.near("the spin after a tick", s.Spin, math.Copysign(30.0/60, c.spin), 1e-4)
		s.near("the spin", s.hold(20, preset.Input{MoveX: c.steer, MoveY: c.throttle}).Spin, c.spin, 1e-3)
		s.must(s.Yaw*s.Spin > 0 && s.Y*c.steer < 0, "to turn with the spin, and go to the side steered to")
	}
}

func TestGripTurnsTheVelocityAndDriftSlides(t *testing.T) {
	slip := func(buttons uint32) float64 {
		s := inCar(t).hold(120, throttle)
		s.hold(30, preset.Input{MoveX: 1, MoveY: 1, Buttons: buttons}, func() { s.must(s.speed() < 1410.01, "1410 at most") })
		return math.Atan2(float64(s.VY), float64(s.VX)) - float64(s.Yaw)
	}
	if gripping, drifting := slip(0), slip(drift); math.Abs(gripping) > 1e-5 || drifting < 0.3 {
		t.Errorf("the velocity trails the heading by %v radians, and by %v in a drift", gripping, drifting)
	}
}

func TestInTheAirACarSteersAndBoostsButHasNoThrottleOrGrip(t *testing.T) {
	s := inCar(t).hold(30, preset.Input{MoveY: 1, Buttons: jump})
	s.near("the height", s.Z, 450*0.5-650*0.25/2+skin, 0.01)
	s.must(s.VX == 0 && s.MState == preset.JumpHeld, "no throttle")
	s.near("the speed from boost", s.hold(6, boosting).VX, 100, 0.01)
	s.near("the spin", s.hold(6, preset.Input{MoveX: 1}).Spin, -0.9, 1e-4)
	s.near("the top spin", s.hold(32, preset.Input{MoveX: 1}).Spin, -5.5, 1e-4)
	s.near("the speed", s.VX, 100, 0.01)
}

func TestAWallStopsACarHeadOnAndSlowsOneThatNosesIntoIt(t *testing.T) {
	s := inCar(t, ledge(2000, 200))
	s.hold(150, boosting, func() { s.must(s.VX > 0 && s.X < 1950 || s.VX == 0 && s.X > 1949.9, "full speed or none") })
	s.must(s.VX == 0, "to have stopped")
	for degrees, holds := range map[float64]bool{0: true, 8: true, 12: false} {
		s := inCar(t, ledge(50, 200))
		s.Yaw, s.VY = float32((90-degrees)*math.Pi/180), 1300
		if s.hold(60, throttle); s.VY >= 1300 != holds {
			t.Errorf("at %v° to a wall the speed went from 1300 to %v", degrees, s.VY)
		}
	}
}

func TestACarClimbsARampWithNoLossOfSpeedAndASteepOneIsAWall(t *testing.T) {
	for _, degrees := range []float64{5, 30, 44} {
		hill := slope(4000, 600, degrees)
		s := inCar(t, hill, ledge(4600, hill[5])).hold(120, boosting)
		s.hold(55, boosting, s.staysDown, func() { s.near("the speed", s.VX, 2300, 0) })
		s.near("the height", s.Z, hill[5]+skin, 1e-3)
		s.near("the distance", s.X, float64(inCar(t).hold(175, boosting).X), 0.01)
	}
	s := inCar(t, slope(2000, 600, 47)).hold(150, boosting)
	s.must(s.VX == 0 && s.Z == skin, "to stop at the foot")
}

func TestACarTakesAKerbOf8AndNoHigher(t *testing.T) {
	for height, want := range map[float64]float64{8: 1410, 9: 0} {
		s := inCar(t, ledge(1000, height))
		s.near("the speed", s.hold(120, throttle, s.staysDown).VX, want, 0)
	}
}

func TestAtFullThrottleAJumpLeavesARampOf17DegreesAndNotOneOf18(t *testing.T) {
	for degrees, want := range map[float64]bool{17: false, 18: true} {
		s := inCar(t, slope(100, 9000, degrees)).hold(120, throttle)
		s.must(s.hold(1, preset.Input{MoveY: 1, Buttons: jump}).grounded() == want, "450 up against 1410 × the slope")
	}
}

func TestOnBoostACarTakesStairsOfOneStepHeightASubstep(t *testing.T) {
	// A sub-step covers 19.2.
	for tread, want := range map[float64]bool{10: true, 8: false} {
		var stairs []any
		for i := range 40 {
			stairs = append(stairs, ledge(3400+tread*float64(i), float64(4+4*i)))
		}
		s := inCar(t, stairs...).hold(150, boosting)
		s.must(s.VX == 2300 == want, "full speed on the shallower stairs alone")
	}
}

func TestAtTopSpeedADownhillOver23DegreesLaunchesACar(t *testing.T) {
	for degrees, want := range map[float64]bool{22: false, 24: true} {
		hill := slope(0, 2000, degrees)
		s := inCar(t, hill)
		s.X, s.Z, s.Yaw, s.VX = 2000, float32(hill[5]), math.Pi, -2300
		launched := false
		if s.hold(40, boosting, func() { launched = launched || !s.grounded() }); launched != want {
			t.Errorf("%v°: launched is %v", degrees, launched)
		}
	}
}

func TestACarPushedIntoASolidComesOutThroughItsNearestOpenFace(t *testing.T) {
	wall, ceiling := collide.Box{100, -500, 0, 300, 500, 200}, collide.Box{-900, -900, 200, 900, 900, 210}
	var tiles []any
	for y := -500.0; y < 500; y += 10 {
		tiles = append(tiles, collide.Box{100, y, 0, 300, y + 10, 200})
	}
	sin, cos := math.Sincos(30 * math.Pi / 180)
	for name, c := range map[string]struct {
		solids   []any
		from, to [3]float64
	}{
		"the near side":           {[]any{wall}, [3]float64{190, 0, 0}, [3]float64{50, 0, 0}},
		"past half, the far side": {[]any{wall}, [3]float64{210, 0, 0}, [3]float64{350, 0, 0}},
		"an open top":             {[]any{wall}, [3]float64{150, 0, 160}, [3]float64{150, 0, 200}},
		"not a top under another": {[]any{wall, ceiling}, [3]float64{150, 0, 160}, [3]float64{50, 0, 160}},
		"the floor":               {nil, [3]float64{0, 0, -10}, [3]float64{0, 0, 0}},
		"never the bottom":        {nil, [3]float64{0, 0, -90}, [3]float64{0, 0, 0}},
		"a wall and the floor":    {[]any{wall}, [3]float64{70, 0, -10}, [3]float64{50, 0, 0}},
		"a wall of narrow boxes":  {tiles, [3]float64{130, 3, 0}, [3]float64{50, 3, 0}},
		"a ramp's slope": {[]any{slope(0, 1000, 30)}, [3]float64{450, 0, 500*sin/cos - 20/cos},
			[3]float64{450 - 20*sin, 0, (500 - 20*sin) * sin / cos}},
	} {
		s := inCar(t, c.solids...)
		s.X, s.Y, s.Z = float32(c.from[0]), float32(c.from[1]), float32(c.from[2])
		s.hold(1, idle)
		for axis, got := range []float32{s.X, s.Y, s.Z} {
			s.near(name, got, c.to[axis], 0.1)
		}
	}
}
