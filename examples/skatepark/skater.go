package skatepark

import (
	"math"

	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/sim/physics"
)

// A state's flags are the score, above the two bits of what its skater is doing.
const (
	riding = iota
	fallen
	walking
	modes = 4
)

// Metres, radians and seconds. A bot is a little slower than a player, so that it can be caught.
const (
	push, topSpeed, ollie, turnRate, runSpeed = 8, 9.5, 4.6, 2.5, 4.5
	deckHeight, flipTime, flipPoints          = 0.14, 0.42, 100
	downFor, grace, knockSpeed, pickUp        = 2, 2, 3.5, 1.2
	// A wall whose normal points up less than this sends a rider straight up.
	vert = 0.72
)

// skater is a bot's own actor. It knows fewer tricks than the page's.
type skater struct {
	figure
	park        *park
	proxyBodies *relay.ProxyBodies
	state       *relay.State
	events      []physics.ContactEvent

	position, velocity, upright vec
	yaw                         float64
	mode, score                 int
	// Seconds: in the air, left of a kickflip, and since the last fall.
	airTime, flip, since float64
	tuck, travelled      float64
}

func newSkater(p *park, b *build, layout relay.Layout, at vec) (*skater, error) {
	world, err := p.newWorld()
	if err != nil {
		return nil, err
	}
	parts, _ := b.parts()
	s := &skater{figure: figure{build: b, world: world}, park: p, proxyBodies: relay.NewProxyBodies(world, parts), state: layout.NewState(),
		position: vec{at.X, p.heightAt(at.X, at.Z), at.Z}, upright: up, since: downFor + grace}
	for _, part := range parts {
		body, err := world.AddBody(part)
		s.bodies = append(s.bodies, body)
		s.note(err)
	}
	return s, s.err
}

// act plays the first half of a tick, and leaves its result in the state.
func (s *skater) act(goal vec, jump bool) {
	s.since, s.travelled = s.since+tick, s.travelled+s.velocity.length()*tick
	switch s.mode {
	case riding:
		s.ride(goal, jump)
		s.poseRiding()
	case walking:
		s.fetchBoard()
	case fallen:
		s.position, s.velocity = vec(s.motionOf(1).Position), vec{}
		if s.since >= downFor {
			s.mode = walking
			s.rise()
		}
	}
	for i, handle := range s.bodies {
		body, err := relay.CaptureBody(s.world, handle)
		s.state.Bodies[i] = body
		s.note(err)
	}
	propeller := about(up, 2*s.travelled)
	s.state.Anchors[0].Rotation = relay.Quat{propeller.X, propeller.Y, propeller.Z, propeller.W}
	s.state.Root.Position, s.state.Flags = relay.Vec{s.position.X, s.position.Y, s.position.Z}, uint32(s.score*modes+s.mode)
}

func (s *skater) face(goal vec, rate float64) {
	off := math.Remainder(math.Atan2(goal.X-s.position.X, goal.Z-s.position.Z)-s.yaw, 2*math.Pi)
	s.yaw += min(max(off, -rate*tick), rate*tick)
}

func (s *skater) ride(goal vec, jump bool) {
	before := s.park.normalAt(s.position)
	if s.airTime == 0 {
		s.face(goal, turnRate)
		forward := standing(before, s.yaw).turn(ahead)
		along := s.velocity.dot(forward)
		if s.velocity = s.velocity.toward(forward.times(along), 0.2); along < topSpeed {
			s.velocity = s.velocity.plus(forward, push*tick)
		}
		if along < -1 {
			s.yaw += math.Pi
		}
		if jump && before.Y > 0.95 && s.velocity.Y >= 0 {
			s.velocity.Y, s.flip, s.score = s.velocity.Y+ollie, flipTime, s.score+flipPoints
		}
	}
	s.velocity.Y -= gravity * tick
	s.position, s.flip = s.park.inside(s.position.plus(s.velocity, tick)), max(0, s.flip-tick)
	ground, normal := s.park.heightAt(s.position.X, s.position.Z), s.park.normalAt(s.position)
	if s.position.Y <= ground {
		s.position.Y, s.airTime = ground, 0
		s.velocity, s.upright = s.velocity.plus(normal, -min(0, s.velocity.dot(normal))), s.upright.toward(normal, 0.3).unit()
		return
	}
	if s.airTime == 0 && before.Y < vert && s.velocity.Y > 2 {
		inward := vec{X: before.X, Z: before.Z}.unit()
		s.velocity = s.velocity.plus(inward, 0.7-s.velocity.dot(inward))
	}
	s.airTime, s.upright = s.airTime+tick, s.upright.toward(up, 0.04).unit()
}

func (s *skater) poseRiding() {
	s.tuck += (min(0.9, 0.2+5*s.airTime) - s.tuck) * 0.15
	frame, share := placement{s.position, standing(s.upright, s.yaw)}, s.flip/flipTime
	s.put(0, placement{up.times(deckHeight / 2), about(ahead, 2*math.Pi*share)}, frame, s.velocity)
	feet := frame.at(up.times(deckHeight + 0.3*math.Sin(math.Pi*share)))
	s.pose("ride", "tuck", s.tuck, placement{feet, frame.rotation.after(about(up, -1.15))}, s.velocity)
}

func (s *skater) fetchBoard() {
	board := s.park.inside(vec(s.motionOf(0).Position))
	s.face(board, 4*turnRate)
	s.velocity = about(up, s.yaw).turn(ahead).times(runSpeed)
	s.position = s.park.inside(s.position.plus(s.velocity, tick))
	s.position.Y = s.park.heightAt(s.position.X, s.position.Z)
	s.pose("stand", "stride", math.Sin(2.4*s.travelled), placement{s.position, about(up, s.yaw)}, s.velocity)
	if math.Hypot(board.X-s.position.X, board.Z-s.position.Z) < pickUp {
		s.mode, s.airTime, s.flip = riding, 0, 0
		s.state.Jumps++
		s.note(s.world.SetFilter(s.bodies[0], posed))
	}
}

// collide plays the second half, among the others' bodies, and returns the id
// of whoever knocked the skater over, or 0. The slower of two falls.
func (s *skater) collide(proxies []relay.Proxy) (by int) {
	s.note(s.proxyBodies.Update(proxies))
	s.world.Step()
	if s.mode != riding || s.since < downFor+grace {
		return 0
	}
	s.events = s.world.AppendContactEvents(s.events[:0])
	for _, e := range s.events {
		proxy, ok := s.proxyBodies.ProxyOf(e.A)
		if !ok {
			proxy, ok = s.proxyBodies.ProxyOf(e.B)
		}
		theirs := vecOf(proxy.Velocity)
		if ok && e.Began && proxy.Flags%modes == riding && theirs.plus(s.velocity, -1).length() >= knockSpeed && theirs.length() >= s.velocity.length()-1 {
			throw := theirs.atMost(15).times(0.6)
			s.collapse(vec{throw.X, 4, throw.Z})
			s.mode, s.since = fallen, 0
			return proxy.ID
		}
	}
	return 0
}
