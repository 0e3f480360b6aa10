package authority

import (
	"errors"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// What may wait its turn of one player's commands. A client that keeps to the
// rate stays below this through any outage that its seat survives.
const (
	maxWaitingCommands = 4096
	maxWaitingBytes    = 512 << 10
)

// Peer is the host's end of one seat.
type Peer struct {
	// Away says that the client is out of touch. It then gets no state, and the game is told.
	Away bool

	host   *Host
	join   room.Join
	stage  stage
	leave  room.Leave // for the next frame, once set
	ending Ending
	told   Player       // what clients know of this player
	player *room.Player // only Publish may read it; nil for a spectator
	counts Diagnostics

	conn    Sender // nil while there is none
	link    *link.Link
	feed    *feed // nil until the tick after a new link
	sending worldSending

	inputs       inputQueue
	commands     ring.Queue[queuedCommand]
	commandBytes int
	// Commands are numbered as the client sent them, the dropped ones too.
	lastCommand, lastQueued int
	refusedAt               int         // the tick at which the client was last told of a dropped command
	verdicts                []shotCount // for this tick's commands that the client predicted launches of
	meter                   meter
	leaving                 bool // the client has asked to, after its commands
	lastView                float64
	turn                    room.Turn
}

type stage int

const (
	joining stage = iota // to be in the next frame
	seated
	ended // its last messages may still be on their way
)

type queuedCommand struct {
	room.Command
	number    int
	after     int // the input that it follows
	predicted bool
}

// ID is the player's id.
func (p *Peer) ID() string { return p.join.ID }

// Attach gives the peer a connection. With fresh set, the client has a new link:
// it gets the whole state, and the events that the last one did not acknowledge.
func (p *Peer) Attach(now time.Duration, conn Sender, fresh, lossy bool) {
	p.conn, p.Away = conn, false
	if fresh || p.link == nil {
		p.newLink(now, lossy)
	} else {
		p.link.Reconnect(now)
	}
	p.link.SetLossy(lossy)
}

func (p *Peer) newLink(now time.Duration, lossy bool) {
	h, old := p.host, p.link
	p.link = link.New(now, (*peerLink)(p), link.Options{Period: h.period, MaxMessage: 2 * maxCommandData, Start: h.start})
	p.dropFeed()
	p.inputs.restart()
	for i := range p.commands.Len() { // their inputs will never come
		p.commands.At(i).after = min(p.commands.At(i).after, p.inputs.received)
	}
	hello := h.welcome
	hello.Player, hello.Spectator, hello.Lossy = p.join.ID, p.join.Spectator, lossy
	hello.Seq, hello.Commands = p.inputs.received, p.lastCommand
	p.link.Queue(jsonMessage(messageWelcome, hello))
	if old == nil {
		return
	}
	for _, message := range old.Undelivered() {
		if message[0] == messageEvent || message[0] == messageClose {
			p.link.Queue(message)
		}
	}
}

func (p *Peer) dropFeed() {
	if p.feed != nil {
		p.feed.close()
		p.feed, p.sending = nil, worldSending{}
	}
}

// Detach says that the connection is gone. The link waits for the next.
func (p *Peer) Detach() { p.conn = nil }

// Silence is how long the client has not been heard.
func (p *Peer) Silence(now time.Duration) time.Duration { return p.link.Silence(now) }

// Receive takes a packet from the client.
func (p *Peer) Receive(now time.Duration, packet []byte) {
	if err := p.link.Receive(now, packet); errors.Is(err, link.ErrTooLong) {
		p.expel(CodeProtocol, "a command was longer than 4 KiB")
	} else if err != nil {
		p.host.BadPackets++
	}
}

// Leave takes the player out of the room with the next frame.
func (p *Peer) Leave(reason room.Reason, message string) {
	if p.leave.Reason == "" {
		p.leave = room.Leave{Player: p.join.ID, Reason: reason, Message: message}
	}
}

// expel is Leave for a client that cannot go on, with a code of its own.
func (p *Peer) expel(code, message string) {
	if p.leave.Reason == "" && p.stage != ended {
		p.ending.Code = code
		p.Leave(room.Dropped, message)
	}
}

func (p *Peer) end(code, message string) {
	if p.stage == ended {
		return
	}
	if p.ending.Code == "" {
		p.ending.Code = code
	}
	p.stage, p.ending.Message = ended, message
	p.dropFeed()
	p.link.Queue(jsonMessage(messageClose, p.ending))
}

// Ended says whether the player has left the room and why, and whether the client has been told.
func (p *Peer) Ended() (ending Ending, gone, told bool) {
	return p.ending, p.stage == ended, p.stage == ended && p.link.Backlog() == 0
}

// tell puts a message on the reliable lane of a link that has been shown the room.
func (p *Peer) tell(message []byte) {
	if p.feed == nil || p.ending.Code == CodeBacklog { // nothing may follow a message that was left out
		return
	}
	if p.link.Backlog() > maxBacklog {
		p.expel(CodeBacklog, "more than 1 MiB of events was waiting for your connection")
		return
	}
	p.link.Queue(message)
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
	if seq > q.received+1 || p.join.Spectator { // it follows a packet that was lost, or has no body to move
		return false
	}
	type arrival struct {
		words inputWords
		view  room.View
	}
	arrivals, words := make([]arrival, 0, 8), q.words
	for ; count > 0 && count <= maxUnapplied && r.OK(); count, seq = count-1, seq+1 {
		difference, view := readInput(&r, len(h.welcome.Axes)), readView(&r, h.world.tick)
		if seq > q.received {
			for i := range words {
				words[i] += difference[i]
			}
			arrivals = append(arrivals, arrival{words, view})
		}
	}
	if count != 0 || !r.Done() {
		h.BadPackets++
		p.counts.InputsRefused++
		return false
	}
	for _, a := range arrivals {
		if a.words[buttonsWord]&h.rules.Rewound == 0 {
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
	switch {
	case p.leaving || p.leave.Reason != "" || p.stage == ended:
	case len(message) == 1 && message[0] == messageLeave:
		p.leaving = true
	case len(message) == 5 && message[0] == messageAskWorld:
		p.askWorld(message[1:])
	case p.commands.Len() >= maxWaitingCommands || p.commandBytes > maxWaitingBytes:
		p.counts.CommandsShed++
		p.refuse("commands came far faster than 60 and 8 KiB a second")
	case len(message) == 0 || message[0] != messageCommand || p.join.Spectator || !p.command(message[1:]):
		p.host.BadPackets++
		p.counts.CommandsRefused++
		p.refuse("a command could not be read, or was past a limit")
	}
}

// refuse passes over a command, and tells the client so at most once a second.
func (p *Peer) refuse(message string) {
	h := p.host
	if p.lastCommand++; p.feed != nil && (p.refusedAt == 0 || h.world.tick >= p.refusedAt+h.world.tickHz) {
		data, _ := room.DataOf(struct{ Message string }{message}) // it is plain
		p.refusedAt = h.world.tick
		p.tell(h.eventMessage(RefusedEvent, data))
	}
}

func (p *Peer) command(body []byte) bool {
	h, r := p.host, wire.NewReader(body)
	after, predicted, view, name := r.Long(), r.Bool(), readView(&r, h.world.tick), r.Text(field.MaxName)
	data := r.Rest()
	if !r.OK() || checkCommand(name, data) != nil {
		return false
	}
	if !h.rules.Rewinds {
		view = room.View{}
	}
	// A command that had to be sent again comes a round trip later than its input did.
	trip, _ := p.link.RoundTrip()
	view = holdView(view, p.earliestView()-h.ticks(2*trip), h.world.tick, h.world.tickHz)
	command := room.Command{Name: name, Data: slices.Clone(data), View: view, Skipped: p.lastCommand - p.lastQueued}
	p.lastCommand++
	p.lastQueued = p.lastCommand
	p.commands.Push(queuedCommand{command, p.lastCommand, after, predicted})
	p.commandBytes += len(data)
	return true
}

// checkCommand holds a command to its limits, at both ends.
func checkCommand(name string, data []byte) error {
	if name == "" || len(name) > field.MaxName || name[0] == '$' {
		return errors.New("its name must be 1 to 64 bytes long, and not start with $")
	}
	if len(data) > maxCommandData {
		return errors.New("its data is longer than 4 KiB")
	}
	node, err := value.Parse(data, value.MessageDepth)
	if err == nil && !node.Finite() {
		return errors.New("its data holds a number that is not finite")
	}
	return err
}

// takeTurn gathers what of this player's runs in the next tick.
func (p *Peer) takeTurn(now time.Duration) room.Turn {
	t := &p.turn
	t.Player, t.Away, t.Inputs, t.Commands = p.join.ID, p.Away, p.inputs.take(t.Inputs[:0]), t.Commands[:0]
	for i := range t.Inputs {
		t.Inputs[i].View = p.admitView(t.Inputs[i].View)
	}
	applied := p.inputs.applied()
	for p.commands.Len() > 0 {
		next := p.commands.At(0)
		// Once the client is leaving, inputs that have not come never will.
		waits := next.after > applied && (!p.leaving || p.inputs.queue.Len() > 0)
		if waits || !p.meter.take(now, len(next.Data)) {
			break
		}
		command := next.Command
		if command.View = p.admitView(command.View); command.View.To > 0 {
			command.View.Own += float32(max(0, applied-next.after))
		}
		t.Commands = append(t.Commands, command)
		if p.counts.CommandsRun++; next.predicted {
			p.verdicts = append(p.verdicts, shotCount{seq: next.number})
		}
		p.commandBytes -= len(next.Data)
		*next = queuedCommand{}
		p.commands.Drop(1)
	}
	if p.leaving && p.commands.Len() == 0 {
		p.Leave(room.Left, "you left the room")
	}
	return *t
}
