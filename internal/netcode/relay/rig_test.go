package relay

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/transport/netsim"
)

const beat = 10 * time.Millisecond

// park is a lobby in virtual time. Every player's clock is hours off the others'.
type park struct {
	testing.TB
	config     Config
	conditions netsim.Conditions
	now        time.Duration
	epoch      int
	host       *Host
	hosting    *player // nil for a server
	players    []*player
	pipes      []*testPipe
}

type player struct {
	*Peer
	skew     time.Duration
	at       Vec
	speed    float64 // along x
	adjust   func(*State)
	state    *State
	crashed  bool
	up, down *testPipe
	events   []string
	decoded  map[[2]int]int // by owner and kind
}

type testPipe struct {
	park        *park
	path        *netsim.Path
	deliver     func([]byte)
	backlog     time.Duration
	cut, closed bool
	last        []byte
}

func (p *testPipe) Send(packet []byte) error {
	if len(packet) > MaxPacket || p.closed {
		p.park.Fatalf("a packet of %d bytes was sent on a pipe with closed %v", len(packet), p.closed)
	}
	if p.last = append(p.last[:0], packet...); p.cut {
		return errors.New("no route")
	}
	p.path.Send(p.park.now, packet, p.park.conditions)
	return nil
}
func (p *testPipe) Backlog() (time.Duration, bool) { return p.backlog, false }
func (p *testPipe) Close()                         { p.closed = true }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newPark has a server for its host.
func newPark(t testing.TB, config Config) *park {
	if config.Layout == (Layout{}) {
		config.Layout = Layout{Bodies: 3, Anchors: 2}
	}
	return &park{TB: t, config: config, conditions: netsim.Conditions{Latency: 20 * time.Millisecond}, epoch: 1, host: must(NewHost(0, config, 1))}
}

func (k *park) clock(p *player) time.Duration {
	if p == nil {
		return k.now
	}
	return k.now + p.skew
}

func (k *park) add(config Config, profile Profile) *player {
	p := &player{skew: time.Duration(len(k.players)*7%5-2) * time.Hour, speed: 1, state: config.Layout.NewState(), decoded: map[[2]int]int{}}
	p.Peer = must(NewPeer(k.clock(p), config, profile, fmt.Sprint("secret", len(k.players))))
	p.Observe(func(d Decoded) { p.decoded[[2]int{d.ID, int(d.Kind)}]++ })
	k.players = append(k.players, p)
	return p
}

func (k *park) connect(p *player, seat Seat) *player {
	for _, pipe := range []**testPipe{&p.up, &p.down} {
		*pipe = &testPipe{park: k, path: netsim.NewPath(uint64(len(k.pipes)))}
		k.pipes = append(k.pipes, *pipe)
	}
	hosting := k.hosting
	guest, conn := must(p.Join(k.clock(p), k.epoch, p.up)), k.host.Accept(k.clock(hosting), p.down, seat)
	p.up.deliver = func(packet []byte) { conn.Receive(k.clock(hosting), packet) }
	p.down.deliver = func(packet []byte) { guest.Receive(k.clock(p), packet) }
	return p
}

func (k *park) join(name string) *player {
	p := k.connect(k.add(k.config, Profile{Name: name}), Seat{})
	k.run(200 * time.Millisecond)
	return p
}

func (k *park) promote(p *player) *player {
	k.epoch++
	k.hosting, k.host = p, must(p.Host(k.clock(p), k.epoch, Seat{}))
	return p
}

// x is where a player's root is at a time of the park.
func (p *player) x(at time.Duration) float64 { return p.at[0] + p.speed*at.Seconds() }

func (k *park) run(d time.Duration) {
	for end := k.now + d; k.now < end; {
		k.now += beat
		for _, pipe := range k.pipes {
			pipe.path.Deliver(k.now, pipe.deliver)
		}
		for _, p := range k.players {
			if !p.crashed {
				k.play(p)
			}
		}
		if k.hosting == nil {
			k.host.Flush(k.now)
			k.host.Events()
		}
	}
}

func (k *park) play(p *player) {
	s, x := p.state, p.x(k.now)
	s.Root.Position = Vec{x, p.at[1], p.at[2]}
	for i := range s.Bodies {
		s.Bodies[i] = Body{Pose: Pose{Position: Vec{x, p.at[1] + 0.01*float64(i), p.at[2]}}, Velocity: Vec{p.speed}}
	}
	for i := range s.Anchors {
		s.Anchors[i].Position = Vec{0.5, math.Sin(x + float64(i))}
	}
	if p.adjust != nil {
		p.adjust(s)
	}
	_ = p.Publish(k.clock(p), s)
	p.Flush(k.clock(p))
	for _, e := range p.Events() {
		p.events = append(p.events, [...]string{
			Joined: "+" + e.Member.Name, Left: "-" + e.Member.Name + " " + e.Reason.String(), Message: e.Member.Name + ": " + string(e.Data)}[e.Kind])
	}
}

// sees returns how one player draws another, or nil.
func (k *park) sees(viewer, owner *player) *State {
	var s State
	if _, ok := viewer.Sample(k.clock(viewer), owner.Seat().ID, &s); !ok {
		return nil
	}
	return &s
}

// rates plays five seconds, and returns the revisions a second that a viewer decoded of each owner.
func (k *park) rates(viewer *player) func(owner *player) (bodies, anchors float64) {
	clear(viewer.decoded)
	k.run(5 * time.Second)
	return func(owner *player) (float64, float64) {
		id := owner.Seat().ID
		return float64(viewer.decoded[[2]int{id, int(codec.Bodies)}]) / 5, float64(viewer.decoded[[2]int{id, int(codec.Anchors)}]) / 5
	}
}

func (k *park) near(what string, got, want, within float64) {
	k.Helper()
	if !(math.Abs(got-want) <= within) {
		k.Errorf("%s is %v, want %v ± %v", what, got, want, within)
	}
}

func (k *park) heard(p *player, want ...string) {
	k.Helper()
	if !slices.Equal(p.events, want) {
		k.Errorf("%s heard %q, want %q", p.profile.Name, p.events, want)
	}
	p.events = nil
}

func (k *park) ended(p *player, want Reason) (text string) {
	k.Helper()
	status, why := p.Status(k.clock(p))
	if status != Offline || why == nil || why.Reason != want || !p.Done() {
		k.Fatalf("%s has status %d and ending %v, want %v", p.profile.Name, status, why, want)
	}
	return why.Text
}

func (k *park) clean() {
	k.Helper()
	stats := []Stats{k.host.Stats()}
	for _, p := range k.players {
		stats = append(stats, p.Stats())
	}
	for _, s := range stats {
		if s.BadPackets+s.MissingBaselines+s.Spoofed > 0 {
			k.Errorf("something was dropped: %+v", s)
		}
	}
}
