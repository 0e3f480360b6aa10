package rollback

import (
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// maxMessage is the longest reliable message from a host: a frame, and what precedes it.
const maxMessage = frames.MaxBytes + 64

// Client is a player's end.
type Client struct {
	netcode.Client
	// Stepped, if set, is shown the confirmed room after each of its steps.
	Stepped func(*room.Room)

	newGame  func() room.Game // nil for a client that only sends inputs
	predicts bool
	released bool
	now      time.Duration

	// What has arrived, in arrivals.go:
	log      frameLog
	heard    int // the host's newest tick
	arrival  link.Clock
	report   report
	incoming *snapshotHead // of the snapshot that is arriving
	pieces   []byte

	// The confirmed room, in confirmed.go:
	confirmed *room.Room
	guest     bool // its game is a script
	snapshots int  // the number of the last that was loaded
	told      int  // the last tick whose events were heard
	hashed    checkpoints
	effects   effects

	// The predicted one, in prediction.go:
	predicted *room.Room
	stale     bool    // the confirmed room has changed since it was copied
	shown     int     // the tick of the picture
	view      float64 // from that toward the next
	guess     room.Frame
	roster    []netcode.Player
	picture   picture

	// What goes up:
	pace     pace
	inputs   ring.Queue[words] // for the ticks up to made
	made     int
	acked    int    // the host has the inputs up to this tick
	held     uint32 // buttons, since the last input
	commands []command
	numbered int // commands, over all of the seat's links
	launch   backstage.Shot
	frameAt  time.Duration

	// Scratch:
	up   up
	down down
	w    wire.Writer
	buf  [transport.MaxPacket]byte
}

// command is one that no frame has confirmed yet.
type command struct {
	room.Command
	number, tick int
}

// NewClient returns a client without a connection. Without predicts it keeps only the
// confirmed room, and without a game, none. Start is that of its host.
func NewClient(now time.Duration, listener netcode.Listener, newGame func() room.Game, predicts bool, start int) *Client {
	c := &Client{newGame: newGame, predicts: predicts && newGame != nil, frameAt: now, picture: picture{me: -1}}
	c.Client = netcode.NewClient(now, listener, (*clientLink)(c), maxMessage, start)
	c.effects.client = &c.Client
	return c
}

// Attach gives the client a connection, on which its link goes on.
func (c *Client) Attach(now time.Duration, conn netcode.Sender, lossy bool) {
	c.Connect(now, conn, lossy)
	c.Flush(now)
}

// Ready says whether a snapshot has come.
func (c *Client) Ready() bool { return c.snapshots > 0 }

// Receive takes a packet from the server, steps the confirmed room as far as it
// can, and acknowledges the packet if no frame has lately.
func (c *Client) Receive(now time.Duration, packet []byte) {
	c.now = now
	c.Take(now, packet)
	c.Flush(now)
}

// Flush sends whatever the link has due.
func (c *Client) Flush(now time.Duration) {
	for c.Conn != nil && c.Link.Due(now) {
		c.transmit(now, 0) // inputs could leave no room for a lost segment
	}
}

// Acknowledge sends a packet now, with the inputs that the host is not known to have.
func (c *Client) Acknowledge(now time.Duration) {
	if c.Conn == nil {
		return
	}
	if c.Link.Lossy(now) {
		c.Link.Repeat()
	}
	c.transmit(now, min(c.made-c.acked, c.inputs.Len(), maxInputs))
}

// transmit sends one packet, with as many of the newest inputs as fit, up to a count.
func (c *Client) transmit(now time.Duration, count int) {
	u := &c.up
	u.received, u.told, u.missing, u.inputs = c.log.received, c.told, c.log.missing(u.missing[:0], c.heard), u.inputs[:0]
	for i := c.inputs.Len() - count; i < c.inputs.Len(); i++ {
		u.inputs = append(u.inputs, *c.inputs.At(i))
	}
	for c.w.Truncate(0); c.log.received > 0; c.w.Truncate(0) { // before a snapshot has begun there is nothing to say
		u.first = c.made - len(u.inputs) + 1
		if u.write(&c.w, len(c.Welcome.Axes)); c.w.Len() <= link.MaxSync*8 {
			break
		}
		u.inputs = u.inputs[len(u.inputs)/2:]
	}
	packet, _ := c.Link.Send(now, c.buf[:], c.w.Bytes())
	c.Telemetry.BytesUp += int64(len(packet))
	c.Conn.Send(packet)
}

// Frame makes and sends the inputs that are due, predicts, draws, and returns how many inputs it made.
func (c *Client) Frame(now time.Duration, input preset.Input, axes *[field.MaxAxes]float32) (made int) {
	elapsed := max(0, now-c.frameAt)
	c.frameAt = now
	c.keepPace(elapsed)
	if !c.Welcome.Spectator {
		made = c.makeInputs(input.Clean(), axes)
	}
	if made > 0 {
		c.Acknowledge(now)
	}
	c.Flush(now)
	c.draw(elapsed)
	return made
}

// makeInputs makes one for each tick that the clock has reached.
func (c *Client) makeInputs(input preset.Input, axes *[field.MaxAxes]float32) (made int) {
	if c.made < c.heard-c.Welcome.TickHz/4 { // the host has long stood in for those between
		c.inputs.Clear()
		c.made, c.acked = c.heard, c.heard
	}
	for c.held |= input.Buttons; c.made < int(c.pace.clock); c.made++ {
		next := input
		next.Buttons, c.held = input.Buttons|c.held, 0
		c.inputs.Push(netcode.WordsOf(next, axes))
		made++
	}
	needed := max(c.made-min(c.acked, c.told), 0)
	c.inputs.Drop(max(0, c.inputs.Len()-min(needed, keepSeconds*c.Welcome.TickHz)))
	c.Telemetry.InputsSent += made
	return made
}

// inputAt returns the own input for a tick, or nil.
func (c *Client) inputAt(tick int) *words {
	if i := c.inputs.Len() - 1 - (c.made - tick); i >= 0 && i < c.inputs.Len() {
		return c.inputs.At(i)
	}
	return nil
}

// Send queues a command for the tick of the next input and returns its number, or says why it
// cannot. The predicted room runs it, and so makes any launches itself.
func (c *Client) Send(now time.Duration, name string, data []byte, launches []room.Launch) (number int, err error) {
	if err := c.AdmitCommand(now, name, data, launches); err != nil {
		return 0, err
	}
	tick := max(c.made, c.heard) + 1
	c.numbered++
	c.commands = append(c.commands, command{room.Command{Name: name, Data: data}, c.numbered, tick})
	c.w.Truncate(0)
	c.w.Low(netcode.MessageCommand, 8)
	c.w.Long(tick)
	c.w.Text(name)
	c.Link.Queue(append(c.w.Bytes(), data...))
	c.Flush(now)
	return c.numbered, nil
}

// Predict returns the id that a launch in the next input will get. The predicted room draws it.
func (c *Client) Predict(launch room.Launch) (string, error) {
	if err := c.CheckLaunch(launch); err != nil {
		return "", err
	}
	seq := max(c.made, c.heard) + 1
	if r := c.confirmed; r != nil {
		for _, p := range r.Players() {
			if p.ID == c.Welcome.Player {
				seq += backstage.Of(r).Inputs(p) - r.Tick()
			}
		}
	}
	if c.launch.Index++; c.launch.Number != seq {
		c.launch = backstage.Shot{Player: c.Welcome.Player, Number: seq}
	}
	return c.launch.ID(), nil
}

// Leave asks for the seat to end, after the commands already sent.
func (c *Client) Leave(now time.Duration) {
	c.Link.Queue([]byte{netcode.MessageLeave})
	c.Flush(now)
}

// Release withdraws every guess, leaves the confirmed room as the last picture, and frees the games.
func (c *Client) Release() {
	if c.released {
		return
	}
	c.released, c.predicts = true, false
	c.effects.undoUpTo(maxTick)
	if c.confirmed != nil {
		c.showConfirmed()
		c.confirmed.Release()
	}
	if c.predicted != nil {
		c.predicted.Release()
	}
}

// fail ends the session because of the game that it was given.
func (c *Client) fail(err error) {
	message := "the client cannot run the room's game; is it the server's? " + err.Error()
	c.Listener.Ended(netcode.Ending{Code: netcode.CodeFault, Message: message})
}
