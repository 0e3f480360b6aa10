package netcode

import (
	"slices"

	"github.com/sametick/sametick/room"
)

// Seats are those of one room, which a model's host embeds.
type Seats[P Peer] struct {
	// Peers are in the order of their joins.
	Peers []P
	ByID  map[string]P
	// BadPackets counts what could not be read.
	BadPackets int
}

// Seat takes in the peer of a player who joins with the next frame. Attach it at once.
func (ss *Seats[P]) Seat(p P, join room.Join) P {
	if *p.Base() = (Seat{Peer: p, Join: join, badPackets: &ss.BadPackets}); ss.ByID == nil {
		ss.ByID = map[string]P{}
	}
	ss.Peers, ss.ByID[join.ID] = append(ss.Peers, p), p
	return p
}

// Remove forgets a seat that has ended.
func (ss *Seats[P]) Remove(s *Seat) {
	ss.Peers = slices.DeleteFunc(ss.Peers, func(p P) bool { return p.Base() == s })
	delete(ss.ByID, s.Join.ID)
}

// Unreadable is BadPackets.
func (ss *Seats[P]) Unreadable() int { return ss.BadPackets }

// End ends every seat that is left, without the room.
func (ss *Seats[P]) End(code, message string) {
	for _, p := range ss.Peers {
		p.Base().end(code, message)
	}
}

// EndRefused ends the seats that a tick did not admit. It comes before they are told anything of the room.
func (ss *Seats[P]) EndRefused(out *room.Outcome) {
	for _, leave := range out.Leaves {
		if p, has := ss.ByID[leave.Player]; has && leave.Reason == room.Refused {
			p.Base().end(string(leave.Reason), leave.Message)
		}
	}
}

// EndLeft ends the seats that left in a tick, and all of them if it was the last.
func (ss *Seats[P]) EndLeft(out *room.Outcome) {
	closing := string(room.Closing)
	if out.Faulted {
		closing = CodeFault
	}
	for _, leave := range out.Leaves {
		if p, has := ss.ByID[leave.Player]; has && leave.Reason == room.Closing {
			p.Base().end(closing, leave.Message)
		} else if has {
			p.Base().end(string(leave.Reason), leave.Message)
		}
	}
	if out.Closed {
		ss.End(closing, "the room has closed")
	}
}
