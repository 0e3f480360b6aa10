package authority

import (
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// Host is the server's end of one room. Each tick its owner asks for a Frame,
// steps the room, gives the outcome to Publish, and calls Flush. Only Publish
// touches the room, so the links go on while a step is slow.
type Host struct {
	netcode.Seats[*Peer]

	period    time.Duration
	maxRewind time.Duration
	start     int
	welcome   welcome
	rules     rules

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
	h := &Host{period: time.Second / time.Duration(config.TickHz), start: start, world: newWorld(config)}
	h.welcome = welcome{
		Welcome:   netcode.Welcome{Room: header.ID, Code: header.Code, TickHz: config.TickHz, Axes: config.Inputs},
		Precision: max(0, config.Precision), Fields: h.world.specs,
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
	p := h.Seat(&Peer{host: h}, join)
	p.inputs = inputQueue{tickHz: h.world.tickHz, received: h.start, counts: &p.Counts}
	return p
}

// Frame builds the next tick's frame from what has arrived. Nothing changes it
// until the next call.
func (h *Host) Frame(now time.Duration) *room.Frame {
	f := &h.frame
	f.Leaves, f.Joins, f.Turns = f.Leaves[:0], f.Joins[:0], f.Turns[:0]
	for _, p := range h.Peers {
		if p.Enter(f) {
			f.Turns = append(f.Turns, p.takeTurn(now))
		}
	}
	return f
}

// Flush sends each peer the state of a tick that was just published, and
// whatever else its link has due.
func (h *Host) Flush(now time.Duration) {
	for _, p := range h.Peers {
		if p.Conn == nil {
			continue
		}
		if h.unsent && p.feed != nil && !p.Away {
			if p.sending.asked {
				h.sendWorld(p)
			}
			h.packer.sendState(now, p)
		}
		p.Drain(now, h.packer.buf[:])
	}
	h.unsent = false
}
