package server

import (
	"slices"
	"time"

	"github.com/sametick/sametick/room"
)

// Tick is what one step of a room cost.
type Tick struct {
	// Took is the time in the game and the simulation. Budget is the room's period.
	Took, Budget time.Duration
	// Faults are good only during the call.
	Faults []room.Fault
}

// step runs the game, on the room's loop or aside from it.
func (r *hosted) step() {
	s := r.server
	if s.onTick == nil {
		r.match.Step()
		return
	}
	began := s.clock()
	faults := r.match.Step().Faults
	s.onTick(Tick{s.clock() - began, r.phase.period, faults})
}

// CloseRooms ends every room with its next tick. From its return on, a join gets
// a new room, so a game's New can begin to give other rules.
func (s *Server) CloseRooms() {
	for _, game := range s.games {
		game.opening.token <- struct{}{} // a room that is opening has the old rules too
		s.mu.Lock()
		for _, r := range slices.Collect(s.roomsOf(game)) {
			s.unlist(r)
			r.loop.post(r.match.Close)
		}
		s.mu.Unlock()
		<-game.opening.token
	}
}
