package rollback

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
)

const (
	minTickHz = 10
	maxTick   = 1 << 48
	// maxWaitSeconds of frames may wait for a snapshot.
	maxWaitSeconds = 60
)

// clientLink is a Client as its link's handler.
type clientLink Client

// Fate is of no use: the host says which inputs it has.
func (*clientLink) Fate(int, bool) {}

func (l *clientLink) Sync(payload []byte) bool {
	c, d := (*Client)(l), &l.down
	if c.log.received == 0 { // the first snapshot's head is still on its way
		return false
	}
	if !d.read(payload, c.heard) {
		c.Telemetry.BadPackets++
		return false
	}
	if d.tick > c.heard {
		c.heard = d.tick
		c.arrival.Observe(c.now, d.tick)
	}
	if d.hasEarly {
		c.report.add(d.tick+d.early, d.early)
		// It may have been measured two ticks ago.
		c.acked = max(c.acked, min(d.tick+d.early-2, c.made))
	}
	if err := c.takeFrames(d.frames...); err != nil {
		c.Listener.Ended(netcode.Ending{Code: netcode.CodeProtocol, Message: "the server sent what this client cannot read: " + err.Error()})
	}
	return true
}

// takeFrames decodes the frames that are now in sequence, and steps the confirmed room by them.
func (c *Client) takeFrames(arrived ...sealed) error {
	for _, s := range arrived {
		c.log.offer(s, keepSeconds*c.Welcome.TickHz)
	}
	for {
		frame, err := c.log.next()
		if err != nil || frame == nil {
			c.confirm()
			return err
		}
		if c.Telemetry.States++; c.inputAt(c.log.received) != nil {
			c.Telemetry.InputsApplied++
		}
		for _, turn := range frame.Turns {
			for i := 0; turn.Player == c.Welcome.Player && i < len(turn.Commands); i++ {
				c.log.ran += 1 + turn.Commands[i].Skipped
			}
		}
	}
}

func (l *clientLink) Message(message []byte) {
	c := (*Client)(l)
	c.Read(message, c.read)
}

func (c *Client) read(kind byte, body []byte) error {
	switch kind {
	case netcode.MessageWelcome:
		return c.readWelcome(body)
	case messageSnapshot:
		return c.readHead(body)
	case messagePiece:
		if c.incoming == nil || len(c.pieces)+len(body) > c.incoming.Size {
			return errors.New("a piece of no snapshot")
		}
		if c.pieces = append(c.pieces, body...); len(c.pieces) == c.incoming.Size {
			head, snapshot := c.incoming, c.pieces
			c.incoming, c.pieces = nil, nil
			if err := head.readPast(snapshot[:head.Past]); err != nil {
				return err
			}
			c.load(head, snapshot[head.Past:])
		}
		return nil
	case messageFrame:
		r := wire.NewReader(body)
		frame := readSealed(&r, r.Long())
		if !r.Done() || c.log.received == 0 {
			return errors.New("a bad frame")
		}
		return c.takeFrames(frame)
	}
	return nil // any other kind is a later release's
}

func (c *Client) readWelcome(body []byte) error {
	var w netcode.Welcome
	if err := json.Unmarshal(body, &w); err != nil || w.TickHz < minTickHz {
		return errors.New("a bad welcome")
	}
	c.pace.tickHz, c.arrival, c.numbered = w.TickHz, link.NewClock(w.TickHz), w.Commands
	return c.Welcomed(w)
}

func (c *Client) readHead(body []byte) error {
	var head snapshotHead
	err := json.Unmarshal(body, &head)
	if err != nil || head.Past < 0 || head.Past >= head.Size || head.Number < 1 || head.Tick < 1 || head.Tick > maxTick || head.Size > maxSnapshot {
		return errors.New("a bad snapshot")
	}
	c.incoming, c.pieces, c.heard = &head, nil, max(c.heard, head.Tick)
	if head.Tick > c.log.received {
		c.log.skipTo(head.Tick, head.Commands)
	}
	return c.takeFrames()
}

func (head *snapshotHead) readPast(past []byte) error {
	if len(past) == 0 {
		return nil
	}
	if json.Unmarshal(past, &head.events) != nil || !slices.IsSortedFunc(head.events, func(a, b pastEvent) int { return a.Tick - b.Tick }) {
		return errors.New("a snapshot's bad events")
	}
	return nil
}
