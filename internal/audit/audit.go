// Package audit measures the relay's bandwidth, freshness and precision. Ten of
// its real peers play over a simulated network, in virtual time, and what each
// one decodes is compared with what its owner published.
package audit

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/transport/netsim"
)

const (
	peers    = 10
	duration = 30 * time.Second
	warmUp   = 5 * time.Second
	// step is how often each peer reads and sends. The peers capture a step apart.
	step = 5 * time.Millisecond
	// Each packet takes its own time, so they overtake each other.
	latency = 30 * time.Millisecond
	jitter  = 60 * time.Millisecond
)

// Scenario is one setting of the audit.
type Scenario struct {
	Name   string
	Spread float64 // metres from one peer to the next
	Loss   float64 // percent
	Idle   bool    // time stands still for the motion
}

// Scenarios returns those of the audit.
func Scenarios() []Scenario {
	return []Scenario{
		{Name: "together"}, {Name: "together-loss", Loss: 5},
		{Name: "apart-loss", Spread: 150, Loss: 5}, {Name: "idle-loss", Loss: 5, Idle: true},
	}
}

// Result is a scenario's figures. Rates are kB/s, and a guest's is their mean.
type Result struct {
	Scenario  string  `json:"scenario"`
	HostUp    float64 `json:"hostUp"`
	HostDown  float64 `json:"hostDown"`
	GuestUp   float64 `json:"guestUp"`
	GuestDown float64 `json:"guestDown"`
	// NearBodyHz is the mean revisions decoded of each nearby actor, or 0 if the peers are apart.
	NearBodyHz float64 `json:"nearBodyHz"`
	// The gaps are between revisions that were the newest when they arrived.
	MaxBodyGapMs     int64   `json:"maxBodyGapMs"`
	MaxAnchorGapMs   int64   `json:"maxAnchorGapMs"`
	MaxPositionError float64 `json:"maxPositionError"`
	MaxRotationError float64 `json:"maxRotationError"`
	// MaxVelocityError is a share of what is allowed: 1/128 or 0.1%, whichever is more.
	MaxVelocityError float64 `json:"maxVelocityError"`
	MaxDatagram      int     `json:"maxDatagram"`
	MissingBaselines int     `json:"missingBaselines"`
	InvalidPackets   int     `json:"invalidPackets"`
}

// Check says which of the relay's promises were broken, whatever the motion.
func (r Result) Check() error {
	if r.MissingBaselines+r.InvalidPackets > 0 {
		return fmt.Errorf("%s had %d missing baselines and %d invalid packets; there must be none", r.Scenario, r.MissingBaselines, r.InvalidPackets)
	}
	if !(r.MaxPositionError <= 0.0006 && r.MaxRotationError <= 0.006 && r.MaxVelocityError <= 1) {
		return fmt.Errorf("%s decoded a state less precisely than 0.6 mm, 0.006 rad and 1/128 or 0.1%% of a velocity", r.Scenario)
	}
	return nil
}

// lobby is one scenario being played.
type lobby struct {
	Scenario
	motion  Motion
	now     time.Duration
	peers   [peers]*relay.Peer
	pipes   []*pipe
	groups  []codec.Group
	decoded *relay.State
	// published holds each peer's captures, by their number.
	published [peers][]*relay.State
	freshAt   map[view]time.Duration
	bodies    int // groups of them decoded
	result    Result
}

// view is one receiver's of one group of one actor.
type view struct {
	receiver, owner int
	group           codec.Group
}

type pipe struct {
	lobby   *lobby
	path    *netsim.Path
	receive func(now time.Duration, packet []byte)
}

func (p *pipe) Send(packet []byte) error {
	l := p.lobby
	l.result.MaxDatagram = max(l.result.MaxDatagram, len(packet))
	p.path.Send(l.now, packet, netsim.Conditions{Latency: latency, Jitter: jitter, Loss: l.Loss})
	return nil
}
func (*pipe) Backlog() (time.Duration, bool) { return 0, false }
func (*pipe) Close()                         {}

// Run plays one scenario. The same motion always gives the same result.
func Run(s Scenario, motion Motion) (Result, error) {
	layout := motion.Layout()
	l := &lobby{Scenario: s, motion: motion, groups: layout.Groups(), decoded: layout.NewState(),
		freshAt: map[view]time.Duration{}, result: Result{Scenario: s.Name}}
	if err := l.connect(); err != nil {
		return Result{}, err
	}
	var before [peers]relay.Stats
	for ; l.now < duration; l.now += step {
		if l.now == warmUp {
			for i, p := range l.peers {
				before[i] = p.Stats()
			}
		}
		if err := l.step(); err != nil {
			return Result{}, err
		}
	}
	return l.result, l.finish(before)
}

