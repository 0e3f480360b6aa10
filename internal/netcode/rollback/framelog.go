package rollback

import (
	"maps"

	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/room"
)

// frameLog puts a client's frames in order, and keeps the recent ones.
type frameLog struct {
	// received is the last tick in sequence, and ran the number of the last own command that had run by it.
	received, ran int
	frames        ring.Queue[logged] // up to received
	early         map[int]sealed     // beyond a gap
	decoder       frames.Decoder
}

type logged struct {
	frame *room.Frame
	halts bool
}

// offer takes a frame, unless it has been had, or is more than a window ahead.
func (l *frameLog) offer(s sealed, window int) {
	if s.tick > l.received && s.tick <= l.received+window {
		l.early[s.tick] = s
	}
}

// next decodes the frame after received, and returns nil if that has not come.
func (l *frameLog) next() (*room.Frame, error) {
	s, has := l.early[l.received+1]
	if !has {
		return nil, nil
	}
	if delete(l.early, s.tick); s.flags&startsRun != 0 {
		l.decoder.Reset()
	}
	frame, err := l.decoder.Decode(s.bytes)
	if err == nil {
		l.received++
		l.frames.Push(logged{frame, s.flags&halts != 0})
	}
	return frame, err
}

// at returns a tick's frame, or nil.
func (l *frameLog) at(tick int) *logged {
	if i := l.frames.Len() - 1 - (l.received - tick); i >= 0 && i < l.frames.Len() {
		return l.frames.At(i)
	}
	return nil
}

// keep drops all but the newest frames.
func (l *frameLog) keep(count int) {
	for ; l.frames.Len() > count; l.frames.Drop(1) {
		*l.frames.At(0) = logged{}
	}
}

// skipTo goes on from a later tick, whose state a snapshot will bring.
func (l *frameLog) skipTo(tick, ran int) {
	if l.keep(0); l.early == nil {
		l.early = map[int]sealed{}
	}
	l.received, l.ran = tick, ran
	maps.DeleteFunc(l.early, func(early int, _ sealed) bool { return early <= tick })
}

// missing says of each tick after received, up to the host's newest, whether its frame is lacking.
func (l *frameLog) missing(list []bool, heard int) []bool {
	for tick := l.received + 1; tick <= min(heard, l.received+maxMissing); tick++ {
		_, has := l.early[tick]
		list = append(list, !has)
	}
	return list
}
