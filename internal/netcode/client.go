package netcode

import (
	"encoding/json"
	"errors"
	"math"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/room"
)

const (
	// firstPeriod stands in for the room's tick until the welcome.
	firstPeriod = time.Second / 30
	// maxCommandBacklog is the most that a client holds for a server it cannot reach.
	maxCommandBacklog = 256 << 10
	// LongestFrame is the most time that a frame makes inputs for. After a longer
	// gap the page was hidden or the machine asleep, and play just goes on.
	LongestFrame = 250 * time.Millisecond
	// blendSeconds is the time in which a drawn error shrinks to about a third.
	blendSeconds = 0.1
	// SnapSeconds of travel at top speed is an error too large to blend away.
	SnapSeconds = 0.5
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
	Rollbacks, TicksAhead        int
	Snapshots, Mismatches        int
}

// Event is a game's event, or news of one.
type Event struct {
	Type string
	Data room.Data
	Tick int
	// Serial is the same in all the news of one event under rollback, and is otherwise 0.
	Serial int
	News   News
}

// News is what has become of an event.
type News int

// An event is heard once as Final, or else as Guessed and then once more.
const (
	Final News = iota
	Guessed
	Confirmed
	Undone
)

// Listener hears what a client learns.
type Listener interface {
	Event(Event)
	// Players has the room's players in seat order, each time that any changes.
	Players([]Player)
	// Ended is the last that is heard.
	Ended(Ending)
}

// Client is what a model's client embeds: its link, and what its session reads.
type Client struct {
	Telemetry Telemetry
	// Shared and Private are replaced when they change, never written to.
	Shared, Private room.Data
	// OnlyOwnBody leaves the other entities out of the picture.
	OnlyOwnBody bool

	Listener Listener
	Link     *link.Link
	Conn     Sender // nil while there is none
	// Welcome is zero until it has come.
	Welcome Welcome

	limits CommandLimits
}

// NewClient returns a client without a connection. Start is that of its host.
func NewClient(now time.Duration, listener Listener, handler link.Handler, maxMessage, start int) Client {
	return Client{Listener: listener, Link: link.New(now, handler, link.Options{Period: firstPeriod, MaxMessage: maxMessage, Start: start})}
}

// Base is this part of a model's client.
func (c *Client) Base() *Client { return c }

// Connect gives the client a connection, on which its link goes on.
func (c *Client) Connect(now time.Duration, conn Sender, lossy bool) {
	c.Conn = conn
	c.Link.Reconnect(now)
	c.Link.SetLossy(lossy || c.Welcome.Lossy)
}

// Detach says that the connection is gone.
func (c *Client) Detach() { c.Conn = nil }

// Silence is how long the server has not been heard.
func (c *Client) Silence(now time.Duration) time.Duration { return c.Link.Silence(now) }

// Take gives the link a packet from the server.
func (c *Client) Take(now time.Duration, packet []byte) {
	c.Telemetry.BytesDown += int64(len(packet))
	if err := c.Link.Receive(now, packet); errors.Is(err, link.ErrTooLong) {
		c.Listener.Ended(Ending{CodeProtocol, "the server sent a message that is too long"})
	} else if err != nil {
		c.Telemetry.BadPackets++
	}
}

// Read has a model read a reliable message, and ends the session at one that it cannot.
func (c *Client) Read(message []byte, read func(kind byte, body []byte) error) {
	var ending Ending
	var err error
	switch {
	case len(message) == 0 || (message[0] == MessageWelcome) != (c.Welcome.TickHz == 0):
		err = errors.New("a link must start with one welcome")
	case message[0] != MessageClose:
		err = read(message[0], message[1:])
	default:
		if err = json.Unmarshal(message[1:], &ending); err == nil {
			c.Listener.Ended(ending)
		}
	}
	if err != nil {
		c.Listener.Ended(Ending{CodeProtocol, "the server sent what this client cannot read: " + err.Error()})
	}
}

// Welcomed takes the welcome, unless it is a bad one.
func (c *Client) Welcomed(w Welcome) error {
	const maxTickHz = 128
	if w.TickHz < 1 || w.TickHz > maxTickHz || len(w.Axes) > field.MaxAxes {
		return errors.New("a bad welcome")
	}
	c.Welcome = w
	if c.Link.SetPeriod(time.Second / time.Duration(w.TickHz)); w.Lossy {
		c.Link.SetLossy(true)
	}
	return nil
}

// AdmitCommand counts a command that is about to be sent, or says why it cannot be.
func (c *Client) AdmitCommand(now time.Duration, name string, data []byte, launches []room.Launch) error {
	switch {
	case c.Welcome.Spectator:
		return errors.New("a spectator sends no commands")
	case c.Link.Backlog() > maxCommandBacklog:
		return errors.New("too many are still waiting for the server")
	}
	for _, launch := range launches {
		if err := c.CheckLaunch(launch); err != nil {
			return err
		}
	}
	return c.limits.Admit(now, name, data)
}

// CheckLaunch says why a launch cannot be predicted.
func (c *Client) CheckLaunch(l room.Launch) error {
	if c.Welcome.Spectator {
		return errors.New("a spectator launches nothing")
	}
	if l.ID != "" || l.Kind == "" || !(l.From.Length()+l.Velocity.Length()+math.Abs(l.G) <= math.MaxFloat32) {
		return errors.New("a predicted projectile needs a kind and finite numbers, and takes no id")
	}
	return nil
}

// Fade shrinks a drawn error by the same amount at any frame rate.
func Fade(offset *[field.Axes]float64, elapsed time.Duration) {
	const negligible = 1e-6
	if *offset == [field.Axes]float64{} {
		return
	}
	kept := math.Exp(-elapsed.Seconds() / blendSeconds)
	for i := range offset {
		if offset[i] *= kept; math.Abs(offset[i]) < negligible {
			offset[i] = 0
		}
	}
}