func (l *lobby) connect() (err error) {
	var host *relay.Host
	for i := range l.peers {
		if l.peers[i], err = relay.NewPeer(0, relay.Config{Layout: l.motion.Layout()}, relay.Profile{Name: fmt.Sprint("Peer ", i)}, ""); err != nil {
			return err
		}
		l.peers[i].Observe(func(d relay.Decoded) { l.measure(i, d) })
		seat := relay.Seat{ID: i + 1, Slot: i}
		if i == 0 {
			if host, err = l.peers[0].Host(0, 1, seat); err != nil {
				return err
			}
			continue
		}
		up, down := &pipe{lobby: l, path: netsim.NewPath(uint64(2 * i))}, &pipe{lobby: l, path: netsim.NewPath(uint64(2*i + 1))}
		guest, err := l.peers[i].Join(0, 1, up)
		if err != nil {
			return err
		}
		up.receive, down.receive = host.Accept(0, down, seat).Receive, guest.Receive
		l.pipes = append(l.pipes, up, down)
	}
	return nil
}

func (l *lobby) step() error {
	for _, p := range l.pipes {
		p.path.Deliver(l.now, func(packet []byte) { p.receive(l.now, packet) })
	}
	for i, p := range l.peers {
		if l.now%relay.BodyPeriod == time.Duration(i)*step {
			if err := p.Publish(l.now, l.capture(i)); err != nil {
				return fmt.Errorf("%s: %w", l.Name, err)
			}
		}
		p.Flush(l.now)
		p.Events()
	}
	return nil
}

func (l *lobby) capture(peer int) *relay.State {
	state, seconds := l.motion.Layout().NewState(), l.now.Seconds()
	if l.Idle {
		seconds = 0
	}
	l.motion.At(peer, seconds, state)
	state.Root.Position[0] += float64(peer) * l.Spread
	for i := range state.Bodies {
		state.Bodies[i].Position[0] += float64(peer) * l.Spread
	}
	l.published[peer] = append(l.published[peer], state)
	return state
}

func (l *lobby) measure(receiver int, d relay.Decoded) {
	owner, r := d.ID-1, &l.result
	if v := (view{receiver, owner, d.Group}); !d.Late {
		l.gap(v)
		l.freshAt[v] = l.now
	}
	if d.Kind == codec.Bodies && l.now >= warmUp {
		l.bodies++
	}
	want, got := l.published[owner][d.Stamp/relay.BodyPeriod], l.decoded
	if d.Dequantise(d.Words, got); d.Kind == codec.Bodies {
		r.comparePoses(want.Root, codec.Root(d.Words))
	}
	for i := d.First; i < d.First+d.Rows; i++ {
		if d.Kind == codec.Anchors {
			r.comparePoses(want.Anchors[i], got.Anchors[i])
			continue
		}
		r.comparePoses(want.Bodies[i].Pose, got.Bodies[i].Pose)
		r.compareVelocities(want.Bodies[i].Velocity, got.Bodies[i].Velocity)
		r.compareVelocities(want.Bodies[i].Spin, got.Bodies[i].Spin)
	}
}

// gap counts the time since a view was last fresh.
func (l *lobby) gap(v view) {
	longest := &l.result.MaxBodyGapMs
	if v.group.Kind == codec.Anchors {
		longest = &l.result.MaxAnchorGapMs
	}
	if l.now >= warmUp {
		*longest = max(*longest, (l.now - l.freshAt[v]).Milliseconds())
	}
}

func (r *Result) comparePoses(want, got relay.Pose) {
	for axis, v := range want.Position {
		r.MaxPositionError = max(r.MaxPositionError, math.Abs(v-got.Position[axis]))
	}
	a, b := codec.Normalise(want.Rotation), got.Rotation
	// The cosine of half the angle. Most are within the worst so far, by the first term of its series.
	if cosine := math.Abs(a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]); !(8*(1-cosine) <= 0.99*r.MaxRotationError*r.MaxRotationError) {
		r.MaxRotationError = max(r.MaxRotationError, 2*math.Acos(min(1, cosine)))
	}
}

func (r *Result) compareVelocities(want, got relay.Vec) {
	for axis, v := range want {
		r.MaxVelocityError = max(r.MaxVelocityError, math.Abs(v-got[axis])/max(1.0/128, math.Abs(v)/1000))
	}
}

func (l *lobby) finish(before [peers]relay.Stats) error {
	r, views := &l.result, 0
	for i, p := range l.peers {
		stats := p.Stats()
		if stats.Players != peers {
			return errors.New(l.Name + ": not every peer ended up with all ten members")
		}
		if up, down := stats.Rates(before[i], l.now-warmUp); i == 0 {
			r.HostUp, r.HostDown = up, down
		} else {
			r.GuestUp, r.GuestDown = r.GuestUp+up/(peers-1), r.GuestDown+down/(peers-1)
		}
		r.MissingBaselines += stats.MissingBaselines
		r.InvalidPackets += stats.BadPackets + stats.Spoofed + stats.Foreign
		for owner := range peers {
			for _, group := range l.groups {
				if owner == i {
					break
				}
				if l.gap(view{i, owner, group}); group.Kind == codec.Bodies {
					views++
				}
			}
		}
	}
	if l.Spread == 0 {
		r.NearBodyHz = float64(l.bodies) / float64(views) / (duration - warmUp).Seconds()
	}
	return nil
}
