package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/room"
)

// ErrNoRoom is a room that is not on this server, or has closed.
var ErrNoRoom = errors.New("no such room")

// Room is an open room at one moment.
type Room struct {
	ID, Code, Game string
	// Key is what it was made under, if anything.
	Key  string
	Sync room.Sync
	// Private says that it was opened for only its id or code to reach.
	Private, Locked     bool
	MaxPlayers          int
	Metadata            room.Data
	Players, Spectators []Player
}

// Lobby is an open lobby at one moment. [Server.Activity] says who is in it.
type Lobby struct {
	ID, Code string
	// Game is its namespace. That and the rest are as its maker gave them.
	Game, Name, Map, Physics string
	Bodies, Anchors          int
	Private, ServerHosts     bool
	Players, MaxPlayers      int
}

// Player is someone in a room or a lobby. Their name is any text that they chose.
type Player struct {
	ID, UID, Name string
	// Seat and Team are 0 for a spectator, and in a lobby.
	Seat, Team int
	Away       bool
	// Hosts is for the player who hosts a lobby. There the server knows no name, ping or loss.
	Hosts bool
	Ping  time.Duration
	// Loss is the recent share of the packets to them that were lost.
	Loss float64
	// Diagnostics are zero in a lobby.
	Diagnostics Diagnostics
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
				ID: r.header.ID, Code: r.header.Code, Game: game.Name, Key: r.key.name, Sync: cmp.Or(r.listing.Sync, room.Authority), Private: r.private,
				MaxPlayers: r.listing.MaxPlayers, Locked: r.listing.Locked, Metadata: slices.Clone(r.listing.Metadata),
			})
		}
	}
	s.mu.Unlock()
	for _, l := range s.loops {
		l.call(func() {
			for i, r := range open {
				if r.loop == l {
					rooms[i].Players, rooms[i].Spectators = r.people()
					rooms[i].Players = slices.DeleteFunc(rooms[i].Players, func(p Player) bool { return p.Seat == 0 }) // the next tick seats them
				}
			}
		})
	}
	return rooms
}

// people runs on the room's loop.
func (r *hosted) people() (players, spectators []Player) {
	for p := range r.match.Peers {
		ping, _ := p.Link.RoundTrip()
		player := Player{ID: p.Join.ID, UID: p.Join.UID, Name: cmp.Or(p.Player.Name, p.Join.Name), Seat: p.Player.Seat, Team: p.Player.Team,
			Away: p.Away, Ping: ping, Loss: p.Link.Loss(), Diagnostics: Diagnostics(p.Counts)}
		if p.Join.Spectator {
			spectators = append(spectators, player)
		} else {
			players = append(players, player)
		}
	}
	return players, spectators
}

// Lobbies lists the open lobbies, private ones too, the oldest first.
func (s *Server) Lobbies() (open []Lobby) {
	s.mu.Lock()
	entries := s.directory.All(directory.Lobby)
	s.mu.Unlock()
	for _, e := range entries {
		var terms lobbies.Terms
		_ = json.Unmarshal(e.Details, &terms) // openLobby wrote them
		open = append(open, Lobby{ID: e.ID, Code: e.Code, Game: e.Game, Name: terms.Title, Map: terms.Map, Physics: terms.Physics,
			Bodies: terms.Bodies, Anchors: terms.Anchors, Private: e.Unlisted, ServerHosts: terms.Host == lobbies.ByServer,
			Players: e.Players, MaxPlayers: e.Capacity})
	}
	return open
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
