package relay

import (
	"errors"
	"slices"
	"sync"
	"time"

	core "github.com/sametick/sametick/internal/netcode/relay"
)

// maxUnread is how many events a peer keeps for a game that does not read them. Messages beyond it are dropped, and counted.
const maxUnread = 1 << 14

// Peer is one player. Any goroutine may use it.
type Peer struct {
	options Options

	mu sync.Mutex
	// stay is the present lobby or direct game, or else the last.
	stay    *stay
	events  []Event
	scratch core.State
	proxies []core.Proxy
}

// New returns a peer that is offline. It starts nothing until it goes online.
func New(options Options) (*Peer, error) {
	if options.Game.Name == "" {
		return nil, errors.New("relay: Options.Game.Name is empty; it must be the game's namespace, such as com.example.skate")
	}
	options.Outfits, options.Rigs = slices.Clone(options.Outfits), slices.Clone(options.Rigs)
	options.IdlePose, options.Radii = slices.Clone(options.IdlePose), slices.Clone(options.Radii)
	p := &Peer{options: options}
	s, err := p.newStay("", 0)
	if err != nil {
		return nil, err
	}
	s.unused = true
	s.session.Leave(0)
	s.stop()
	close(s.over)
	p.stay = s
	return p, nil
}

// read runs something on the present stay, under the lock.
func read[T any](p *Peer, run func(s *stay, now time.Duration) T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return run(p.stay, p.stay.clock())
}

// Status says how the peer stands.
func (p *Peer) Status() Status {
	return read(p, func(s *stay, now time.Duration) Status {
		status, _ := s.session.Status(now)
		return [...]Status{core.Offline: Closed, core.Connected: Connected, core.Searching: Reconnecting, core.Hosting: Connected}[status]
	})
}

// Hosting says that this player is the host just now.
func (p *Peer) Hosting() bool {
	return read(p, func(s *stay, now time.Duration) bool {
		status, _ := s.session.Status(now)
		return status == core.Hosting
	})
}

// Err is an [*Error] that says why the peer has gone offline: after Leave, its code is "left".
// It is nil while the peer is online, and until it first has been.
func (p *Peer) Err() error { return read(p, (*stay).err) }

// ID is this player's, or 0 while offline.
func (p *Peer) ID() int {
	return read(p, func(s *stay, now time.Duration) int { return s.whileOnline(now, s.session.Seat().ID) })
}

// HostID is that of the player who hosts, or last did. It is 0 if the server hosts, and while offline.
func (p *Peer) HostID() int {
	return read(p, func(s *stay, now time.Duration) int { return s.whileOnline(now, s.session.HostID()) })
}

// Lobby is the one that the peer is in. It is zero while offline, and in a direct game.
func (p *Peer) Lobby() Lobby {
	return read(p, func(s *stay, now time.Duration) (l Lobby) {
		if status, _ := s.session.Status(now); status != core.Offline && s.lobby.Code != "" {
			l = s.lobby
			l.Players = s.session.Stats().Players
		}
		return l
	})
}

// Publish offers the player's state. Call it with every step of the simulation,
// changed or not: it captures bodies at 20 Hz and anchors at 10 Hz. A state that is
// not finite, is out of range or has another layout is refused, and changes nothing.
func (p *Peer) Publish(state *State) error {
	return read(p, func(s *stay, now time.Duration) error {
		state.writeTo(&p.scratch)
		return s.session.Publish(now, &p.scratch)
	})
}

// Players are the lobby's in seat order, this one too. There are none while offline.
func (p *Peer) Players() []Player {
	return read(p, func(s *stay, now time.Duration) []Player {
		if status, _ := s.session.Status(now); status == core.Offline || s.session.Seat().ID == 0 {
			return nil
		}
		players := refill(nil, s.session.Members([]core.Member{s.session.Self()}), playerOf)
		slices.SortStableFunc(players, func(a, b Player) int { return a.Seat - b.Seat })
		return players
	})
}

// Sample fills a state with another player's actor as it should be drawn now, about 100 ms in
// the past. It is not ok, and the state is untouched, if the actor has not arrived, has expired or is the player's own.
func (p *Peer) Sample(id int, state *State) (ok bool) {
	return read(p, func(s *stay, now time.Duration) bool {
		_, ok := s.session.Sample(now, id, &p.scratch)
		if ok {
			state.readFrom(&p.scratch)
		}
		return ok
	})
}

// Proxies appends the other players' bodies that may touch one of the local
// ones within 50 ms. Those are given in the order of the layout.
func (p *Peer) Proxies(local []Body, proxies []Proxy) []Proxy {
	return read(p, func(s *stay, now time.Duration) []Proxy {
		p.scratch.Bodies = refill(p.scratch.Bodies, local, Body.inner)
		p.proxies = s.session.Proxies(now, p.scratch.Bodies, p.proxies[:0])
		for _, x := range p.proxies {
			proxies = append(proxies, Proxy{x.ID, x.Index, x.Key, bodyOf(x.Body), x.Radius, x.Flags})
		}
		return proxies
	})
}

// Send queues up to 4 KiB for one player, or for Everyone else. Messages arrive
// once and in order, unless the host changes while they are on their way.
func (p *Peer) Send(to int, data []byte) error {
	return read(p, func(s *stay, now time.Duration) error { return s.session.Send(now, to, data) })
}

// Events returns what the other players have done since the last call.
func (p *Peer) Events() (events []Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.collect(p.stay)
	events, p.events = p.events, nil
	return events
}

// collect takes a stay's events. The caller holds the lock.
func (p *Peer) collect(s *stay) {
	for _, e := range s.session.Events() {
		if e.Kind == core.Message && len(p.events) >= maxUnread {
			s.unread++
		} else {
			p.events = append(p.events, eventOf(e))
		}
	}
}

// Leave says goodbye, and returns once that has been heard or has had a second. The
// peer is then offline, has stopped all that it started, and may go online again.
func (p *Peer) Leave() {
	<-read(p, func(s *stay, now time.Duration) chan struct{} {
		s.session.Leave(now)
		return s.over
	})
}
