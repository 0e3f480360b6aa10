package authority

import (
	"errors"
	"fmt"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	// maxMessage is the longest reliable message from a host: a tick's events in one.
	maxMessage = 128 << 10
	// firstPeriod stands in for the room's tick until the welcome.
	firstPeriod = time.Second / 30
)

// Telemetry is what a client has measured and counted. client.Telemetry describes it.
type Telemetry struct {
	RoundTrip, Jitter, ViewDelay time.Duration
	Loss                         float64
	BytesDown, BytesUp           int64
	InputsSent, InputsApplied    int
	States, Events               int
	Frames, FramesStarved        int
	Corrections, Snaps           int
	ProjectilesPredicted         int
	ProjectilesConfirmed         int
	ProjectilesRejected          int
	LastProjectileLead           time.Duration
	Reconnects, BadPackets       int
}

// Event is a game's event as it arrived.
type Event struct {
	Type string
	Data room.Data
	Tick int
}

// Listener hears what comes down a client's reliable lane.
type Listener interface {
	Event(Event)
	// Players has the room's players in seat order, each time that any changes.
	Players([]Player)
	// Ended is the last that is heard.
	Ended(Ending)
}

// Client is a player's end.
type Client struct {
	Telemetry Telemetry
	// Shared and Private are replaced when they change, never written to.
	Shared, Private room.Data
	// OnlyOwnBody leaves the server's other entities out of the picture.
	OnlyOwnBody bool

	listener Listener
	link     *link.Link
	conn     Sender // nil while there is none
	now      time.Duration
	buf      [transport.MaxPacket]byte
	w        wire.Writer

	welcome  welcome
	rules    rules
	copy     worldCopy
	ready    bool
	players  []Player
	mirror   mirror
	timeline timeline
	state    state
	ackTick  int // the newest tick whose word on the inputs was taken
	bodyTick int // and on the body

	own      prediction
	pace     pace
	shots    []*ownShot
	held     uint32 // buttons, since the last input
	meter    meter
	commands int // sent, over all of the seat's links
	carried  ring.Queue[carriedInputs]
	// The server has the inputs up to received, whose bits are kept as the base
	// of the next. Those up to offered have been sent.
	received, offered int
	unreceived        ring.Queue[sentInput]
	base              inputWords

	frameAt  time.Duration
	framed   bool
	drawn    []room.EntityState
	me       int       // an index of drawn, or -1
	seen     room.View // of the last frame
	drawnSeq float64   // the input at which it drew the own body
}

// NewClient returns a client without a connection. Start is that of its host.
func NewClient(now time.Duration, listener Listener, start int) *Client {
	c := &Client{listener: listener, me: -1}
	c.link = link.New(now, (*clientLink)(c), link.Options{Period: firstPeriod, MaxMessage: maxMessage, Start: start})
	return c
}

// Attach gives the client a connection, on which its link goes on.
func (c *Client) Attach(now time.Duration, conn Sender, lossy bool) {
	c.conn = conn
	c.link.Reconnect(now)
	c.link.SetLossy(lossy || c.welcome.Lossy)
	c.Flush(now)
}

// Detach says that the connection is gone.
func (c *Client) Detach() { c.conn = nil }

// Silence is how long the server has not been heard.
func (c *Client) Silence(now time.Duration) time.Duration { return c.link.Silence(now) }

// Ready says whether the rules, the world, the players, the shared and private data and a state have come.
func (c *Client) Ready() bool { return c.timeline.newest() > 0 && c.ready && !c.copy.arriving }

// Seat names the player and the room, once Ready.
func (c *Client) Seat() (player, roomID, code string, tickHz int) {
	return c.welcome.Player, c.welcome.Room, c.welcome.Code, c.welcome.TickHz
}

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

// Axes are the names of the game's own, in order.
func (c *Client) Axes() []string { return c.welcome.Axes }

// Receive takes a packet from the server, and acknowledges it if no frame has lately.
func (c *Client) Receive(now time.Duration, packet []byte) {
	c.now = now
	c.Telemetry.BytesDown += int64(len(packet))
	if err := c.link.Receive(now, packet); errors.Is(err, link.ErrTooLong) {
		c.listener.Ended(Ending{CodeProtocol, "the server sent a message that is too long"})
	} else if err != nil {
		c.Telemetry.BadPackets++
	}
	c.Flush(now)
}

// Flush sends whatever the link has due.
func (c *Client) Flush(now time.Duration) {
	for c.conn != nil && c.link.Due(now) {
		c.transmit(now, false) // repeated inputs could leave no room for a lost segment
	}
}

// Acknowledge sends a packet now, so that the server hears what has arrived.
func (c *Client) Acknowledge(now time.Duration) {
	if c.conn != nil {
		c.transmit(now, c.link.Lossy(now))
	}
}

// Frame makes and sends the inputs that are due, draws, and returns how many inputs it made.
func (c *Client) Frame(now time.Duration, input preset.Input, axes *[field.MaxAxes]float32) (made int) {
	elapsed := max(0, now-c.frameAt)
	if !c.framed {
		elapsed, c.framed = longestFrame+1, true
	}
	c.frameAt, input = now, input.Clean()
	if c.replay(); c.welcome.Spectator {
		c.Flush(now)
		c.draw(now, elapsed)
		return 0
	}
	c.held |= input.Buttons
	// A server that has applied none for two seconds is out of reach, and more would only be shed.
	waiting := min(maxUnapplied, 2*c.welcome.TickHz) - c.own.pending.Len()
	made = min(c.pace.due(elapsed, c.own.sent), waiting)
	for range made {
		next, view := input, room.View{}
		next.Buttons, c.held = input.Buttons|c.held, 0
		if next.Buttons&c.rules.Rewound != 0 {
			view = c.viewAfter(c.own.sent + 1)
		}
		words := wordsOf(next, axes)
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
	case c.welcome.Spectator:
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
