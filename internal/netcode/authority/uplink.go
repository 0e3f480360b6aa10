package authority

import (
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

type sentInput struct {
	words netcode.InputWords
	view  room.View
}

// carriedInputs is a packet that holds inputs up to a number.
type carriedInputs struct{ packet, last int }

// transmit sends one packet with the inputs that are not on their way, and with
// repeat set, those that are too, and the commands that went with them.
func (c *Client) transmit(now time.Duration, repeat bool) {
	first, last := c.offered+1, c.own.sent
	if repeat {
		first = c.received + 1
		c.Link.Repeat()
	}
	// Repeats give way first, or a long round trip would cap the rate of inputs.
	for c.writeInputs(first, last-first+1); c.w.Len() > link.MaxSync*8; c.writeInputs(first, last-first+1) {
		if first <= c.offered {
			first += (c.offered-first)/4 + 1
		} else {
			last = (first + last) / 2
		}
	}
	packet, number := c.Link.Send(now, c.buf[:], c.w.Bytes())
	if first <= last {
		c.offered = last
		c.carried.Push(carriedInputs{number, last})
	}
	c.Telemetry.BytesUp += int64(len(packet))
	c.Conn.Send(packet)
}

func (c *Client) writeInputs(first, count int) {
	if c.w.Truncate(0); count == 0 {
		return
	}
	c.w.Low(first, seqBits)
	c.w.Uint(count - 1)
	start, before := first-c.received-1, &c.base
	if start > 0 {
		before = &c.unreceived.At(start - 1).words
	}
	for i := range count {
		in := c.unreceived.At(start + i)
		netcode.WriteInput(&c.w, &in.words, before, len(c.Welcome.Axes))
		writeView(&c.w, in.view)
		before = &in.words
	}
}

// serverHas notes that the inputs up to a number need not be sent again.
func (c *Client) serverHas(seq int) {
	if n := seq - c.received; n > 0 {
		c.base, c.received, c.offered = c.unreceived.At(n-1).words, seq, max(c.offered, seq)
		c.unreceived.Drop(n)
	}
}

// Send queues a command and draws the projectiles that it will launch, or says why it cannot.
func (c *Client) Send(now time.Duration, name string, data []byte, launches []room.Launch) (number int, err error) {
	if err := c.AdmitCommand(now, name, data, launches); err != nil {
		return 0, err
	}
	var view room.View
	if c.rules.Rewinds {
		view = c.viewAfter(c.own.sent)
	}
	c.w.Truncate(0)
	c.w.Low(messageCommand, 8)
	c.w.Long(c.own.sent)
	c.w.Bool(len(launches) > 0)
	writeView(&c.w, view)
	c.w.Text(name)
	c.Link.Queue(append(c.w.Bytes(), data...))
	c.commands++
	for i, launch := range launches {
		c.predict(launch, backstage.Shot{Player: c.Welcome.Player, Number: c.commands, Command: true, Index: i})
	}
	c.Flush(now)
	return c.commands, nil
}

// Leave asks for the seat to end, after the commands already sent.
func (c *Client) Leave(now time.Duration) {
	c.Link.Queue([]byte{messageLeave})
	c.Flush(now)
}
