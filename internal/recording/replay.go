package recording

import (
	"fmt"
	"slices"
	"sort"

	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/room"
)

// Replay steps a game through a recording. What the game reports goes nowhere.
type Replay struct {
	// Room is replaced by a seek.
	Room *room.Room

	rec     *Recording
	newGame func() room.Game
	decoder frames.Decoder
	rest    []byte // of the run that holds the next frame
	marks   marks
}

// Play opens the recorded room. The caller must release the replay.
func (rec *Recording) Play(newGame func() room.Game) (*Replay, error) {
	r, err := room.New(newGame(), rec.room())
	if err != nil {
		return nil, err
	}
	return &Replay{Room: r, rec: rec, newGame: newGame, marks: marks{every: markSeconds * rec.TickHz}}, nil
}

// Release frees the room.
func (p *Replay) Release() { p.Room.Release() }

// Step runs the next frame, and returns nil after the last. A game that has closed
// its room gets no more.
func (p *Replay) Step() *room.Outcome {
	tick := p.Room.Tick() + 1
	if tick > p.rec.Ticks {
		return nil
	}
	if out := p.Room.Step(p.frame(tick)); out.Tick == tick {
		return out
	}
	return nil
}

func (p *Replay) frame(tick int) (f *room.Frame) {
	at := tick
	if len(p.rest) == 0 {
		runs := p.rec.runs
		from := runs[sort.Search(len(runs), func(i int) bool { return runs[i].first > tick })-1]
		at, p.rest = from.first, from.frames
		p.decoder.Reset()
	}
	for ; at <= tick; at++ {
		var encoded []byte
		encoded, p.rest = nextFrame(p.rest)
		f, _ = p.decoder.Decode(encoded) // Parse has read it
	}
	return f
}

// Verdict is what the hashes say of a replay.
type Verdict struct {
	// Checked counts the hashes that agreed, and Agreed is the tick of the last, or -1.
	Checked, Agreed int
	// Mismatch says how the replay left the recording at the room's tick, if it did.
	Mismatch error
}

// Check plays from the start until a hash differs or each returns false.
func (p *Replay) Check(each func(*room.Outcome) bool) Verdict {
	v := Verdict{Agreed: -1}
	for {
		if want, has := p.rec.hashes[p.Room.Tick()]; has && p.rec.Checkable() {
			if got, err := HashOf(p.Room); err != nil {
				v.Mismatch = err
				return v
			} else if got != want {
				v.Mismatch = fmt.Errorf("its hash is %016x, and the recorded one is %016x", got, want)
				return v
			}
			v.Checked, v.Agreed = v.Checked+1, p.Room.Tick()
		}
		out := p.Step()
		if out == nil && p.Room.Tick() < p.rec.Ticks {
			v.Mismatch = fmt.Errorf("the room has closed, and the recorded one went on to tick %d", p.rec.Ticks)
		}
		if out == nil || !each(out) {
			return v
		}
	}
}

const (
	markSeconds  = 10
	maxMarkBytes = 128 << 20
)

// marks are snapshots to seek from. They thin out to stay within their memory.
type marks struct {
	every int // ticks
	list  []mark
	bytes int
}

type mark struct {
	tick     int
	snapshot []byte
}

// Mark keeps a snapshot of this tick, if one is due. A state that has none is sought from the start.
func (p *Replay) Mark() {
	m, tick := &p.marks, p.Room.Tick()
	if tick%m.every != 0 || len(m.list) > 0 && tick <= m.list[len(m.list)-1].tick {
		return
	}
	if snapshot, err := p.Room.Snapshot(); err == nil {
		m.list, m.bytes = append(m.list, mark{tick, snapshot}), m.bytes+len(snapshot)
	}
	if m.bytes > maxMarkBytes {
		m.every *= 2
		m.list = slices.DeleteFunc(m.list, func(k mark) bool {
			if k.tick%m.every != 0 {
				m.bytes -= len(k.snapshot)
			}
			return k.tick%m.every != 0
		})
	}
}

// Reopen goes back to the start, in a new room with a new game.
func (p *Replay) Reopen() error {
	r, err := room.New(p.newGame(), p.rec.room())
	if err == nil {
		p.Release()
		p.Room, p.rest = r, nil
	}
	return err
}

// Restore goes to the tick of a snapshot.
func (p *Replay) Restore(snapshot []byte) error {
	p.rest = nil
	return p.Room.Restore(snapshot)
}

// Seek goes to a tick in a new room, whose next outcome has every entity as new.
func (p *Replay) Seek(tick int) error {
	err := p.Reopen()
	if i := sort.Search(len(p.marks.list), func(i int) bool { return p.marks.list[i].tick > tick }); err == nil && i > 0 {
		err = p.Restore(p.marks.list[i-1].snapshot)
	}
	if err != nil || p.Room.Tick() >= tick {
		return err
	}
	for p.Room.Tick() < tick && p.Step() != nil {
		p.Mark()
	}
	snapshot, err := p.Room.Snapshot()
	if err != nil {
		return err
	}
	return p.Restore(snapshot)
}
