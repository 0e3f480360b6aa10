package rollback

import (
	"math"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// picture draws entities between two ticks, and hides what a rollback moved.
type picture struct {
	tracks []*track // in the order of the room's entities
	byID   map[string]*track
	before []*track // scratch
	spare  []*track
	takes  int
	me     int // an index of tracks, or -1

	// presetSpeed is the top speed of the room's preset, once the first take has found it.
	presetSpeed float64
	share       float64
	painted     bool
	drawn       []room.EntityState
}

// track is one entity. A projectile's position and velocity are those of its flight.
type track struct {
	current        room.EntityState
	previous       field.Words
	previousCustom [field.MaxCustom]uint32
	offset         [field.Axes]float64 // how far beside its place it is drawn
	speed          float64             // the fastest that it has moved
	taken          int
	corrected      bool // since the last frame
	jumped         bool
}

// take reads a room. With again set, that is at the tick of the last take, run anew. Otherwise it is at a later one.
func (p *picture) take(r *room.Room, player string, again bool) {
	config, body := r.Config(), r.Body(player)
	if p.byID == nil {
		p.byID = map[string]*track{}
		if movement, err := preset.New(config.Preset.Name, config.Preset.Params); err == nil {
			p.presetSpeed = movement.TopSpeed()
		}
	}
	p.takes, p.me, p.painted, p.before, p.tracks = p.takes+1, -1, false, p.tracks, p.before[:0]
	r.Each(func(e *room.Entity) {
		now := e.State()
		if now.T0 > 0 {
			field.Fly(field.Of(&now.X).Body(), now.G, float64(r.Tick()-now.T0)/float64(config.TickHz), [field.Axes]float64{})
		}
		t := p.byID[now.ID]
		switch {
		case t == nil:
			t = p.add(now.ID)
			t.jump(&now)
		case now.Epoch != t.current.Epoch || !again && now.T0 != t.current.T0:
			t.jump(&now)
			t.jumped = true
		case again:
			t.correct(&now)
		default:
			t.speed = max(t.speed, now.Position().Sub(t.current.Position()).Length()*float64(config.TickHz))
			t.remember(&t.current)
		}
		if t.current, t.taken = now, p.takes; e == body {
			p.me = len(p.tracks)
		}
		p.tracks = append(p.tracks, t)
	})
	for _, t := range p.before {
		if t.taken != p.takes {
			delete(p.byID, t.current.ID)
			p.spare = append(p.spare, t)
		}
	}
}

func (p *picture) add(id string) (t *track) {
	if last := len(p.spare) - 1; last >= 0 {
		t, p.spare = p.spare[last], p.spare[:last]
		*t = track{}
	} else {
		t = &track{}
	}
	p.byID[id] = t
	return t
}

func (t *track) remember(e *room.EntityState) {
	t.previous, t.previousCustom = *field.Of(&e.X), field.CustomOf(&e.X).Words
}

func (t *track) jump(to *room.EntityState) {
	t.remember(to)
	t.offset = [field.Axes]float64{}
}

// correct moves the whole of the last tick's path, and draws the entity where it was.
func (t *track) correct(to *room.EntityState) {
	for i := range t.offset {
		moved := field.Of(&to.X).Float(i) - field.Of(&t.current.X).Float(i)
		t.previous.SetFloat(i, t.previous.Float(i)+moved)
		t.offset[i] -= float64(moved)
		t.corrected = t.corrected || moved != 0
	}
}

// aim sets the picture a share of the way through the last tick, some time after the frame before.
func (p *picture) aim(share float64, elapsed time.Duration, counts *netcode.Telemetry) {
	p.share, p.painted = share, false
	for i, t := range p.tracks {
		if t.corrected {
			off := room.Vec3{X: t.offset[0], Y: t.offset[1], Z: t.offset[2]}
			if off.Length() > max(p.presetSpeed, t.speed, t.current.Velocity().Length())*netcode.SnapSeconds {
				t.offset, t.jumped = [field.Axes]float64{}, true
			}
		}
		if i == p.me && t.corrected {
			counts.Corrections++
		}
		if i == p.me && t.jumped {
			counts.Snaps++
		}
		t.corrected, t.jumped = false, false
		netcode.Fade(&t.offset, elapsed)
	}
}

// paint returns what aim set, and reuses the memory of the last.
func (p *picture) paint() []room.EntityState {
	if p.painted {
		return p.drawn
	}
	p.painted, p.drawn = true, p.drawn[:0]
	for _, t := range p.tracks {
		if p.drawn = append(p.drawn, t.current); p.share < 1 {
			t.blend(&p.drawn[len(p.drawn)-1], p.share)
		}
	}
	return p.drawn
}

func (t *track) blend(out *room.EntityState, share float64) {
	words, custom := field.Of(&out.X), field.CustomOf(&out.X)
	for i := range field.Moved {
		if unit := field.Table[i].Unit; unit < field.Exact {
			words.SetFloat(i, unit.Blend(t.previous.Float(i), words.Float(i), share))
		}
	}
	for i, off := range t.offset {
		words.SetFloat(i, words.Float(i)+float32(off))
	}
	for i, word := range custom.Used() {
		if custom.Schema.Fields[i].Blend {
			custom.Words[i] = math.Float32bits(field.Length.Blend(math.Float32frombits(t.previousCustom[i]), math.Float32frombits(word), share))
		}
	}
}
