package lobbies

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
)

const step = 5 * time.Millisecond

var skate = Game{Name: "skate", Map: "park", Physics: "v1", Bodies: 2, Anchors: 1}

// town is a server's lobby and its players, in virtual time. It makes their connections as package relay does.
type town struct {
	*testing.T
	conditions netsim.Conditions
	now        time.Duration
	lobby      *Lobby
	server     machine
	players    []*player
	wires      []*testWire
	later      []errand
	seed       uint64
}

// machine is an end of the network. While it is cut off it runs, and nothing comes or goes.
type machine struct{ cut, dead bool }

func (m *machine) reachable() bool { return !m.cut && !m.dead }

type player struct {
	machine
	*Session
	name    string
	addr    netip.Addr
	resume  string
	walled  bool // no direct packet passes
	events  []string
	toLobby *testWire
}

type errand struct {
	at  time.Duration
	run func()
}

// testWire is one direction of a connection. Like UDP's, its close may be lost.
type testWire struct {
	town     *town
	path     *netsim.Path
	passes   func() bool
	receiver Receiver
	back     *testWire
	closed   bool
	pressure transport.Pressure
}

func (w *testWire) Pressure() transport.Pressure { return w.pressure }

func (w *testWire) Send(packet []byte) {
	if len(packet) > 1176 {
		w.town.Fatalf("a packet has %d bytes", len(packet))
	}
	if !w.closed && w.passes() {
		w.path.Send(w.town.now, append([]byte{1}, packet...), w.town.conditions)
	}
}

func (w *testWire) Close() {
	if !w.closed && w.passes() {
		w.path.Send(w.town.now, []byte{0}, w.town.conditions)
	}
	w.closed = true
}

