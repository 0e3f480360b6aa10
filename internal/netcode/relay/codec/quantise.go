package codec

import (
	"fmt"
	"math"
)

const (
	// MaxPosition is the farthest from the origin on any axis, in metres. It keeps
	// the offset between any two positions within a word.
	MaxPosition = 1e6
	// MaxVelocity is the most on any axis, in metres or radians a second.
	MaxVelocity = 1 << 16

	positionSteps = 1024 // a metre

	// A component's step of 1/600 turns a rotation by at most √12/600 radians.
	rotationSteps = 600
	maxComponent  = 425 // no component but the largest passes √½

	// A velocity has even steps up to twice octaveSteps of them, and from there
	// octaveSteps in each doubling.
	velocitySteps   = 64
	octaveSteps     = 512
	maxVelocityWord = 14 * octaveSteps
)

// CheckState says why a state cannot be sent, if it cannot.
func (l Layout) CheckState(s *State) error {
	if len(s.Bodies) != l.Bodies || len(s.Anchors) != l.Anchors {
		return fmt.Errorf("the state has %d bodies and %d anchors; the layout has %d and %d", len(s.Bodies), len(s.Anchors), l.Bodies, l.Anchors)
	}
	if err := s.Root.check(); err != nil {
		return fmt.Errorf("the root: %w", err)
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if err := b.check(); err != nil {
			return fmt.Errorf("body %d: %w", i, err)
		}
		if !within(b.Velocity[:], MaxVelocity) || !within(b.Spin[:], MaxVelocity) {
			return fmt.Errorf("body %d: the velocity is %v and the spin %v; each number must be within ±%d", i, b.Velocity, b.Spin, MaxVelocity)
		}
	}
	for i := range s.Anchors {
		if err := s.Anchors[i].check(); err != nil {
			return fmt.Errorf("anchor %d: %w", i, err)
		}
	}
	return nil
}

func (p *Pose) check() error {
	if !within(p.Position[:], MaxPosition) {
		return fmt.Errorf("the position is %v; each number must be within ±%.0f", p.Position, MaxPosition)
	}
	if !within(p.Rotation[:], math.MaxFloat32) {
		return fmt.Errorf("the rotation is %v; it must be a finite quaternion", p.Rotation)
	}
	return nil
}

func within(values []float64, limit float64) bool {
	for _, v := range values {
		if !(math.Abs(v) <= limit) {
			return false
		}
	}
	return true
}

// Quantise fills words with the group's part of a state that CheckState passed.
func (g Group) Quantise(s *State, words []int32) {
	if g.Kind == Anchors {
		for row := range g.Rows {
			putPose(words[row:], g.Rows, &s.Anchors[g.First+row])
		}
		return
	}
	putPose(words, 1, &s.Root)
	words[flagsWord], words[jumpsWord] = int32(s.Flags), int32(s.Jumps)
	for row := range g.Rows {
		b := &s.Bodies[g.First+row]
		putPose(words[g.at(bodyPoseColumn, row):], g.Rows, &b.Pose)
		for axis := range 3 {
			words[g.at(axis, row)] = packVelocity(b.Velocity[axis])
			words[g.at(spinColumn+axis, row)] = packVelocity(b.Spin[axis])
			words[g.at(bodyPoseColumn+axis, row)] -= words[axis]
		}
		words[g.at(disabledColumn, row)] = 0
		if b.Disabled {
			words[g.at(disabledColumn, row)] = 1
		}
	}
}

// Dequantise fills the group's part of a state. The first group gives the root too.
func (g Group) Dequantise(words []int32, s *State) {
	if g.Kind == Bodies && g.First == 0 {
		s.Root, s.Flags, s.Jumps = Root(words), Flags(words), Jumps(words)
	}
	for row := range g.Rows {
		if g.Kind == Bodies {
			s.Bodies[g.First+row] = g.Body(words, row)
		} else {
			s.Anchors[g.First+row] = g.Anchor(words, row)
		}
	}
}

