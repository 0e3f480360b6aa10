package room

import (
	"bytes"
	"fmt"

	"github.com/sametick/sametick/internal/value"
)

// admit returns why a newcomer may not come in, or "".
func (r *Room) admit(p *Player) (refusal string) {
	seats := r.config.MaxPlayers
	if r.next != nil { // the round that this tick ends in must hold them too
		seats = min(seats, r.next.config.MaxPlayers)
	}
	if !p.Spectator && len(r.players) >= seats {
		return fmt.Sprintf("all %d seats are taken", seats)
	}
	if !p.Spectator && r.listing.Locked { // their seat was promised before the lock
		return "the room is locked"
	}
	if r.hooks.OnAdmit == nil {
		return ""
	}
	refusal, r.acting, r.admitting = "the game failed while admitting you", acting{player: p}, true
	undo := r.mark(p)
	r.guard("OnAdmit", func() {
		defer undo()
		refusal = r.hooks.OnAdmit(&r.ctx, p)
	})
	r.admitting = false
	return refusal
}

// mark returns what undoes all that OnAdmit can write without a call to refuse.
func (r *Room) mark(newcomer *Player) (undo func()) {
	random, players := r.random, map[*Player]Player{newcomer: *newcomer}
	for _, p := range r.players {
		players[p] = *p
	}
	encoder := value.Encoder{State: true}
	before, unrestorable := encoder.Append(nil, r.state())
	return func() {
		r.random = random
		r.table.revert()
		for p, was := range players {
			*p = was
		}
		// State that was left alone keeps its pointers.
		if after, _ := encoder.Append(nil, r.state()); unrestorable != nil || bytes.Equal(before, after) {
			return
		}
		// It was encoded from there, so it fits.
		if r.guest != nil {
			_ = r.guest.SetState(before)
		} else {
			state, _ := value.Parse(before, value.StateDepth)
			_ = state.Assign(r.game)
		}
	}
}

func (r *Room) checkWritable(call string) {
	if r.admitting {
		refusef("%s: OnAdmit changes nothing; do this in OnJoin", call)
	}
}