func (w *testWire) deliver(packet []byte) {
	switch {
	case w.back.closed || !w.passes():
	case packet[0] == 0:
		w.back.closed = true
		w.receiver.Closed(w.town.now)
	default:
		w.receiver.Receive(w.town.now, packet[1:])
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newTown(t *testing.T, host string, capacity int) *town {
	return &town{T: t, conditions: netsim.Conditions{Latency: 30 * time.Millisecond, Jitter: 20 * time.Millisecond},
		lobby: must(NewLobby(0, "1234567890", Terms{Game: skate, Capacity: capacity, Host: host}, rand.NewChaCha8([32]byte{})))}
}

func (k *town) connect(passes func() bool) (up, down *testWire) {
	k.seed += 2
	up, down = &testWire{town: k, path: netsim.NewPath(k.seed), passes: passes}, &testWire{town: k, path: netsim.NewPath(k.seed + 1), passes: passes}
	up.back, down.back = down, up
	k.wires = append(k.wires, up, down)
	return up, down
}

// after runs something some round trips from now.
func (k *town) after(trips int, run func()) {
	k.later = append(k.later, errand{k.now + time.Duration(trips)*(2*k.conditions.Latency+k.conditions.Jitter), run})
}

func (k *town) add(name string) *player {
	config := skate.config()
	config.Capacity = k.lobby.terms.Capacity
	p := &player{name: name, addr: netip.AddrFrom4([4]byte{192, 0, 2, byte(len(k.players))})}
	p.Session = NewSession(k.now, must(relay.NewPeer(k.now, config, relay.Profile{Name: name}, "")), k.lobby.terms.Host)
	if p.follower != nil {
		p.Listens(7000, []byte(strings.Repeat("k", keySize)))
	}
	k.players = append(k.players, p)
	return p
}

// dial takes a round trip each for TCP, the request and the handshake.
func (k *town) dial(p *player) {
	k.after(3, func() {
		passes := func() bool { return p.reachable() && k.server.reachable() }
		if !passes() {
			p.Failed(k.now, nil)
			return
		}
		if k.lobby.Players() == 0 && p.resume != "" {
			p.Failed(k.now, seats.Refuse(CodeUnknownLobby, "it has ended"))
			return
		}
		seat, grant, refusal := k.lobby.Seat(k.now, &Request{Game: skate, Follows: true, Resume: p.resume}, p.addr)
		if refusal != nil {
			p.Failed(k.now, refusal)
			return
		}
		up, down := k.connect(passes)
		p.resume, p.toLobby = grant.Resume, up
		up.receiver, down.receiver = k.lobby.Open(k.now, seat, down), p.Opened(k.now, seat.Seat, up)
	})
}

func (k *town) reach(p *player, route Route) {
	host := k.players[route.Addr.Addr().As4()[3]]
	k.after(1, func() {
		passes := func() bool { return p.reachable() && host.reachable() && !p.walled && !host.walled }
		if !passes() || !host.Admits(route.Pass) {
			p.Reached(k.now, route, nil)
			return
		}
		up, down := k.connect(passes)
		up.receiver, down.receiver = host.Accept(k.now, route.Pass, down), p.Reached(k.now, route, up)
	})
}

func (k *town) join(name string) *player {
	k.Helper()
	p := k.add(name)
	k.dial(p)
	k.within(3*time.Second, name+" has an answer", func() bool { return k.status(p) != relay.Searching })
	return p
}

func (k *town) crowd(count int) {
	k.Helper()
	for i := range count {
		k.join(fmt.Sprint("p", i))
	}
	k.within(2*time.Second, "all see each other", k.together)
	k.run(time.Second)
	k.forgetEvents()
}

func (k *town) forgetEvents() {
	for _, p := range k.players {
		p.events = nil
	}
}

func (k *town) status(p *player) relay.Status {
	status, _ := p.Status(k.now)
	return status
}

func (k *town) run(d time.Duration) {
	for end := k.now + d; k.now < end; {
		k.now += step
		for _, w := range k.wires {
			w.path.Deliver(k.now, w.deliver)
		}
		for len(k.later) > 0 {
			i := slices.IndexFunc(k.later, func(e errand) bool { return e.at <= k.now })
			if i < 0 {
				break
			}
			run := k.later[i].run
			k.later = slices.Delete(k.later, i, i+1)
			run()
		}
		k.lobby.Flush(k.now)
		for _, p := range k.players {
			if !p.dead {
				k.play(p)
			}
		}
	}
}

// play has each actor's x be the time, and its y its owner's number.
func (k *town) play(p *player) {
	state := relay.Layout{Bodies: skate.Bodies, Anchors: skate.Anchors}.NewState()
	state.Root.Position = relay.Vec{k.now.Seconds(), float64(slices.Index(k.players, p))}
	for i := range state.Bodies {
		state.Bodies[i].Position = state.Root.Position
	}
	_ = p.Publish(k.now, state)
	p.Flush(k.now)
	if p.WantsLine(k.now) {
		k.dial(p)
	}
	if route, wanted := p.WantsRoute(k.now); wanted {
		k.reach(p, route)
	}
	for _, e := range p.Events() {
		p.events = append(p.events, [...]string{relay.Joined: "+" + e.Member.Name,
			relay.Left: "-" + e.Member.Name + " " + e.Reason.String(), relay.Message: e.Member.Name + ": " + string(e.Data)}[e.Kind])
	}
}

// within returns how long something took to come about.
func (k *town) within(limit time.Duration, what string, done func() bool) time.Duration {
	k.Helper()
	began := k.now
	for ; !done(); k.run(step) {
		if k.now-began >= limit {
			k.Fatalf("it took over %v until %s", limit, what)
		}
	}
	return k.now - began
}

func (k *town) playing() (players []*player) {
	for _, p := range k.players {
		if p.reachable() && k.status(p) != relay.Offline {
			players = append(players, p)
		}
	}
	return players
}

func (k *town) hosts() (hosts []*player) {
	for _, p := range k.players {
		if !p.dead && k.status(p) == relay.Hosting {
			hosts = append(hosts, p)
		}
	}
	return hosts
}

// seeSince says that all who play draw each other's own actors, as they were after a time.
func (k *town) seeSince(since time.Duration) bool {
	var state relay.State
	for _, viewer := range k.playing() {
		for _, owner := range k.playing() {
			if owner == viewer {
				continue
			}
			if _, ok := viewer.Sample(k.now, owner.Seat().ID, &state); !ok || state.Root.Position[0] <= since.Seconds() {
				return false
			}
			if want := float64(slices.Index(k.players, owner)); math.Abs(state.Root.Position[1]-want) > 0.01 {
				k.Fatalf("%s draws %s with the actor of player %v", viewer.name, owner.name, state.Root.Position[1])
			}
		}
	}
	return true
}

func (k *town) together() bool { return k.seeSince(k.now - 500*time.Millisecond) }

func (k *town) heard(p *player, want ...string) {
	k.Helper()
	if !slices.Equal(p.events, want) {
		k.Errorf("%s heard %q, want %q", p.name, p.events, want)
	}
	p.events = nil
}

func (k *town) ended(p *player, code string) {
	k.Helper()
	if _, why := p.Status(k.now); why == nil || why.Code != code {
		k.Errorf("%s has the ending %v, want %s", p.name, why, code)
	}
}
