package kcc

import "math"

// Tuning is how a controller feels, in ints for [Step2D] and float64s for [Step3D].
// What is nil has its default, so write Gravity: new(2). Speeds are in units a frame.
type Tuning[T int | float64] struct {
	Gravity             *T       // taken from VY on every frame; 1 by default
	MaxFallSpeed        *T       // no limit by default
	WallSlideSpeed      *T       // the fastest fall after a frame of WallSlide; no limit by default
	StepHeight          *T       // the highest ledge that a body walks up; 3 by default
	MaxSlopeRisePerUnit *float64 // a steeper slope stops a body that walks up it; no limit by default

	JumpImpulse  *T   // the VY that a jump sets; 10 by default
	CoyoteFrames *int // for so many after walking off an edge, a body can still jump; 4 by default
	BufferFrames *int // a press lives for so many, its own included; 4 by default
}

// tuning is a Tuning, checked and with its defaults.
type tuning struct {
	gravity, maxFall, wallSlide, stepHeight, maxRise, impulse float64
	coyoteFrames, bufferFrames                                int
}

func (t *Tuning[T]) resolve(whole bool) tuning {
	noLimit := math.Inf(1)
	return tuning{
		amount("KCC gravity", t.Gravity, 1),
		amount("KCC maxFallSpeed", t.MaxFallSpeed, noLimit),
		amount("KCC wallSlideSpeed", t.WallSlideSpeed, noLimit),
		amount("KCC stepHeight", t.StepHeight, 3),
		amount("KCC maxSlopeRisePerUnit", t.MaxSlopeRisePerUnit, noLimit),
		named("KCC jump.impulse").number(float64(orElse(t.JumpImpulse, 10)), whole),
		named("KCC jump.coyoteFrames").count(orElse(t.CoyoteFrames, 4), 0),
		named("KCC jump.bufferFrames").count(orElse(t.BufferFrames, 4), 1),
	}
}

// fallen is vy after a frame of gravity.
func (t *tuning) fallen(vy float64, sliding bool) float64 {
	if sliding {
		return max(vy-t.gravity, -min(t.maxFall, t.wallSlide))
	}
	return max(vy-t.gravity, -t.maxFall)
}

// jump is one frame of the timers that forgive an early or a late press.
type jump struct {
	starts, grounded           bool
	coyoteFrames, bufferFrames int
}

func (t *tuning) jump(pressed, grounded bool, coyoteFrames, bufferFrames int) jump {
	named("KCC body.coyoteFrames").count(coyoteFrames, 0)
	named("KCC body.jumpBufferFrames").count(bufferFrames, 0)
	j := jump{grounded: grounded, coyoteFrames: max(0, coyoteFrames-1), bufferFrames: max(0, bufferFrames-1)}
	if pressed {
		j.bufferFrames = t.bufferFrames
	}
	if j.bufferFrames > 0 && (grounded || coyoteFrames > 0) {
		return jump{starts: true, grounded: grounded}
	}
	if grounded {
		j.coyoteFrames = t.coyoteFrames
	}
	return j
}

func (j jump) events() Events {
	return when(j.starts, when(j.grounded, BufferedJump, BufferedJump|CoyoteJump), 0)
}
