package rollback

import (
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// outOfBudget is in the message of the one fault that only the server's sandbox can have.
const outOfBudget = "used up its budget of"

// Host is the server's end of one room. Each tick its owner asks for a Frame,
// steps the room, gives the outcome to Publish, and calls Flush. Only Publish
// touches the room, so the links go on while a step is slow.
type Host struct {
	netcode.Seats[*Peer]
	// Mismatches are those that clients have described. The owner takes them.
	Mismatches []Mismatch
	// Failure is why the room can be kept in step no more. The owner must then end it.
	Failure error

	header  room.Header
	welcome netcode.Welcome
	tickHz  int
	start   int

	tick    int  // the last published
	unsent  bool // and not flushed
	players int
	frame   room.Frame
	encoder frames.Encoder
	flags   int      // for the next frame
	kept    []sealed // each at its tick modulo the length
	hashed  checkpoints
	events  eventLog

	// Scratch:
	up   up
	down down
	w    wire.Writer
	buf  [transport.MaxPacket]byte
}

// NewHost returns the host of a room with this resolved config. Start is where
// the links' counters begin: 0, except to test their wrap.
func NewHost(config room.Config, header room.Header, start int) *Host {
	return &Host{
		header: header, tickHz: config.TickHz, start: start, kept: make([]sealed, keepSeconds*config.TickHz),
		welcome: netcode.Welcome{Room: header.ID, Code: header.Code, TickHz: config.TickHz, Axes: config.Inputs},
	}
}

// Add returns the peer of a player who joins with the next frame. Attach it at once.
func (h *Host) Add(join room.Join) *Peer {
	return h.Seat(&Peer{host: h, told: h.tick, sentAt: make([]time.Duration, len(h.kept))}, join)
}

// Frame builds the next tick's frame from what has arrived, and never waits for
// more. Nothing changes it until the next call.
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

// Publish takes what a step of the last Frame gave.
func (h *Host) Publish(r *room.Room, out *room.Outcome) {
	if h.Failure = h.publish(r, out); h.Failure == nil {
		h.EndLeft(out)
	}
}

func (h *Host) publish(r *room.Room, out *room.Outcome) error {
	if err := backstage.Of(r).CheckSync(); err != nil {
		return err
	}
	halted := slices.ContainsFunc(out.Faults, func(f room.Fault) bool { return strings.Contains(f.Message, outOfBudget) })
	if halted {
		h.flags |= halts
	}
	if err := h.seal(out); err != nil {
		return err
	}
	h.tick, h.players, h.unsent = out.Tick, len(out.Players), true
	h.events.add(out)
	h.EndRefused(out)
	for _, player := range out.Players {
		h.ByID[player.ID].Player = netcode.PlayerOf(player)
	}
	for _, p := range h.Peers {
		p.needsSnapshot = p.needsSnapshot || halted
	}
	return h.takeSnapshots(r, out)
}

// seal encodes the frame. Spectators and those who were refused change no state, so nobody is told of them.
func (h *Host) seal(out *room.Outcome) error {
	f := &h.frame
	f.Joins = slices.DeleteFunc(f.Joins, func(j room.Join) bool {
		return j.Spectator || slices.ContainsFunc(out.Leaves, func(l room.Leave) bool { return l.Player == j.ID && l.Reason == room.Refused })
	})
	if h.flags&startsRun != 0 {
		h.encoder.Reset()
	}
	encoded, err := h.encoder.Encode(f)
	kept := h.keptAt(out.Tick)
	if cap(kept.bytes) > maxSyncFrame {
		kept.bytes = nil
	}
	*kept, h.flags = sealed{out.Tick, h.flags, append(kept.bytes[:0], encoded...)}, 0
	return err
}

// keptAt is the place of a tick's frame. It holds another's once that is too old.
func (h *Host) keptAt(tick int) *sealed { return &h.kept[tick%len(h.kept)] }

// Flush sends each peer the frame that was just published, and whatever else its link has due.
func (h *Host) Flush(now time.Duration) {
	for _, p := range h.Peers {
		if p.Conn != nil && h.unsent && p.Seated() && p.snapshots > 0 && !p.Away {
			if len(p.unstreamed) > 0 && !p.isBehind() { // or else the lane drains, for a newer snapshot
				p.stream(netcode.LaneBacklog)
			}
			if p.waits() || p.yields(now) {
				continue
			}
			p.sendFrames(now)
		} else if h.unsent {
			p.inputs.hasEarly = false
		}
		if p.Conn != nil {
			p.Drain(now, h.buf[:])
		}
	}
	h.unsent = false
}

// Warm adds what the next tick will read.
func (h *Host) Warm(s *warm.Set) {
	warm.Add(s, h)
	warm.AddSlice(s, h.Peers)
	warm.AddSlice(s, h.frame.Turns)
}
