package authority

import (
	"slices"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

// Publish takes what a step gave.
func (h *Host) Publish(r *room.Room, out *room.Outcome) {
	h.world.tick, h.unsent = out.Tick, true
	h.world.scratch.Truncate(0)
	back := backstage.Of(r)
	h.sight.begin(back)
	h.documents.publish(r.Shared())
	h.recent = h.recent[:0]
	changes := back.Changes()
	for i := range changes {
		h.replicate(&changes[i])
	}
	if slices.ContainsFunc(out.Events, func(e room.Event) bool { return e.Type == room.RestartEvent }) {
		h.adopt(r.Config())
		h.tellAll(netcode.JSONMessage(messageRules, h.rules))
	}
	h.publishRoster(out)
	for _, p := range h.Peers {
		if p.Seated() {
			h.publishTo(p, r, back, out)
		}
	}
	h.publishShots(back.Shots())
	for i := range out.Events {
		h.publishEvent(&out.Events[i])
	}
	h.EndLeft(out)
}

func (h *Host) replicate(change *backstage.Change) {
	r := h.world.at(change.Slot)
	switch {
	case change.Entity == nil:
		h.withdraw(r)
		r.alive = false
	case change.New:
		h.world.create(r, change)
		h.sight.offer(r)
	case h.world.update(r, change.Entity):
		h.withdraw(r)
		h.sight.offer(r)
	case max(r.changedAt, r.secretAt) == h.world.tick:
		h.recent = append(h.recent, r)
		for _, w := range r.watchers {
			w.feed.changed(w.handle, r.changedAt != h.world.tick)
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

// publishRoster tells of the players who went, came or changed. Those who were
// refused end here, having been told nothing of the room.
func (h *Host) publishRoster(out *room.Outcome) {
	h.EndRefused(out)
	for _, leave := range out.Leaves {
		// The last list of players is worth more to a page than an empty one.
		if p := h.ByID[leave.Player]; p != nil && leave.Reason != room.Refused && !out.Closed {
			p.Player = netcode.Player{}
			h.tellAll(netcode.JSONMessage(messageGone, leave.Player))
		}
	}
	// Seats are in the order of the peers, until one is freed and taken again.
	for i, player := range out.Players {
		p := h.Peers[i]
		if p.player != player {
			p = h.ByID[player.ID]
		}
		p.player = player
		if now := netcode.PlayerOf(player); now != p.Player {
			p.Player = now
			h.tellAll(netcode.JSONMessage(messagePlayer, now))
		}
	}
}

// publishTo brings what one peer may see up to date. A new link gets all of it.
func (h *Host) publishTo(p *Peer, r *room.Room, back backstage.Room, out *room.Outcome) {
	fresh := p.feed == nil
	if fresh {
		p.feed = newFeed(&h.world, p.Join.ID)
	}
	force := fresh || out.Closed || slices.ContainsFunc(out.Leaves, func(l room.Leave) bool { return l.Player == p.Join.ID })
	h.documents.sendShared(p, force)
	var body *replica
	if p.player != nil {
		h.documents.sendPrivate(p, r.Private(p.player), force)
		p.feed.setStance(stance{p.player.Frozen, back.Inputs(p.player) - p.inputs.applied()})
		if slot := back.BodySlot(p.player); slot >= 0 {
			body = h.world.replicas[slot]
		}
	}
	if p.feed.setBody(body); fresh || h.sight.filtering {
		h.sight.update(back, p.player, p.feed)
	} else {
		h.sight.showOffered(p.feed)
	}
	if !fresh {
		return
	}
	p.Link.Queue(netcode.JSONMessage(messageRules, h.rules))
	for _, other := range h.Peers {
		if other.Seated() && other.Player.ID != "" {
			p.Link.Queue(netcode.JSONMessage(messagePlayer, other.Player))
		}
	}
	p.Link.Queue([]byte{messageReady})
}

// publishShots tells shooters how many launches their inputs made, and the
// commands for which they predicted any.
func (h *Host) publishShots(shots []backstage.Shot) {
	for _, shot := range shots {
		p := h.ByID[shot.Player]
		if p == nil || p.feed == nil {
			continue
		}
		if !shot.Command {
			p.feed.noteShot(shot.Number, shot.Index)
		} else if i := slices.IndexFunc(p.verdicts, func(v shotCount) bool { return v.seq == shot.Number }); i >= 0 {
			p.verdicts[i].count++
		}
	}
	for _, p := range h.Peers {
		for _, verdict := range p.verdicts {
			h.head(messageVerdict)
			h.heading.Long(verdict.seq)
			h.heading.Uint(verdict.count)
			p.tell(h.heading.Bytes())
		}
		p.verdicts = p.verdicts[:0]
	}
}

// head starts a message about this tick.
func (h *Host) head(kind int) {
	h.heading.Truncate(0)
	h.heading.Low(kind, 8)
	h.heading.Long(h.world.tick)
}

func (h *Host) eventMessage(eventType string, data room.Data) []byte {
	h.head(messageEvent)
	h.heading.Text(eventType)
	h.message = append(append(h.message[:0], h.heading.Bytes()...), data...)
	return h.message
}

func (h *Host) publishEvent(event *room.Event) {
	data := event.Data
	if event.Type == room.RestartEvent { // the options may be the backend's secret
		data = nil
	}
	message := h.eventMessage(event.Type, data)
	if event.To == nil {
		h.tellAll(message)
	}
	for _, id := range event.To {
		if p := h.ByID[id]; p != nil {
			p.tell(message)
		}
	}
}

func (h *Host) tellAll(message []byte) {
	for _, p := range h.Peers {
		p.tell(message)
	}
}