// Root reads the root from any group of bodies.
func Root(words []int32) Pose { return poseOf(words, 1) }

// Flags reads the flags from any group of bodies.
func Flags(words []int32) uint32 { return uint32(words[flagsWord]) }

// Jumps reads the count of teleports from any group of bodies.
func Jumps(words []int32) uint8 { return uint8(words[jumpsWord]) }

// Anchor reads one row of a group of anchors.
func (g Group) Anchor(words []int32, row int) Pose { return poseOf(words[row:], g.Rows) }

// Body reads one row of a group of bodies.
func (g Group) Body(words []int32, row int) (b Body) {
	b.Rotation = rotationOf(words[g.at(bodyPoseColumn+indexWord, row):], g.Rows)
	b.Position, b.Disabled = g.Place(words, row)
	for axis := range 3 {
		b.Velocity[axis] = float64(unpackVelocity(words[g.at(axis, row)])) / velocitySteps
		b.Spin[axis] = float64(unpackVelocity(words[g.at(spinColumn+axis, row)])) / velocitySteps
	}
	return b
}

// Place reads only where a body is, and whether it is disabled.
func (g Group) Place(words []int32, row int) (position Vec, disabled bool) {
	for axis := range position {
		position[axis] = float64(words[axis]+words[g.at(bodyPoseColumn+axis, row)]) / positionSteps
	}
	return position, words[g.at(disabledColumn, row)] == 1
}

func round(v, steps float64) int32 { return int32(math.Floor(float64(v*steps) + 0.5)) }

// putPose writes a pose to every stride-th word. A rotation leaves out its
// largest component, which the others give. Its index counts from w, so that
// zeros are no rotation.
func putPose(words []int32, stride int, p *Pose) {
	for axis, v := range p.Position {
		words[axis*stride] = round(v, positionSteps)
	}
	q, largest := Normalise(p.Rotation), 3
	for i := 2; i >= 0; i-- {
		if math.Abs(q[i]) > math.Abs(q[largest]) {
			largest = i
		}
	}
	at := indexWord * stride
	words[at] = int32(3 - largest)
	for i, v := range q {
		if i != largest {
			at += stride
			words[at] = round(v, math.Copysign(rotationSteps, q[largest]))
		}
	}
}

func poseOf(words []int32, stride int) (p Pose) {
	for axis := range p.Position {
		p.Position[axis] = float64(words[axis*stride]) / positionSteps
	}
	p.Rotation = rotationOf(words[indexWord*stride:], stride)
	return p
}

func rotationOf(words []int32, stride int) (q Quat) {
	largest, at, rest := 3-int(words[0]), 0, int32(rotationSteps*rotationSteps)
	for i := range q {
		if i != largest {
			at += stride
			q[i] = float64(words[at])
			rest -= words[at] * words[at]
		}
	}
	q[largest] = math.Sqrt(float64(max(0, rest)))
	return Normalise(q)
}

// Normalise scales a quaternion to a length of 1. One with no length is no rotation.
func Normalise(q Quat) Quat {
	length := math.Sqrt(float64(q[0]*q[0]) + float64(q[1]*q[1]) + float64(q[2]*q[2]) + float64(q[3]*q[3]))
	if length < 1e-9 {
		return Quat{3: 1}
	}
	return Quat{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

func packVelocity(v float64) int32 {
	steps, word := math.Abs(v)*velocitySteps, int32(0)
	for ; steps >= 2*octaveSteps; steps /= 2 {
		word += octaveSteps
	}
	if word += round(steps, 1); v < 0 {
		return -word
	}
	return word
}

// unpackVelocity returns even steps.
func unpackVelocity(word int32) int64 {
	size := max(int64(word), -int64(word))
	if size >= 2*octaveSteps {
		size = (octaveSteps + size%octaveSteps) << (size/octaveSteps - 1)
	}
	if word < 0 {
		return -size
	}
	return size
}
