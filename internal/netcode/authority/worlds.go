package authority

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/sim/collide"
)

const (
	// worldPiece is the most of a world in one message, and so about what an event may wait behind.
	worldPiece = 8 << 10
	// maxWorldBytes is above the encoding of the largest world.
	maxWorldBytes = 4 << 20
)

// worldSource is the round's world, for clients that have none of their own.
type worldSource struct {
	world   *collide.World
	encoded []byte // once any has asked
}

// worldSending is how far one link has got with the round's world.
type worldSending struct {
	asked bool
	sent  int // bytes
}

func (h *Host) adoptWorld(world *collide.World) {
	if world.Hash() == h.source.world.Hash() {
		return
	}
	h.source = worldSource{world: world}
	for _, p := range h.Peers {
		p.sending = worldSending{}
	}
}

// askWorld passes over a request for an earlier round's. The client will ask again.
func (p *Peer) askWorld(hash []byte) {
	if p.feed != nil && binary.LittleEndian.Uint32(hash) == p.host.rules.World {
		p.sending.asked = true
	}
}

// sendWorld feeds the reliable lane as it drains.
func (h *Host) sendWorld(p *Peer) {
	if h.source.encoded == nil {
		h.source.encoded = h.source.world.Encode()
	}
	for rest := h.source.encoded[p.sending.sent:]; len(rest) > 0 && p.Link.Backlog() < netcode.LaneBacklog; {
		size, last := min(len(rest), worldPiece), byte(0)
		if size == len(rest) {
			last = 1
		}
		h.message = append(append(h.message[:0], messageWorld, last), rest[:size]...)
		p.Link.Queue(h.message)
		p.inputs.excuse()
		rest, p.sending.sent = rest[size:], p.sending.sent+size
	}
}

// worldCopy is the world that a client moves in: its own, or else the server's.
type worldCopy struct {
	world    *collide.World
	own      bool
	asked    uint32 // the hash of the one that is arriving
	arriving bool
	pieces   []byte
}

// SetWorld gives the client a world of its own, in place of the server's.
func (c *Client) SetWorld(world *collide.World) {
	c.copy = worldCopy{world: world, own: true}
	c.enterWorld()
}

// World returns the client's, and the hash of the room's.
func (c *Client) World() (world *collide.World, roomHash uint32) { return c.copy.world, c.rules.World }

// AwaitsWorld says that the server's is on its way.
func (c *Client) AwaitsWorld() bool { return c.copy.arriving }

// followWorld asks for the world of new rules, if it is needed.
func (c *Client) followWorld() {
	w, hash := &c.copy, c.rules.World
	switch {
	case w.own || w.arriving && w.asked == hash:
	case hash == w.world.Hash():
		*w = worldCopy{world: w.world}
	case hash == (*collide.World)(nil).Hash():
		*w = worldCopy{}
	default:
		w.asked, w.arriving, w.pieces = hash, true, nil
		c.Link.Queue(binary.LittleEndian.AppendUint32([]byte{messageAskWorld}, hash))
	}
	c.enterWorld()
}

func (c *Client) readWorld(body []byte) error {
	w := &c.copy
	if len(body) == 0 || len(w.pieces) > maxWorldBytes {
		return errors.New("a bad world")
	}
	if !w.arriving { // SetWorld came first
		return nil
	}
	if w.pieces = append(w.pieces, body[1:]...); body[0] == 0 {
		return nil
	}
	world, err := collide.Decode(w.pieces)
	if err == nil && world.Hash() != w.asked {
		err = fmt.Errorf("a world whose hash is not %d", w.asked)
	}
	if err == nil {
		*w = worldCopy{world: world}
		c.enterWorld()
	}
	return err
}

func (c *Client) enterWorld() {
	p := &c.own
	p.world, p.otherWorld, p.stale = c.copy.world, c.copy.world.Hash() != c.rules.World, true
	if p.movement != nil {
		p.movement = p.movement.In(p.world)
	}
}
