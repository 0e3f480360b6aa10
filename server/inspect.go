package server

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

// ErrNoRoom is a room that is not on this server, or has closed.
var ErrNoRoom = errors.New("no such room")

// Room is an open room at one moment.
type Room struct {
	ID, Code, Game string
	// Key is what it was made under, if anything.
	Key        string
	MaxPlayers int
	Locked     bool
	Metadata   room.Data
	Players    []Player
	Spectators int
}

// Player is a seated player, and what became of what they sent.
type Player struct {
	ID, UID, Name string
	Seat, Team    int
	Away          bool
	Diagnostics   Diagnostics
}

// Diagnostics count a player's inputs and commands, over all their connections.
// An honest client on a working network has none shed or refused.
type Diagnostics struct {
	// InputsNeutral stood in while the client was silent. InputsShed came later or
	// faster than its credit allows. InputsRefused counts packets of them that could not be read.
	InputsApplied, InputsNeutral, InputsShed, InputsRefused int
	// CommandsShed came far faster than their limit. CommandsRefused could not be read, or were past a limit.
	CommandsRun, CommandsShed, CommandsRefused int
}

// Rooms lists the open rooms, by game and then the oldest first. It waits for
// each loop, so a game's hook must not call it.
func (s *Server) Rooms() []Room {
	var open []*hosted
	var rooms []Room
	s.mu.Lock()
	for _, game := range s.games {
		for r := range s.roomsOf(game) {
			open = append(open, r)
			rooms = append(rooms, Room{
				ID: r.header.ID, Code: r.header.Code, Game: game.Name, Key: r.key.name,
				MaxPlayers: r.listing.MaxPlayers, Locked: r.listing.Locked, Metadata: slices.Clone(r.listing.Metadata),
			})
		}
	}
	s.mu.Unlock()
	for _, l := range s.loops {
		l.call(func() {
			for i, r := range open {
				if r.loop == l {
					rooms[i].fill(r.match)
				}
			}
		})
	}
	return rooms
}

func (r *Room) fill(m *match.Match[*seat]) {
	m.Each(func(s *seat, player netcode.Player, counts netcode.Diagnostics) {
		if s.Join.Spectator {
			r.Spectators++
		} else if player.ID != "" {
			r.Players = append(r.Players, Player{player.ID, s.Join.UID, player.Name, player.Seat, player.Team, player.Away, Diagnostics(counts)})
		}
	})
}

// Message gives a room's game up to 64 KiB of plain data, in its OnMessage, with
// the next tick. The room is named by its id or its code.
func (s *Server) Message(roomID, name string, data any) error {
	message, err := match.NewMessage(name, data)
	if err != nil {
		return err
	}
	s.mu.Lock()
	r := s.roomNamed(roomID)
	s.mu.Unlock()
	if err = ErrNoRoom; r != nil {
		r.loop.call(func() {
			if r.match.Ending() == nil {
				err = r.match.Message(message)
			}
		})
	}
	if err != nil {
		return fmt.Errorf("message %q to room %.64q: %w", name, roomID, err)
	}
	return nil
}
