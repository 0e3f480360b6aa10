package match

import "github.com/sametick/sametick/room"

// Recorder follows a match. It is called where the game runs, so it may read the room.
type Recorder interface {
	Opened(r *room.Room, header room.Header)
	Stepped(r *room.Room, frame *room.Frame, outcome *room.Outcome)
}

// Recorded is a game with a recorder, which [New] takes apart. So whoever chooses
// the game can follow its match, whichever owner drives it.
type Recorded struct {
	room.Game
	Recorder Recorder
}
