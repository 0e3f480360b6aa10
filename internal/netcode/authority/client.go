package authority

import (
	"fmt"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// maxMessage is the longest reliable message from a host: a tick's events in one.
const maxMessage = 128 << 10

// Client is a player's end.
type Client struct {
	netcode.Client

	now time.Duration
	buf [transport.MaxPacket]byte
	w   wire.Writer

	rules    rules
	copy     worldCopy
	ready    bool
	players  []netcode.Player
	mirror   mirror
	timeline timeline
	state    state
	ackTick  int // the newest tick whose word on the inputs was taken
	bodyTick int // and on the body

	own      prediction
	pace     pace
	shots    []*ownShot
	held     uint32 // buttons, since the last input
	commands int    // sent, over all of the seat's links
	carried  ring.Queue[carriedInputs]
	// The server has the inputs up to received, whose bits are kept as the base
	// of the next. Those up to offered have been sent.
	received, offered int
	unreceived        ring.Queue[sentInput]
	base              netcode.InputWords

	frameAt  time.Duration
	framed   bool
	drawn    []room.EntityState
	me       int       // an index of drawn, or -1
	seen     room.View // of the last frame
	drawnSeq float64   // the input at which it drew the own body
}

// NewClient returns a client without a connection. Start is that of its host.
func NewClient(now time.Duration, listener netcode.Listener, start int) *Client {
	c := &Client{me: -1}
	c.Client = netcode.NewClient(now, listener, (*clientLink)(c), maxMessage, start)
	return c
}

// Attach gives the client a connection, on which its link goes on.
func (c *Client) Attach(now time.Duration, conn netcode.Sender, lossy bool) {
	c.Connect(now, conn, lossy)
	c.Flush(now)
}

// Ready says whether the rules, the world, the players, the shared and private data and a state have come.
func (c *Client) Ready() bool { return c.timeline.newest() > 0 && c.ready && !c.copy.arriving }

// SetPrediction gives the game's own step and the fields that it writes, or turns prediction off.
func (c *Client) SetPrediction(step Step, fields []string, off bool) error {
	if step == nil && len(fields) > 0 {
		return fmt.Errorf("the prediction names the fields %q, and has no step that writes them", fields)
	}
	if c.own.off = off; step == nil {
		return nil
	}
	return c.own.choose(step, fields, c.mirror.schema)
}

// Receive takes a packet from the server, and acknowledges it if no frame has lately.
func (c *Client) Receive(now time.Duration, packet []byte) {
	c.now = now
	c.Take(now, packet)
	c.Flush(now)
}

// Flush sends whatever the link has due.
func (c *Client) Flush(now time.Duration) {
	for c.Conn != nil && c.Link.Due(now) {
		c.transmit(now, false) // repeated inputs could leave no room for a lost segment
	}
}

// Acknowledge sends a packet now, so that the server hears what has arrived.
func (c *Client) Acknowledge(now time.Duration) {
	if c.Conn != nil {
		c.transmit(now, c.Link.Lossy(now))
	}
}

// Frame makes and sends the inputs that are due, draws, and returns how many inputs it made.
func (c *Client) Frame(now time.Duration, input preset.Input, axes *[field.MaxAxes]float32) (made int) {
	elapsed := max(0, now-c.frameAt)
	if !c.framed {
		elapsed, c.framed = netcode.LongestFrame+1, true
	}
	c.frameAt, input = now, input.Clean()
	if c.replay(); c.Welcome.Spectator {
		c.Flush(now)
		c.draw(now, elapsed)
		return 0
	}
	c.held |= input.Buttons
	// A server that has applied none for two seconds is out of reach, and more would only be shed.
	waiting := min(maxUnapplied, 2*c.Welcome.TickHz) - c.own.pending.Len()
	made = min(c.pace.due(elapsed, c.own.sent), waiting)
	for range made {
		next, view := input, room.View{}
		next.Buttons, c.held = input.Buttons|c.held, 0
		if next.Buttons&c.rules.Rewound != 0 {
			view = c.viewAfter(c.own.sent + 1)
		}
		words := netcode.WordsOf(next, axes)
		c.own.push(words)
		c.unreceived.Push(sentInput{words, view})
	}
	if made == waiting && c.own.pending.Len() > made { // stand at the last input, without trembling
		c.own.previous = c.own.current
	}
	if c.Telemetry.InputsSent += made; made > 0 {
		c.Acknowledge(now)
	}
	c.Flush(now)
	c.draw(now, elapsed)
	return made
}

func (c *Client) replay() {
	corrected, snapped := c.own.replay()
	if corrected {
		c.Telemetry.Corrections++
	}
	if snapped && c.me >= 0 {
		c.Telemetry.Snaps++
	}
}

// viewAfter is what the last frame showed, for something that follows an input.
func (c *Client) viewAfter(seq int) room.View {
	view := c.seen
	if c.own.active() {
		view.Own = float32(float64(seq) - c.drawnSeq)
	}
	return view
}

// Unpredicted says why the own body is not predicted, and is empty if it is.
func (c *Client) Unpredicted() (reason string) {
	switch p := &c.own; {
	case c.Welcome.Spectator:
		return "spectator"
	case p.off:
		return "disabled"
	case p.movement == nil && p.step == nil:
		return "no_preset"
	case !p.possible() && c.copy.arriving:
		return "world_loading"
	case !p.possible():
		return "world_mismatch"
	case p.body == nil:
		return "no_body"
	}
	return ""
}
