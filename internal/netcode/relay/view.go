package relay

import (
	"math"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// Expiry is how long an actor is drawn after its last bodies came.
const Expiry = 3 * time.Second

// In milliseconds.
const (
	// An actor is drawn viewDelay behind the state that should be arriving, or by
	// the time between its revisions where a far tier makes that longer.
	viewDelay     = 100
	maxViewDelay  = 1000
	maxPrediction = 50
)

// slideRate is the share by which the picture may run fast or slow to follow its delay.
const slideRate = 0.1

// playhead is the moment, on an owner's clock, at which one kind of their state is drawn.
type playhead struct {
	transit estimate // arrival less stamp
	gaps    [3]int   // between the last revisions that changed; the least ignores losses
	lag     float64  // this end's time less the moment drawn
	readAt  float64
	started bool
}

func (p *playhead) note(transit float64, gap int, changed bool) {
	if p.transit.add(transit); changed {
		p.gaps = [3]int{gap, p.gaps[0], p.gaps[1]}
	}
}

func (p *playhead) read(now time.Duration) float64 {
	at := milliseconds(now)
	target := p.transit.mean + float64(min(max(viewDelay, slices.Min(p.gaps[:])), maxViewDelay))
	if !p.started || math.Abs(target-p.lag) > clockJump {
		p.lag, p.started = target, p.transit.samples > 0
	}
	p.lag, p.readAt = link.Slide(p.lag, target, slideRate*max(0, at-p.readAt)), at
	return at - p.lag
}

// Sample fills a state with a member's actor as it should be drawn now, and
// returns the time, on this end's clock, at which its owner was like that. It is
// not ok, and the state is untouched, if the actor has not arrived or has expired.
func (p *Peer) Sample(now time.Duration, id int, state *State) (at time.Duration, ok bool) {
	i := p.indexOf(id)
	if i < 0 {
		return 0, false
	}
	m, layout := p.others[i], p.config.Layout
	a := m.shown()
	if !a.whole() || now-a.heardAt >= Expiry {
		return 0, false
	}
	state.Bodies = slices.Grow(state.Bodies[:0], layout.Bodies)[:layout.Bodies]
	state.Anchors = append(state.Anchors[:0], p.config.IdlePose...)
	moments := [2]float64{a.playheads[codec.Bodies].read(now), a.playheads[codec.Anchors].read(now)}
	for i := range a.streams {
		if s := &a.streams[i]; s.Kind == codec.Bodies {
			s.sampleBodies(moments[s.Kind], state)
		} else if s.newest > 0 && !m.ForeignRig {
			s.sampleAnchors(moments[s.Kind], state)
		}
	}
	drawn := min(moments[codec.Bodies], float64(a.streams[0].latest().stamp+maxPrediction))
	return time.Duration((drawn + a.offset.mean) * float64(time.Millisecond)), true
}

// share is how far a moment lies from one revision toward another.
func share(moment float64, from, to *revision) float64 {
	return (moment - float64(from.stamp)) / float64(to.stamp-from.stamp)
}

func (s *stream) sampleAnchors(moment float64, state *State) {
	before, after := s.around(moment)
	if before == nil {
		before, after = after, nil
	}
	if s.Dequantise(before.words, state); after == nil {
		return
	}
	for row := range s.Rows {
		blendPose(&state.Anchors[s.First+row], s.Anchor(after.words, row), share(moment, before, after))
	}
}

func (s *stream) sampleBodies(moment float64, state *State) {
	before, after := s.around(moment)
	if before == nil {
		s.Dequantise(after.words, state)
		return
	}
	s.Dequantise(before.words, state)
	bodies := state.Bodies[s.First:][:s.Rows]
	if after == nil || codec.Jumps(after.words) != codec.Jumps(before.words) {
		ahead := min(moment-float64(before.stamp), maxPrediction)
		for row := range bodies {
			predict(&bodies[row], ahead)
		}
		// The root has no velocity, so it goes on as it came.
		earlier, _ := s.around(float64(before.stamp - 1))
		if s.First == 0 && earlier != nil && codec.Jumps(earlier.words) == state.Jumps {
			blend(state.Root.Position[:], new(codec.Root(earlier.words).Position)[:], share(float64(before.stamp)+ahead, before, earlier))
		}
		return
	}
	t := share(moment, before, after)
	if s.First == 0 {
		blendPose(&state.Root, codec.Root(after.words), t)
	}
	for row := range bodies {
		b, next := &bodies[row], s.Body(after.words, row)
		blendPose(&b.Pose, next.Pose, t)
		blend(b.Velocity[:], next.Velocity[:], t)
		blend(b.Spin[:], next.Spin[:], t)
	}
}

// predict moves a body on by some milliseconds, without turning it.
func predict(b *Body, ahead float64) {
	for axis, v := range b.Velocity {
		b.Position[axis] += v * ahead / 1000
	}
}

func blend(from, to []float64, t float64) {
	for i := range from {
		from[i] += (to[i] - from[i]) * t
	}
}

// blendPose turns the short way round.
func blendPose(from *Pose, to Pose, t float64) {
	a, b := &from.Rotation, to.Rotation
	if a[0]*b[0]+a[1]*b[1]+a[2]*b[2]+a[3]*b[3] < 0 {
		b = Quat{-b[0], -b[1], -b[2], -b[3]}
	}
	blend(from.Position[:], to.Position[:], t)
	blend(a[:], b[:], t)
	*a = codec.Normalise(*a)
}
