package authority

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/splice"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// clientLink is a Client as its link's handler.
type clientLink Client

func (l *clientLink) Fate(packet int, delivered bool) {
	c := (*Client)(l)
	for i := 0; i < c.carried.Len() && c.carried.At(i).packet <= packet; i++ {
		if c.carried.At(i).packet != packet {
			continue
		}
		if delivered {
			c.serverHas(c.carried.At(i).last)
		} else if c.carried.At(i).last > c.received {
			c.offered = c.received
		}
		c.carried.Remove(i)
		return
	}
}

func (l *clientLink) Sync(payload []byte) bool {
	c := (*Client)(l)
	if c.Welcome.TickHz == 0 { // the welcome is still on its way
		return false
	}
	r, s := wire.NewReader(payload), &c.state
	s.readHeader(&r, c.timeline.newest())
	s.readRecords(&r, &c.mirror)
	applied := c.own.applied + (s.applied-c.own.applied)&(1<<appliedBits-1)
	if !r.Done() || s.tick <= 0 || s.tick > c.ackTick && applied > c.own.sent {
		c.Telemetry.BadPackets++
		return false
	}
	if !c.mirror.apply(s) {
		return false
	}
	if c.timeline.add(c.now, s.tick, s.complete) {
		c.Telemetry.States++
	}
	if s.tick > c.ackTick {
		c.ackTick = s.tick
		c.Telemetry.InputsApplied += applied - c.own.applied
		c.serverHas(applied)
		c.own.acknowledge(applied)
		if s.hasStance {
			c.own.setStance(s.stance)
		}
		c.pace.report(applied, s.slack)
		c.judgeShots(s)
	}
	if s.fresh && s.tick == c.ackTick && s.tick > c.bodyTick {
		c.bodyTick = s.tick
		c.reconcile()
	}
	return true
}

func (c *Client) reconcile() {
	body := c.mirror.body()
	if body == nil {
		c.own.body = nil
		return
	}
	var server room.Fields
	body.newest(&server, c.mirror.schema)
	c.own.compare(body, &server)
}

func (l *clientLink) Message(message []byte) {
	c := (*Client)(l)
	c.Read(message, c.read)
}

func (c *Client) read(kind byte, body []byte) error {
	switch kind {
	case messageWelcome:
		return c.readWelcome(body)
	case messagePlayer, messageGone:
		return c.readPlayer(body, kind == messageGone)
	case messageEvent:
		r := wire.NewReader(body)
		event := netcode.Event{Tick: r.Long(), Type: r.Text(field.MaxName), Data: slices.Clone(r.Rest())}
		if !r.OK() {
			return errors.New("a bad event")
		}
		c.Telemetry.Events++
		c.Listener.Event(event)
	case messageState:
		r, s := wire.NewReader(body), &c.state
		s.tick = r.Long()
		if s.readRecords(&r, &c.mirror); !r.Done() || !c.mirror.apply(s) {
			return errors.New("a bad state")
		}
	case messageRules:
		return c.readRules(body)
	case messageWorld:
		return c.readWorld(body)
	case messageReady:
		c.ready = true
		c.Listener.Players(c.players)
	case messageShared:
		return patch(&c.Shared, body)
	case messagePrivate:
		return patch(&c.Private, body)
	case messageVerdict:
		r := wire.NewReader(body)
		tick, number, launches := r.Long(), r.Long(), r.Uint()
		if !r.Done() || tick == 0 {
			return errors.New("a bad verdict")
		}
		c.judgeCommand(tick, number, launches)
	}
	return nil // any other kind is a later release's
}

func (c *Client) readWelcome(body []byte) error {
	var w welcome
	if err := json.Unmarshal(body, &w); err != nil {
		return err
	}
	if w.Seq < 0 {
		return errors.New("a bad welcome")
	}
	config := room.Config{Inputs: w.Axes}
	for _, spec := range w.Fields {
		f := room.Field{Name: spec.Name, OwnerOnly: spec.OwnerOnly, Blend: spec.Blend}
		if spec.Int {
			f.Type = room.I32
		}
		config.Fields = append(config.Fields, f)
	}
	fields, input, err := config.Blank()
	if err == nil {
		err = c.Welcomed(w.Welcome)
	}
	if err != nil {
		return err
	}
	c.own = prediction{dt: 1 / float64(w.TickHz), sent: w.Seq, applied: w.Seq, blank: input}
	c.timeline, c.pace = newTimeline(w.TickHz), pace{tickHz: w.TickHz}
	c.mirror, c.received, c.offered, c.commands = newMirror(&w, field.CustomOf(&fields.X).Schema), w.Seq, w.Seq, w.Commands
	return nil
}

func (c *Client) readRules(body []byte) (err error) {
	c.rules, c.own.movement = rules{}, nil
	if err = json.Unmarshal(body, &c.rules); err == nil && c.rules.Preset != "" {
		c.own.movement, err = preset.New(c.rules.Preset, c.rules.Params)
	}
	if err == nil {
		c.followWorld()
	}
	return err
}

func patch(document *room.Data, body []byte) error {
	next, err := splice.Apply(*document, body, maxDocument)
	if err == nil {
		*document = next
	}
	return err
}

func (c *Client) readPlayer(body []byte, gone bool) error {
	var player netcode.Player
	var target any = &player
	if gone {
		target = &player.ID
	}
	if err := json.Unmarshal(body, target); err != nil {
		return err
	}
	// A new list each time, since the listener may keep the last.
	players := slices.DeleteFunc(slices.Clone(c.players), func(p netcode.Player) bool { return p.ID == player.ID })
	if !gone {
		players = append(players, player)
	}
	slices.SortStableFunc(players, func(a, b netcode.Player) int { return a.Seat - b.Seat })
	if c.players = players; c.ready {
		c.Listener.Players(players)
	}
	return nil
}
