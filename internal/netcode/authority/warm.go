package authority

import "github.com/sametick/sametick/internal/warm"

const (
	// usualRecords is about how many a packet holds.
	usualRecords = 16
	// usualBaselineAge is in ticks, on a quick network.
	usualBaselineAge = 3
	// warmHandles is how many records are fetched together. Each takes up to four stretches.
	warmHandles = 32
)

// Warm adds what taking this peer's packet, and sending it one, will read.
func (p *Peer) Warm(s *warm.Set) {
	warm.Add(s, p)
	p.Link.Warm(s)
	p.inputs.queue.Warm(s, 1)
	warm.AddSlice(s, p.turn.Inputs)
	if f := p.feed; f != nil {
		warm.Add(s, f)
		if !f.big() {
			warm.AddSlice(s, f.tracks)
		}
		warm.AddSlice(s, f.dirty)
		warm.AddSlice(s, f.free)
		f.packets.Warm(s, 1)
		f.entries.Warm(s, usualRecords)
	}
}

// Warm adds what the next tick will read. What changed in this one is likely to again.
func (h *Host) Warm(s *warm.Set) {
	warm.Add(s, h)
	warm.AddSlice(s, h.Peers)
	warm.AddSlice(s, h.world.replicas[:min(len(h.world.replicas), usualHandles)])
	warm.AddSlice(s, h.frame.Turns)
	warm.AddSlice(s, h.packer.handles)
	warm.AddSlice(s, h.packer.records)
	warm.AddSlice(s, h.world.scratch.Bytes())
	warm.AddSlice(s, h.packer.w.Bytes())
	for _, r := range h.recent {
		warm.Add(s, r)
		r.versions.WarmEnd(s, 1)
		warm.AddSlice(s, r.watchers)
		warm.AddSlice(s, r.encodings)
	}
}

// A big room outgrows the caches, so what follows asks for memory just before each
// peer needs it: first what the pointers at hand lead to, and then what lies behind that.

func (f *feed) big() bool { return len(f.tracks) > usualHandles }

// warm asks for the tracks that a packet's fate concerns.
func (f *feed) warm(p *sentState) {
	if !f.big() {
		return
	}
	s := &f.world.ahead
	s.Reset()
	for i := p.from; i < p.to; i++ {
		warm.Add(s, &f.tracks[f.entries.At(i-f.firstEntry).handle])
	}
	s.Fetch()
}

// warm asks for the replicas that enter and leave a feed.
func (s *sight) warm(f *feed) {
	ahead := &f.world.ahead
	ahead.Reset()
	for _, list := range [...][]*replica{s.entering, s.leaving} {
		for _, r := range list {
			warm.Add(ahead, r)
		}
	}
	warm.AddSlice(ahead, f.free)
	warm.AddSlice(ahead, f.dirty)
	ahead.Fetch()
	ahead.Reset()
	for _, list := range [...][]*replica{s.entering, s.leaving} {
		for _, r := range list {
			warm.AddSlice(ahead, r.watchers[:min(len(r.watchers)+1, cap(r.watchers))])
		}
	}
	ahead.Fetch()
}

// warm asks for what the records of some handles are made from.
func (k *packer) warm(handles []int) {
	s, tracks := &k.feed.world.ahead, k.feed.tracks
	if !k.feed.big() {
		return
	}
	s.Reset()
	for _, handle := range handles {
		warm.Add(s, &tracks[handle])
	}
	s.Fetch()
	s.Reset()
	for _, handle := range handles {
		warm.Add(s, tracks[handle].replica)
	}
	s.Fetch()
	s.Reset()
	for _, handle := range handles {
		r := tracks[handle].replica
		if r == nil {
			continue
		}
		if warm.AddSlice(s, r.encodings[:max(1, len(r.encodings))]); r.encodedAt != k.feed.world.tick {
			r.versions.WarmEnd(s, usualBaselineAge)
			warm.AddText(s, r.id)
		}
	}
	s.Fetch()
}

// warm asks for the entities that a packet tells of, and then for their newest samples and the places of the next.
func (m *mirror) warm(updates []update) {
	s := &m.ahead
	s.Reserve(2 * cap(updates))
	for _, samples := range [...]bool{false, true} {
		s.Reset()
		for i := range updates {
			switch handle := updates[i].handle; {
			case handle >= len(m.slots) || m.slots[handle].entity == nil:
			case samples:
				m.slots[handle].entity.samples.WarmEnd(s, usualBaselineAge)
			default:
				warm.Add(s, m.slots[handle].entity)
			}
		}
		s.Fetch()
	}
}
