// Package backstage is the part of a room that only the engine uses, and that may
// therefore change: the slots and changes that the netcode sends, and the contract of a
// game in another language. Package door describes each.
package backstage

import (
	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/room"
)

// These are package door's, with room's types filled in.
type (
	Room    = door.Room[room.Player, room.Entity]
	Change  = door.Change[room.Entity]
	Shot    = door.Shot
	Guest   = door.Guest[room.Config, room.Player, room.Data]
	Failure = door.Failure
)

// Of returns that part of a room. It allocates nothing.
func Of(r *room.Room) Room { return door.Open(r).(Room) }
