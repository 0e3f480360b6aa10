package rollback

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/link"
)

const (
	// maxSyncFrame is the longest frame on the sync lane, in bytes.
	maxSyncFrame = 1024
	// headBytes and frameBytes bound what a payload, and each frame in it, adds to the frames.
	headBytes, frameBytes = 8, 6
	// repeats is how many frames before the newest a packet that may be lost has too.
	repeats = 2

	// A client's frames should take so many bytes a second for each player, and for at least fewPlayers.
	bytesAPlayer = 960
	fewPlayers   = 4
	// packetBytes is what the link and UDP's sealing add to a payload.
	packetBytes = 29
	// creditSeconds of those bytes may be saved up, or owed.
	creditSeconds = 0.25
	// pairHz is the rate above which a frame may wait for the next, to share its packet.
	pairHz = 50
)

func (h *Host) byteRate() float64 { return float64(bytesAPlayer * max(fewPlayers, h.players)) }

// waits earns a tick's credit, and says whether the new frames wait for the next. In debt
// two ticks share a packet, and deep in debt three.
func (p *Peer) waits() bool {
	h := p.host
	most := h.byteRate() * creditSeconds
	p.credit = min(max(p.credit, -most)+h.byteRate()/float64(h.tickHz), most)
	unsent := h.tick - p.offered
	return h.tickHz > pairHz && p.Link.Backlog() == 0 && (unsent == 1 && p.credit < 0 || unsent == 2 && p.credit < -most/2)
}

// yields says whether the new frames wait for the reliable lane. On a link whose budget has shrunk, a packet
// for each tick would spend all of it, and a snapshot would never arrive.
func (p *Peer) yields(now time.Duration) bool {
	// A packet is worth its headers once the lane has this many bytes of it, or after a tenth of a second.
	const worthwhile, leastHz = 128, 10
	h := p.host
	return p.Link.Backlog() > maxSyncFrame && h.tick-p.offered < h.tickHz/leastHz && p.Link.Allowance(now) < worthwhile
}

// sendFrames sends the frames that are new, and those that the client lacks. While there
// is credit to spare the ones before are repeated.
func (p *Peer) sendFrames(now time.Duration) {
	h := p.host
	if h.tick-p.received >= len(h.kept) {
		return
	}
	size := headBytes
	h.down.frames = h.down.frames[:0]
	// add says whether there is room for more.
	add := func(tick int) bool {
		frame := h.keptAt(tick)
		if len(frame.bytes) > maxSyncFrame || slices.ContainsFunc(h.down.frames, func(s sealed) bool { return s.tick == tick }) {
			return true
		}
		if size+frameBytes+len(frame.bytes) > link.MaxSync {
			p.transmit(now)
			if size, h.down.frames = headBytes, h.down.frames[:0]; p.Link.Allowance(now) <= 0 {
				p.Link.Limited()
				return false
			}
		}
		size, h.down.frames, p.sentAt[tick%len(p.sentAt)] = size+frameBytes+len(frame.bytes), append(h.down.frames, *frame), now
		return true
	}
	trip, deviation := p.Link.RoundTrip()
	for _, tick := range p.missing {
		// Until a round trip has passed, the client may only not have it yet.
		if tick > p.received && tick <= p.offered && now-p.sentAt[tick%len(p.sentAt)] > trip+deviation && !add(tick) {
			return
		}
	}
	for ; p.offered < h.tick; p.offered++ {
		if len(h.keptAt(p.offered+1).bytes) > maxSyncFrame {
			p.Tell(h.frameMessage(p.offered + 1))
		} else if !add(p.offered + 1) {
			return
		}
	}
	for tick := h.tick - 1; tick >= h.tick-repeats && tick > p.received && p.Link.Lossy(now); tick-- {
		if with := size + frameBytes + len(h.keptAt(tick).bytes); with <= link.MaxSync && p.credit-float64(with) > h.byteRate()*creditSeconds/2 {
			add(tick)
		}
	}
	p.transmit(now)
}

func (p *Peer) transmit(now time.Duration) {
	h := p.host
	h.down.tick, h.down.early, h.down.hasEarly, p.inputs.hasEarly = h.tick, p.inputs.early, p.inputs.hasEarly, false
	slices.SortFunc(h.down.frames, func(a, b sealed) int { return b.tick - a.tick })
	h.w.Truncate(0)
	h.down.write(&h.w)
	packet, _ := p.Link.Send(now, h.buf[:], h.w.Bytes())
	p.credit -= float64(len(h.w.Bytes()) + packetBytes)
	p.Conn.Send(packet)
}

// frameMessage is good until the host's next write.
func (h *Host) frameMessage(tick int) []byte {
	h.w.Truncate(0)
	h.w.Low(messageFrame, 8)
	h.w.Long(tick)
	h.keptAt(tick).write(&h.w)
	return h.w.Bytes()
}
