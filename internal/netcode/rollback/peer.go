package rollback

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// Peer is the host's end of one seat.
type Peer struct {
	netcode.Seat

	host   *Host
	inputs inputQueue
	turn   room.Turn
	ran    int // the number of the last command that ran

	// The client has the frames up to received, or a snapshot in their place, and has
	// heard the events up to told. Those up to offered have been sent once.
	received, told, offered int
	missing                 []int
	sentAt                  []time.Duration // of each kept frame
	credit                  float64         // bytes

	snapshots     int    // begun on this link
	unstreamed    []byte // the rest of the last
	needsSnapshot bool
	repairAt      int // the first tick at which the client may get a snapshot that it caused
	mismatchedAt  int // the tick of a mismatch that the client has yet to describe
}

// NewLink starts the client from a snapshot, with the next tick.
func (p *Peer) NewLink(now time.Duration, lossy bool) {
	hello := p.host.welcome
	p.Greet(now, (*peerLink)(p), &hello, p.host.start, lossy)
	p.Link.Queue(netcode.JSONMessage(netcode.MessageWelcome, hello))
	p.snapshots, p.unstreamed, p.mismatchedAt = 0, nil, 0
	p.inputs.restart()
	if ending, ended, _ := p.Ended(); ended {
		p.Link.Queue(netcode.JSONMessage(netcode.MessageClose, ending))
	}
}

// Ending sends all that the client lacks to reach the last tick, so that it hears that tick's events.
func (p *Peer) Ending() {
	if h := p.host; p.snapshots > 0 && h.keptAt(p.received+1).tick == p.received+1 {
		p.stream(maxSnapshot)
		for tick := p.received + 1; tick <= h.tick; tick++ {
			p.Link.Queue(h.frameMessage(tick))
		}
	}
}

// Warm adds what taking this peer's packet, and sending it one, will read.
func (p *Peer) Warm(s *warm.Set) {
	warm.Add(s, p)
	p.Link.Warm(s)
	p.inputs.queue.Warm(s, 1)
}

// takeTurn gathers what of this player's runs in the next tick.
func (p *Peer) takeTurn(now time.Duration) room.Turn {
	t, tick := &p.turn, p.host.tick+1
	t.Player, t.Away, t.Commands = p.Join.ID, p.Away, t.Commands[:0]
	t.Inputs = append(t.Inputs[:0], p.inputs.take(tick, p.host.tickHz, &p.Counts))
	for {
		next, ok := p.NextCommand(now, tick, false)
		if !ok {
			return *t
		}
		t.Commands, p.ran = append(t.Commands, next.Command), next.Number
	}
}

// peerLink is a Peer as its link's handler.
type peerLink Peer

// Fate is of no use: the client says what it lacks.
func (*peerLink) Fate(int, bool) {}

func (l *peerLink) Sync(payload []byte) bool {
	p, h := (*Peer)(l), l.host
	u := &h.up
	if !u.read(payload, h.tick, len(h.welcome.Axes)) || u.received > h.tick || p.Join.Spectator && len(u.inputs) > 0 {
		h.BadPackets++
		p.Counts.InputsRefused++
		return false
	}
	if p.told = max(p.told, u.told); u.received >= p.received {
		p.received, p.offered, p.missing = u.received, max(p.offered, u.received), p.missing[:0]
		for i, missing := range u.missing {
			if missing {
				p.missing = append(p.missing, u.received+1+i)
			}
		}
	}
	for i, input := range u.inputs {
		if tick := u.first + i; tick > h.tick+len(h.kept) {
			p.Counts.InputsShed++
		} else {
			p.inputs.push(tick, input, len(h.kept), &p.Counts)
		}
	}
	return true
}

func (l *peerLink) Message(message []byte) {
	p, h := (*Peer)(l), l.host
	if len(message) == 0 || message[0] < messageHash {
		p.Hear(message, p.readCommand)
		return
	}
	ok := false
	switch kind, body := message[0], message[1:]; kind {
	case messageHash:
		r := wire.NewReader(body)
		snapshots, tick := r.Uint(), r.Long()
		if ok = r.OK() && len(r.Rest()) == 8; ok && snapshots == p.snapshots && !p.Going() {
			p.compare(tick, binary.LittleEndian.Uint64(r.Rest()))
		}
	case messageMismatch:
		var m Mismatch
		ok = json.Unmarshal(body, &m) == nil && max(len(m.Behavior), len(m.Entity), len(m.Field), len(m.Detail)) <= maxDetail
		if ok && p.mismatchedAt > 0 {
			m.Player, m.Tick, p.mismatchedAt = p.Join.ID, p.mismatchedAt, 0
			h.Mismatches = append(h.Mismatches, m)
		}
	case messageAsk:
		ok, p.needsSnapshot = true, true
	}
	if !ok {
		h.BadPackets++
	}
}

func (p *Peer) readCommand(body []byte) (netcode.Command, bool) {
	r := wire.NewReader(body)
	tick, name := r.Long(), r.Text(field.MaxName)
	return netcode.Command{Command: room.Command{Name: name, Data: r.Rest()}, After: min(tick, p.host.tick+len(p.host.kept))}, r.OK()
}
