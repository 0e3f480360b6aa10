// Package authority is both ends of the authoritative model. A Host turns what
// its peers send into frames, and a room's outcomes into state and events. A
// Client sends inputs, predicts its own body and shots, and draws the rest a
// little in the past. docs/protocol.md has the formats.
//
// Neither end has a clock or a socket.
package authority

import (
	"strings"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// The first byte of a reliable message from the host.
const (
	messageWelcome = iota + netcode.MessageWelcome
	messagePlayer
	messageGone
	messageEvent
	messageState
	messageClose
	messageRules
	messageReady
	messageShared
	messagePrivate
	messageVerdict
	messageWorld
)

// The first byte of a reliable message from a client.
const (
	messageCommand = iota + netcode.MessageCommand
	messageLeave
	messageAskWorld
)

const (
	// maxUnapplied is the most inputs that a client has waiting, so that eight
	// bits say which was applied last.
	maxUnapplied = 120
	appliedBits  = 8
	seqBits      = 16
	tickBits     = 16
	// minViewDelay is the least that other bodies are drawn behind.
	minViewDelay = 100 * time.Millisecond
	// viewDelayTicks are added to the jitter, so that one lost state does no harm.
	viewDelayTicks = 2
)

// welcome is the first message on every link.
type welcome struct {
	netcode.Welcome
	Precision float64      `json:"precision"`
	Fields    []field.Spec `json:"fields"`
	// Seq is the last input that the seat has had over earlier links.
	Seq int `json:"seq"`
}

// rules are what a client must know of a round's config. A restart may change them.
type rules struct {
	Preset string        `json:"preset"`
	Params preset.Params `json:"params"`
	// Rewinds says whether commands carry views, and Rewound which buttons' inputs do.
	Rewinds bool   `json:"rewinds"`
	Rewound uint32 `json:"rewound"`
	World   uint32 `json:"world"` // its hash
}

// stance is what a client needs, besides its body, to predict an input as the room will run it.
type stance struct {
	frozen bool
	// countOffset is an input's count less its number. Neutral inputs raise it, and shed ones lower it.
	countOffset int
}

// RefusedEvent tells a client that the host has dropped commands of its.
const RefusedEvent = "$refused"

// playerNumber is the inverse of netcode.PlayerID, or 0 for any other text.
func playerNumber(id string) (n int) {
	const maxDigits = 9
	digits, ok := strings.CutPrefix(id, "p")
	if !ok || len(digits) > maxDigits || strings.HasPrefix(digits, "0") {
		return 0
	}
	for _, c := range []byte(digits) {
		if c < '0' || c > '9' {
			return 0
		}
		n = n*10 + int(c-'0')
	}
	return n
}

const (
	shareSteps = 255 // in eight bits
	ownSteps   = 64  // to an input, in eight bits
)

func writeView(w *wire.Writer, view room.View) {
	if w.Bool(view.To > 0) {
		w.Low(view.To, tickBits)
		w.Uint(view.To - view.From)
		w.Low(int(view.Share*shareSteps+0.5), 8)
		w.Low(min(int(view.Own*ownSteps+0.5), 255), 8)
	}
}

func readView(r *wire.Reader, nearTick int) (view room.View) {
	if r.Bool() {
		view.To = wire.Expand(r.Low(tickBits), tickBits, nearTick)
		view.From = view.To - r.Uint()
		view.Share = float32(r.Low(8)) / shareSteps
		view.Own = float32(r.Low(8)) / ownSteps
	}
	return view
}
