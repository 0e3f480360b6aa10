package authority

import (
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// Peer is the host's end of one seat.
type Peer struct {
	netcode.Seat

	host    *Host
	player  *room.Player // only Publish may read it; nil for a spectator
	feed    *feed        // nil until the tick after a new link
	sending worldSending

	inputs    inputQueue
	refusedAt int         // the tick at which the client was last told of a dropped command
	verdicts  []shotCount // for this tick's commands that the client predicted launches of
	lastView  float64
	turn      room.Turn
}

// NewLink gives the client the whole state, and the events that its last link did not acknowledge.
func (p *Peer) NewLink(now time.Duration, lossy bool) {
	hello, old := p.host.welcome, p.Link
	p.Greet(now, (*peerLink)(p), &hello.Welcome, p.host.start, lossy)
	p.dropFeed()
	p.inputs.restart()
	p.Hasten(p.inputs.received)
	hello.Seq = p.inputs.received
	p.Link.Queue(netcode.JSONMessage(messageWelcome, hello))
	if old == nil {
		return
	}
	for _, message := range old.Undelivered() {
		if message[0] == messageEvent || message[0] == messageClose {
			p.Link.Queue(message)
		}
	}
}

func (p *Peer) dropFeed() {
	if p.feed != nil {
		p.feed.close()
		p.feed, p.sending = nil, worldSending{}
	}
}

// Ending lets go of what the client was shown.
func (p *Peer) Ending() { p.dropFeed() }

// tell puts a message on the reliable lane of a link that has been shown the room.
func (p *Peer) tell(message []byte) {
	if p.feed != nil {
		p.Tell(message)
	}
}

// peerLink is a Peer as its link's handler.
type peerLink Peer

func (l *peerLink) Fate(packet int, delivered bool) {
	if l.feed != nil {
		l.feed.fate(packet, delivered)
	}
}

// Sync takes a run of inputs. Those already received are read and passed over.
func (l *peerLink) Sync(payload []byte) bool {
	p, r := (*Peer)(l), wire.NewReader(payload)
	q, h := &p.inputs, p.host
	seq, count := wire.Expand(r.Low(seqBits), seqBits, q.received), r.Uint()+1
	if seq > q.received+1 || p.Join.Spectator { // it follows a packet that was lost, or has no body to move
		return false
	}
	type arrival struct {
		words netcode.InputWords
		view  room.View
	}
	arrivals, words := make([]arrival, 0, 8), q.words
	for ; count > 0 && count <= maxUnapplied && r.OK(); count, seq = count-1, seq+1 {
		difference, view := netcode.ReadInput(&r, len(h.welcome.Axes)), readView(&r, h.world.tick)
		if seq > q.received {
			for i := range words {
				words[i] += difference[i]
			}
			arrivals = append(arrivals, arrival{words, view})
		}
	}
	if count != 0 || !r.Done() {
		h.BadPackets++
		p.Counts.InputsRefused++
		return false
	}
	for _, a := range arrivals {
		if a.words[netcode.ButtonsWord]&h.rules.Rewound == 0 {
			a.view = room.View{}
		} else {
			a.view = holdView(a.view, p.earliestView(), h.world.tick, h.world.tickHz)
		}
		q.push(a.words, a.view)
	}
	return true
}

func (l *peerLink) Message(message []byte) {
	p := (*Peer)(l)
	if len(message) == 5 && message[0] == messageAskWorld {
		p.askWorld(message[1:])
	} else if dropped := p.Hear(message, p.readCommand); dropped != "" {
		p.refuse(dropped)
	}
}

// refuse tells the client of a dropped command, at most once a second.
func (p *Peer) refuse(message string) {
	h := p.host
	if p.feed != nil && (p.refusedAt == 0 || h.world.tick >= p.refusedAt+h.world.tickHz) {
		data, _ := room.DataOf(struct{ Message string }{message}) // it is plain
		p.refusedAt = h.world.tick
		p.tell(h.eventMessage(RefusedEvent, data))
	}
}

func (p *Peer) readCommand(body []byte) (netcode.Command, bool) {
	h, r := p.host, wire.NewReader(body)
	after, predicted, view, name := r.Long(), r.Bool(), readView(&r, h.world.tick), r.Text(field.MaxName)
	if !h.rules.Rewinds {
		view = room.View{}
	}
	// A command that had to be sent again comes a round trip later than its input did.
	trip, _ := p.Link.RoundTrip()
	view = holdView(view, p.earliestView()-h.ticks(2*trip), h.world.tick, h.world.tickHz)
	return netcode.Command{Command: room.Command{Name: name, Data: r.Rest(), View: view}, After: after, Predicted: predicted}, r.OK()
}

// takeTurn gathers what of this player's runs in the next tick.
func (p *Peer) takeTurn(now time.Duration) room.Turn {
	t := &p.turn
	t.Player, t.Away, t.Inputs, t.Commands = p.Join.ID, p.Away, p.inputs.take(t.Inputs[:0]), t.Commands[:0]
	for i := range t.Inputs {
		t.Inputs[i].View = p.admitView(t.Inputs[i].View)
	}
	applied := p.inputs.applied()
	for {
		next, ok := p.NextCommand(now, applied, p.inputs.queue.Len() == 0)
		if !ok {
			return *t
		}
		if next.View = p.admitView(next.View); next.View.To > 0 {
			next.View.Own += float32(max(0, applied-next.After))
		}
		if t.Commands = append(t.Commands, next.Command); next.Predicted {
			p.verdicts = append(p.verdicts, shotCount{seq: next.Number})
		}
	}
}
