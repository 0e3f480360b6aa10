// Package rollback is both ends of the model in which every machine runs the game. A
// Host confirms one frame a tick and sends it to everyone. A Client steps a confirmed
// room by those frames, and a predicted one ahead of it on guesses.
// docs/protocol-rollback.md has the formats and the rules.
//
// Neither end has a clock or a socket.
package rollback

import (
	"github.com/sametick/sametick/internal/netcode"
)

// The first byte of a reliable message from the host, besides those of every model.
const (
	messageSnapshot = iota + 2
	messagePiece
	messageFrame
)

// The same from a client.
const (
	messageHash = iota + 3
	messageMismatch
	messageAsk
)

const (
	// keepSeconds is how long both ends keep frames, hashed states and inputs.
	keepSeconds = 5
	// maxSnapshot is above the state of any script, in bytes.
	maxSnapshot = 256 << 20
	// maxDetail is the most bytes of each text of a Mismatch.
	maxDetail = 256
)

// MismatchEvent tells a client that its confirmed room had left the server's, and has been put right.
const MismatchEvent = "$mismatch"

// isHashed says whether the state after a tick is compared: four times a second.
func isHashed(tick, tickHz int) bool { return tick%(tickHz/4) == 0 }

// snapshotHead comes before a snapshot's pieces.
type snapshotHead struct {
	// Number counts the link's snapshots from 1.
	Number int `json:"number"`
	Tick   int `json:"tick"`
	Size   int `json:"size"`
	// Seed and Options are those that the room opened with.
	Seed    uint64 `json:"seed,string"`
	Options []byte `json:"options,omitempty"`
	// Commands is the number of the client's last command that has run.
	Commands int `json:"commands"`
	// Mismatch says that the client's hash of this tick was wrong.
	Mismatch bool `json:"mismatch,omitempty"`
	// Past is how many of the bytes come before the state. They list the events of the ticks that the
	// client will pass over. Those can be many, and frames are of no use to a client until it has the head.
	Past int `json:"past,omitempty"`

	events []pastEvent // oldest first
}

type pastEvent struct {
	Tick   int    `json:"tick"`
	Type   string `json:"type"`
	Source string `json:"source,omitempty"`
	Data   []byte `json:"data,omitempty"`
}

// Mismatch is where a client's confirmed room had left the server's.
type Mismatch struct {
	// Player is whose client it was.
	Player string `json:"player"`
	// Tick is the first hashed one that differed.
	Tick int `json:"tick"`
	// Behavior and Entity are empty if the field is no entity's.
	Behavior string `json:"behavior"`
	Entity   string `json:"entity"`
	Field    string `json:"field"`
	// Detail has the server's value, and then the client's.
	Detail string `json:"detail"`
}

type words = netcode.InputWords
