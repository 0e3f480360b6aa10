package relay

import (
	"slices"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/wire"
)

const (
	backBits = 6
	// history is how many revisions a baseline may be chosen from.
	history      = 1 << backBits
	revisionBits = 12
	// maxCounter bounds revisions and stamps: 139 years of milliseconds.
	maxCounter = 1 << 42
)

// revision is one capture of a group.
type revision struct {
	number int // from 1
	stamp  int // milliseconds on its owner's clock
	words  []int32
}

// stream is the recent revisions of one group of one actor.
type stream struct {
	codec.Group
	revisions [history]revision
	newest    int
	changed   int // the last revision that differed from the one before
	changedAt int // its stamp

	// The newest revision is encoded once for all who share a baseline.
	encoded wire.Writer
	spans   [history]struct{ from, to int32 } // by how far back the baseline is
	known   uint64                            // which spans are there
}

func (s *stream) init(group codec.Group) {
	s.Group = group
	size := group.Words()
	words := make([]int32, history*size)
	for i := range s.revisions {
		s.revisions[i].words = words[i*size : (i+1)*size]
	}
}

// find returns a revision, if it is held.
func (s *stream) find(number int) *revision {
	if number <= 0 || number <= s.newest-history || s.revisions[number%history].number != number {
		return nil
	}
	return &s.revisions[number%history]
}

func (s *stream) latest() *revision { return s.find(s.newest) }

// store keeps a revision that is not older than the history.
func (s *stream) store(number, stamp int, words []int32) {
	if number > s.newest {
		if last := s.latest(); last == nil || !slices.Equal(last.words, words) {
			s.changed, s.changedAt = number, stamp
		}
		s.newest, s.known = number, 0
		s.encoded.Truncate(0)
	}
	r := &s.revisions[number%history]
	r.number, r.stamp = number, stamp
	copy(r.words, words)
}

// write appends the newest revision, against a baseline if that is still held.
func (s *stream) write(w *wire.Writer, baseline int) {
	back, base := 0, s.find(baseline)
	if base != nil {
		back = s.newest - baseline
	}
	span := &s.spans[back]
	if e, r := &s.encoded, s.latest(); s.known>>back&1 == 0 {
		span.from = int32(e.Len())
		if e.Low(back, backBits); back == 0 {
			e.Long(r.number)
			e.Long(r.stamp)
			s.Encode(e, r.words, nil, 0)
		} else {
			e.Low(r.number, revisionBits)
			e.Uint(r.stamp - base.stamp)
			s.Encode(e, r.words, base.words, r.stamp-base.stamp)
		}
		span.to = int32(e.Len())
		s.known |= 1 << back
	}
	w.Copy(&s.encoded, int(span.from), int(span.to))
}

// update is what write wrote, up to the codec's bits.
type update struct{ back, number, stamp int }

func readUpdate(r *wire.Reader) (u update) {
	if u.back = r.Low(backBits); u.back == 0 {
		u.number, u.stamp = r.Long(), r.Long()
	} else {
		u.number, u.stamp = r.Low(revisionBits), r.Uint()
	}
	if u.number > maxCounter || u.stamp > maxCounter {
		r.Fail()
	}
	return u
}

// outcome is what became of an update.
type outcome int

const (
	newer outcome = iota
	late          // kept, though a newer one came first
	repeated
	forgotten // it, or its baseline, is older than the history
	baseless
	invalid
)

// read decodes an update into words, and keeps it if it can.
func (s *stream) read(r *wire.Reader, u update, words []int32) (*revision, outcome) {
	var base *revision
	if u.back > 0 {
		u.number = wire.Expand(u.number, revisionBits, s.newest)
		base = s.find(u.number - u.back)
	}
	if base == nil {
		s.Decode(r, words, nil, 0)
	} else {
		s.Decode(r, words, base.words, u.stamp)
		u.stamp += base.stamp
	}
	last, result := s.latest(), late
	switch {
	case !r.OK() || u.number <= 0 && u.back == 0:
		return nil, invalid
	case u.number-u.back <= s.newest-history:
		return nil, forgotten
	case u.back > 0 && base == nil:
		return nil, baseless
	case !s.Valid(words) || max(u.number, u.stamp) > maxCounter:
		return nil, invalid
	case s.find(u.number) != nil:
		return nil, repeated
	case u.number > s.newest:
		if result = newer; last != nil && u.stamp < last.stamp {
			return nil, invalid
		}
	}
	s.store(u.number, u.stamp, words)
	return s.find(u.number), result
}

// around returns the last revision at or before a stamp, and the first after it.
func (s *stream) around(stamp float64) (before, after *revision) {
	for number := s.newest; number > s.newest-history; number-- {
		if r := s.find(number); r != nil && float64(r.stamp) <= stamp {
			return r, after
		} else if r != nil {
			after = r
		}
	}
	return nil, after
}
