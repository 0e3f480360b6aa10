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
	peers     []*Peer
	byID      map[string]*Peer

	world   world
	unsent  bool // a tick has been published, and not flushed
	packer  packer
	frame   room.Frame
	heading wire.Writer
	message []byte
}

// NewHost returns the host of a room with this resolved config. Start is where
// the links' counters and the inputs' numbers begin: 0, except to test their wrap.
func NewHost(config room.Config, header room.Header, start int) *Host {
	return &Host{
		period:    time.Second / time.Duration(config.TickHz),
		maxRewind: time.Duration(config.LagComp.MaxMs) * time.Millisecond,
		start:     start,
		welcome: welcome{
			Room: header.ID, Code: header.Code, TickHz: config.TickHz,
			Preset: config.Preset.Name, Params: config.Preset.Params, Precision: max(0, config.Precision),
			Rewinds: config.LagComp.MaxMs > 0, Rewound: config.LagComp.Buttons,
		},
		byID: map[string]*Peer{}, world: newWorld(config),
		packer: packer{handles: make([]int, 0, usualHandles), records: make([]record, 0, usualHandles)},
	}
}

func (h *Host) ticks(d time.Duration) float64 { return float64(d) / float64(h.period) }

// Add returns the peer of a player who joins with the next frame. Attach it at once.
func (h *Host) Add(join room.Join) *Peer {
	p := &Peer{host: h, join: join, inputs: inputQueue{tickHz: h.world.tickHz, received: h.start}}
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
		case p.stage == seated && p.leave.Reason != "":
			f.Leaves = append(f.Leaves, p.leave)
		default:
			if p.stage == joining {
				f.Joins, p.stage = append(f.Joins, p.join), seated
			}
			f.Turns = append(f.Turns, p.takeTurn(now))
		}
	}
	return f
}

// Publish takes what a step gave.
func (h *Host) Publish(r *room.Room, out *room.Outcome) {
	h.world.tick, h.unsent = out.Tick, true
	h.world.scratch.Truncate(0)
	for i := range out.Changes {
		h.replicate(&out.Changes[i])
	}
	for _, leave := range out.Leaves {
		if !out.Closed { // the last list of players is worth more to a page than an empty one
			h.tellAll(jsonMessage(messageGone, leave.Player))
		}
	}
	for _, player := range out.Players {
		h.publishPlayer(player, r.BodySlot(player))
	}
	for _, shot := range out.Shots {
		if p := h.byID[shot.Player]; p != nil && p.feed != nil && !shot.Command {
			p.feed.noteShot(shot.Number, shot.Index)
		}
	}
	for i := range out.Events {
		h.publishEvent(&out.Events[i])
	}
	for _, leave := range out.Leaves {
		code := string(leave.Reason)
		if out.Faulted && leave.Reason == room.Closing {
			code = CodeFault
		}
		if p := h.byID[leave.Player]; p != nil {
			p.end(code, leave.Message)
		}
	}
}

func (h *Host) replicate(change *room.Change) {
	r := h.world.at(change.Slot)
	switch {
	case change.Entity == nil:
		h.withdraw(r)
		r.alive = false
	case change.New:
		h.world.create(r, change)
		h.offer(r)
	case h.world.update(r, change.Entity):
		// It travels exactly from now on, which takes a new generation.
		h.withdraw(r)
		h.offer(r)
	default:
		for _, w := range r.watchers {
			w.feed.changed(w.handle)
		}
	}
}

func (h *Host) offer(r *replica) {
	for _, p := range h.peers {
		if p.feed != nil {
			p.feed.show(r)
		}
	}
}

func (h *Host) withdraw(r *replica) {
	for _, w := range r.watchers {
		w.feed.unbind(w.handle)
	}
	clear(r.watchers)
	r.watchers = r.watchers[:0]
}

func (h *Host) publishPlayer(player *room.Player, bodySlot int) {
	p := h.byID[player.ID]
	if now := (Player{player.ID, player.Seat, player.Name, player.Guest, player.Away, player.Team}); now != p.told {
		p.told = now
		h.tellAll(jsonMessage(messagePlayer, now))
	}
	var body *replica
	if bodySlot >= 0 {
		body = h.world.replicas[bodySlot]
	}
	if p.feed != nil {
		p.feed.setBody(body)
		return
	}
	p.feed = newFeed(&h.world, player.ID)
	p.feed.setBody(body)
	for _, r := range h.world.replicas {
		if r.alive && r != body {
			p.feed.show(r)
		}
	}
}

func (h *Host) publishEvent(event *room.Event) {
	h.heading.Truncate(0)
	h.heading.Low(messageEvent, 8)
	h.heading.Long(h.world.tick)
	h.heading.Text(event.Type)
	h.message = append(append(h.message[:0], h.heading.Bytes()...), event.Data...)
	if event.To == nil {
		h.tellAll(h.message)
	}
	for _, id := range event.To {
		if p := h.byID[id]; p != nil {
			p.tell(h.message)
		}
	}
}

func (h *Host) tellAll(message []byte) {
	for _, p := range h.peers {
		p.tell(message)
	}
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
			h.packer.sendState(now, p)
		}
		for p.link.Due(now) {
			packet, _ := p.link.Send(now, h.packer.buf[:], nil)
			p.conn.Send(packet)
		}
	}
	h.unsent = false
}
