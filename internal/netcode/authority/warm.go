package authority

import "github.com/sametick/sametick/internal/warm"

// usualRecords is about how many a packet holds.
const usualRecords = 16

// Warm adds what taking this peer's packet, and sending it one, will read.
func (p *Peer) Warm(s *warm.Set) {
	warm.Add(s, p)
	p.link.Warm(s)
	p.inputs.queue.Warm(s, 1)
	warm.AddSlice(s, p.turn.Inputs)
	if f := p.feed; f != nil {
		warm.Add(s, f)
		warm.AddSlice(s, f.tracks[:min(len(f.tracks), usualHandles)])
		warm.AddSlice(s, f.dirty)
		warm.AddSlice(s, f.free)
		f.packets.Warm(s, 1)
		f.entries.Warm(s, usualRecords)
	}
}

// Warm adds what the next tick will read. What changed in this one is likely to again.
func (h *Host) Warm(s *warm.Set) {
	warm.Add(s, h)
	warm.AddSlice(s, h.peers)
	warm.AddSlice(s, h.world.replicas[:min(len(h.world.replicas), usualHandles)])
	warm.AddSlice(s, h.frame.Turns)
	warm.AddSlice(s, h.packer.handles)
	warm.AddSlice(s, h.packer.records)
	warm.AddSlice(s, h.world.scratch.Bytes())
	warm.AddSlice(s, h.packer.w.Bytes())
	for _, r := range h.recent {
		warm.Add(s, r)
		r.versions.WarmEnd(s)
		warm.AddSlice(s, r.watchers)
		warm.AddSlice(s, r.encodings)
	}
}
