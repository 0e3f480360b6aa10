package rollback

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

const (
	// behindAfter is how far a client's frames may lag, besides its round trip, before a snapshot takes their place.
	behindAfter = 2 * time.Second
	pieceBytes  = 8 << 10
	// maxPastBytes bounds the events kept for clients that pass over ticks. Each counts for eventBytes more than it holds.
	maxPastBytes, eventBytes = 96 << 10, 48
)

// takeSnapshots hashes the room if that is due, and starts a snapshot to each client that needs one.
func (h *Host) takeSnapshots(r *room.Room, out *room.Outcome) (err error) {
	var snapshot []byte
	for _, p := range h.Peers {
		if !p.Seated() || !p.wantsSnapshot() {
			continue
		}
		if snapshot == nil {
			if snapshot, err = r.Snapshot(); err != nil && out.Closed { // its ending says more
				return nil
			} else if err != nil {
				return err
			}
		}
		if p.snapshots > 0 {
			p.repairAt = h.tick + h.tickHz
		}
		p.received, p.offered, p.needsSnapshot, p.mismatchedAt = h.tick, h.tick, false, 0
		p.beginSnapshot(snapshotHead{Tick: h.tick, events: h.events.after(p.told, p.Join.ID)}, snapshot)
		h.flags |= startsRun
	}
	if !isHashed(h.tick, h.tickHz) || out.Closed {
		return nil
	}
	if snapshot == nil {
		if snapshot, err = r.Snapshot(); err != nil {
			return err
		}
	}
	h.hashed.add(h.tick, h.tickHz, snapshot)
	return nil
}

func (p *Peer) isBehind() bool {
	h := p.host
	trip, _ := p.Link.RoundTrip()
	return float64(h.tick-p.received) > (behindAfter+min(trip, behindAfter)).Seconds()*float64(h.tickHz)
}

func (p *Peer) wantsSnapshot() bool {
	// One that the link cannot take yet would only pile up behind the last. A head that had to wait long would leave its client behind again.
	backlog := p.Link.Backlog()
	wanted := p.needsSnapshot && backlog < netcode.LaneBacklog || p.isBehind() && backlog < pieceBytes
	return p.snapshots == 0 || wanted && !p.Away && p.host.tick >= p.repairAt
}

// compare sends a client whose hash is wrong the state of that tick, once a second at most.
func (p *Peer) compare(tick int, hash uint64) {
	h := p.host
	if own := h.hashed.at(tick); own != nil && own.hash != hash && h.tick >= p.repairAt {
		p.repairAt, p.mismatchedAt = h.tick+h.tickHz, tick
		p.beginSnapshot(snapshotHead{Tick: tick, Mismatch: true}, own.snapshot)
	}
}

func (p *Peer) beginSnapshot(head snapshotHead, snapshot []byte) {
	p.snapshots, p.unstreamed = p.snapshots+1, snapshot
	if len(head.events) > 0 {
		past, _ := json.Marshal(head.events) // it is plain
		head.Past, p.unstreamed = len(past), append(past, snapshot...)
	}
	head.Number, head.Size, head.Commands = p.snapshots, len(p.unstreamed), p.ran
	head.Seed, head.Options = p.host.header.Seed, p.host.header.Options
	p.Tell(netcode.JSONMessage(messageSnapshot, head))
}

// stream feeds the reliable lane, up to a backlog.
func (p *Peer) stream(backlog int) {
	for len(p.unstreamed) > 0 && p.Link.Backlog() < backlog {
		size := min(len(p.unstreamed), pieceBytes)
		p.Link.Queue(append([]byte{messagePiece}, p.unstreamed[:size]...))
		if p.unstreamed = p.unstreamed[size:]; len(p.unstreamed) == 0 {
			p.unstreamed = nil
		}
	}
}

// checkpoints are the states of the recent hashed ticks, at either end.
type checkpoints []checkpoint

type checkpoint struct {
	tick     int
	hash     uint64
	snapshot []byte
}

func (c *checkpoints) add(tick, tickHz int, snapshot []byte) (hash uint64) {
	hash = value.Hash(snapshot)
	*c = slices.DeleteFunc(*c, func(old checkpoint) bool { return old.tick <= tick-keepSeconds*tickHz/2 })
	*c = append(*c, checkpoint{tick, hash, snapshot})
	return hash
}

func (c checkpoints) at(tick int) *checkpoint {
	if i := slices.IndexFunc(c, func(kept checkpoint) bool { return kept.tick == tick }); i >= 0 {
		return &c[i]
	}
	return nil
}

// eventLog has the newest events, for the clients that a snapshot takes past them.
type eventLog struct {
	queue ring.Queue[loggedEvent]
	bytes int
}

type loggedEvent struct {
	pastEvent
	to []string // empty for everyone
}

func (e *loggedEvent) size() int { return eventBytes + len(e.Type) + len(e.Source) + len(e.Data) }

func (l *eventLog) add(out *room.Outcome) {
	const keptBuffer = 256
	for _, event := range out.Events {
		l.queue.Reserve(l.queue.Len() + 1)
		spare := l.queue.At(l.queue.Len()) // its buffers serve again
		l.queue.Push(loggedEvent{pastEvent{out.Tick, event.Type, event.Source, append(spare.Data[:0], event.Data...)}, append(spare.to[:0], event.To...)})
		for l.bytes += l.queue.Back().size(); l.bytes > maxPastBytes; l.queue.Drop(1) {
			oldest := l.queue.At(0)
			if l.bytes -= oldest.size(); cap(oldest.Data) > keptBuffer {
				oldest.Data = nil
			}
		}
	}
}

// after returns a player's events since a tick. They are good until the next add.
func (l *eventLog) after(tick int, player string) (events []pastEvent) {
	for i := range l.queue.Len() {
		if e := l.queue.At(i); e.Tick > tick && (len(e.to) == 0 || slices.Contains(e.to, player)) {
			events = append(events, e.pastEvent)
		}
	}
	return events
}
