package rollback

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
)

// confirm steps the confirmed room by the frames that it has not had.
func (c *Client) confirm() {
	for r := c.confirmed; r != nil && !c.released; {
		next := c.log.at(r.Tick() + 1)
		if next == nil || next.halts {
			break
		}
		tick := r.Tick() + 1
		out := r.Step(next.frame)
		if c.stale = true; r.Tick() != tick { // it has closed
			break
		}
		if c.Stepped != nil {
			c.Stepped(r)
		}
		if tick > c.told { // the others have run before, from a state that was wrong
			c.told = tick
			c.effects.confirm(tick, out.Events)
			c.sendHash(out)
		}
	}
	if c.newGame == nil {
		c.told = c.log.received
	}
	tickHz, waiting := c.Welcome.TickHz, c.log.received-c.told
	if c.incoming != nil {
		waiting = max(waiting, c.log.received-c.incoming.Tick)
	}
	c.log.keep(min(max(waiting, keepSeconds*tickHz), maxWaitSeconds*tickHz))
	// One that the host has dropped is never confirmed.
	c.commands = slices.DeleteFunc(c.commands, func(own command) bool { return own.number <= c.log.ran || own.tick < c.log.received-2*tickHz })
}

func (c *Client) sendHash(out *room.Outcome) {
	if !isHashed(out.Tick, c.Welcome.TickHz) || out.Closed || c.released {
		return
	}
	snapshot, err := c.confirmed.Snapshot()
	if err != nil {
		c.fail(err)
		return
	}
	c.w.Truncate(0)
	c.w.Low(messageHash, 8)
	c.w.Uint(c.snapshots)
	c.w.Long(out.Tick)
	c.Link.Queue(binary.LittleEndian.AppendUint64(c.w.Bytes(), c.hashed.add(out.Tick, c.Welcome.TickHz, snapshot)))
}

// load puts the confirmed room to a snapshot, and steps it on from there.
func (c *Client) load(head *snapshotHead, snapshot []byte) {
	if c.released {
		return
	}
	if c.newGame != nil {
		if err := c.restore(head, snapshot); err != nil {
			c.fail(err)
			return
		}
		c.hearPast(head)
	}
	if head.Mismatch {
		c.describe(head.Tick, snapshot)
	}
	c.snapshots, c.told, c.hashed, c.stale = head.Number, max(c.told, head.Tick), nil, true
	if c.Telemetry.Snapshots++; head.Tick < c.log.received && c.log.at(head.Tick+1) == nil {
		c.Link.Queue([]byte{messageAsk})
	}
	c.confirm()
}

// restore opens the rooms from the header first, so that they have what the game's Init leaves outside its state.
func (c *Client) restore(head *snapshotHead, snapshot []byte) (err error) {
	header := room.Header{ID: c.Welcome.Room, Code: c.Welcome.Code, Seed: head.Seed, Options: head.Options, Sync: room.Rollback}
	if c.confirmed == nil {
		game := c.newGame()
		_, c.guest = game.(backstage.Guest)
		if c.confirmed, err = room.New(game, header); err != nil {
			return err
		}
	}
	if c.predicted == nil && c.predicts {
		if c.predicted, err = room.New(c.newGame(), header); err != nil {
			return err
		}
	}
	return c.confirmed.Restore(snapshot)
}

// hearPast hears the events of the ticks that a snapshot has passed over.
func (c *Client) hearPast(head *snapshotHead) {
	var events []room.Event
	for i, e := range head.events {
		if e.Tick > c.told {
			events = append(events, room.Event{Type: e.Type, Source: e.Source, Data: e.Data})
		}
		if i+1 == len(head.events) || head.events[i+1].Tick != e.Tick {
			c.effects.confirm(e.Tick, events)
			events = events[:0]
		}
	}
	c.effects.confirm(head.Tick, nil)
}

// describe tells the server and the program how the own state of a tick differed from the server's.
func (c *Client) describe(tick int, snapshot []byte) {
	m := Mismatch{Player: c.Welcome.Player, Tick: tick}
	if own := c.hashed.at(tick); own != nil {
		found := resim.Compare(resim.Tick{Snapshot: snapshot}, resim.Tick{Snapshot: own.snapshot}, "", c.guest)
		short := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxDetail)], "") }
		m.Behavior, m.Entity, m.Field, m.Detail = short(found.Behavior), short(found.Entity), short(found.Field), short(found.What)
	}
	c.Link.Queue(netcode.JSONMessage(messageMismatch, m))
	data, _ := room.DataOf(m) // it is plain
	c.Telemetry.Mismatches++
	c.Listener.Event(netcode.Event{Type: MismatchEvent, Data: data})
}

// Confirmed is a copy of what is final.
func (c *Client) Confirmed() (tick int, shared room.Data, entities []room.EntityState) {
	if c.confirmed == nil {
		return c.told, nil, nil
	}
	return c.confirmed.Tick(), slices.Clone(c.confirmed.Shared()), c.confirmed.Entities()
}
