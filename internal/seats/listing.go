package seats

import "github.com/sametick/sametick/room"

// Query is what a client posts to list a game's rooms, or to find one.
type Query struct {
	Game string `json:"game,omitempty"`
	// Room is an id or a code. With it, the page is that room or empty.
	Room   string    `json:"room,omitempty"`
	Filter room.Data `json:"filter,omitempty"`
	Limit  int       `json:"limit,omitempty"`
	After  string    `json:"after,omitempty"`
}

// Listing is a room as anyone may see it.
type Listing struct {
	ID         string    `json:"id"`
	Code       string    `json:"code"`
	Game       string    `json:"game"`
	Players    int       `json:"players"`
	MaxPlayers int       `json:"maxPlayers"`
	Locked     bool      `json:"locked"`
	Metadata   room.Data `json:"metadata,omitempty"`
}

// Page answers a query.
type Page struct {
	Rooms []Listing `json:"rooms"`
	Next  string    `json:"next,omitempty"`
}
