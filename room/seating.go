package room

import "slices"

// seat lets a player in, if there is a seat and the game admits them. A spectator is only asked about.
func (r *Room) seat(join Join) {
	if r.playersByID[join.ID] != nil {
		return
	}
	p, free := join.player(), 0
	for free < len(r.players) && r.players[free].Seat == free+1 {
		free++
	}
	if !p.Spectator {
		p.Seat = free + 1
	}
	switch refusal := r.admit(p); {
	case refusal != "":
		r.outcome.Leaves = append(r.outcome.Leaves, Leave{Player: p.ID, Reason: Refused, Message: refusal})
	case !p.Spectator:
		r.players, r.playersByID[p.ID] = slices.Insert(r.players, free, p), p
		r.showPlayers()
		r.greet(p)
	}
}

func (j *Join) player() *Player {
	return &Player{ID: j.ID, UID: j.UID, Guest: j.Guest, Name: j.Name, Data: j.Data, Spectator: j.Spectator}
}

func (r *Room) greet(p *Player) {
	if r.acting = (acting{player: p}); r.hooks.OnJoin != nil {
		r.guard("OnJoin", func() { r.hooks.OnJoin(&r.ctx, p) })
	}
}

func (r *Room) unseat(p *Player, leave Leave) {
	r.players = slices.DeleteFunc(r.players, func(other *Player) bool { return other == p })
	delete(r.playersByID, p.ID)
	r.showPlayers()
	r.outcome.Leaves = append(r.outcome.Leaves, leave)
	// A player's fault can leave state that OnLeave trips over. That must not
	// count against the room, or joining three times could close it.
	if r.acting = (acting{}); p.record.Faults != (strikes{}) {
		r.acting.player = p
	}
	if r.hooks.OnLeave != nil {
		r.guard("OnLeave", func() { r.hooks.OnLeave(&r.ctx, p, leave.Reason) })
	}
	r.sharing.forget(p)
}

// showPlayers gives hooks a list of their own, which they may sort.
func (r *Room) showPlayers() { r.ctx.Players = append(r.ctx.Players[:0], r.players...) }
