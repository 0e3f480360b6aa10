package authority

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// Host is the server's end of one room. Each tick its owner asks for a Frame,
// steps the room, gives the outcome to Publish, and calls Flush. Only Publish
// touches the room, so the links go on while a step is slow.
type Host struct {
	// BadPackets counts what could not be read.
	BadPackets int

	period    time.Duration
	maxRewind time.Duration
	start     int
	welcome   welcome
	rules     rules
	peers     []*Peer
	byID      map[string]*Peer

	world     world
	sight     sight
	source    worldSource
	documents documents
	unsent    bool       // a tick has been published, and not flushed
	recent    []*replica // those that the last tick changed
	packer    packer
	frame     room.Frame
	heading   wire.Writer
	message   []byte
}

// NewHost returns the host of a room with this resolved config. Start is where
// the links' counters and the inputs' numbers begin: 0, except to test their wrap.
func NewHost(config room.Config, header room.Header, start int) *Host {
	h := &Host{period: time.Second / time.Duration(config.TickHz), start: start, byID: map[string]*Peer{}, world: newWorld(config)}
	h.welcome = welcome{
		Room: header.ID, Code: header.Code, TickHz: config.TickHz, Precision: max(0, config.Precision),
		Fields: h.world.specs, Axes: config.Inputs,
	}
	h.packer = packer{handles: make([]int, 0, usualHandles), records: make([]record, 0, usualHandles)}
	h.sight = sight{visible: make([]int32, 0, usualHandles), offered: make([]*replica, 0, usualHandles), entering: make([]*replica, 0, usualHandles), leaving: make([]*replica, 0, usualHandles)}
	h.world.ahead.Reserve(2 * usualHandles)
	h.recent = make([]*replica, 0, usualHandles)
	h.adopt(config)
	return h
}

// adopt takes what may differ from round to round.
func (h *Host) adopt(config room.Config) {
	h.maxRewind = time.Duration(config.LagComp.MaxMs) * time.Millisecond
	h.rules = rules{config.Preset.Name, config.Preset.Params, config.LagComp.MaxMs > 0, config.LagComp.Buttons, config.World.Hash()}
	h.adoptWorld(config.World)
}

func (h *Host) ticks(d time.Duration) float64 { return float64(d) / float64(h.period) }

// Add returns the peer of a player who joins with the next frame. Attach it at once.
func (h *Host) Add(join room.Join) *Peer {
	p := &Peer{host: h, join: join}
	p.inputs = inputQueue{tickHz: h.world.tickHz, received: h.start, counts: &p.counts}
	h.peers, h.byID[join.ID] = append(h.peers, p), p
	return p
}

// Remove forgets a peer that has ended.
func (h *Host) Remove(p *Peer) {
	h.peers = slices.DeleteFunc(h.peers, func(other *Peer) bool { return other == p })
	delete(h.byID, p.join.ID)
}

// Frame builds the next tick's frame from what has arrived. Nothing changes it
// until the next call.
func (h *Host) Frame(now time.Duration) *room.Frame {
	f := &h.frame
	f.Leaves, f.Joins, f.Turns = f.Leaves[:0], f.Joins[:0], f.Turns[:0]
	for _, p := range h.peers {
		switch {
		case p.stage == ended:
		case p.join.Spectator && (p.leaving || p.leave.Reason != ""):
			p.Leave(room.Left, "you left the room")
			p.end(string(p.leave.Reason), p.leave.Message)
		case p.stage == seated && p.leave.Reason != "":
			f.Leaves = append(f.Leaves, p.leave)
		default:
			if p.stage == joining {
				f.Joins, p.stage = append(f.Joins, p.join), seated
			}
			if !p.join.Spectator {
				f.Turns = append(f.Turns, p.takeTurn(now))
			}
		}
	}
	return f
}

// End ends every seat that is left, without the room.
func (h *Host) End(code, message string) {
	for _, p := range h.peers {
		p.end(code, message)
	}
}

// Flush sends each peer the state of a tick that was just published, and
// whatever else its link has due.
func (h *Host) Flush(now time.Duration) {
	for _, p := range h.peers {
		if p.conn == nil {
			continue
		}
		if h.unsent && p.feed != nil && !p.Away {
			if p.sending.asked {
				h.sendWorld(p)
			}
			h.packer.sendState(now, p)
		}
		for p.link.Due(now) {
			packet, _ := p.link.Send(now, h.packer.buf[:], nil)
			p.conn.Send(packet)
		}
	}
	h.unsent = false
}
