package authority

import (
	"math"
	"time"

	"github.com/sametick/sametick/room"
)

const (
	// viewSlackTicks allow for a view being a frame old, for its input being
	// repeated after two losses, and for the wait until the next tick.
	viewSlackTicks = 4
	viewSlack      = 40 * time.Millisecond
)

func moment(v room.View) float64 { return float64(v.From) + float64(v.To-v.From)*float64(v.Share) }

// earliestView is the oldest tick that this client can honestly be looking at,
// in something that arrives now.
func (p *Peer) earliestView() float64 {
	h := p.host
	trip, deviation := p.Link.RoundTrip()
	jitter := 4 * deviation
	delay := max(minViewDelay, viewDelayTicks*h.period+jitter)
	return float64(h.world.tick-viewSlackTicks) - h.ticks(trip+jitter+delay+viewSlack)
}

// admitView holds a view that is about to run to the game's limit, and to no
// earlier than the player's last.
func (p *Peer) admitView(v room.View) room.View {
	if v.To == 0 {
		return v
	}
	h := p.host
	v = holdView(v, max(p.lastView, float64(h.world.tick+1)-h.ticks(h.maxRewind)), h.world.tick, h.world.tickHz)
	p.lastView = moment(v)
	return v
}

// holdView keeps a view between two moments. One that blends ticks more than a
// quarter of a second apart is replaced by its moment, or a client could aim at
// places where nobody was.
func holdView(v room.View, earliest float64, newest, tickHz int) room.View {
	if v.To == 0 || newest == 0 {
		return room.View{}
	}
	at := moment(v)
	if at >= earliest && v.From >= 1 && v.To <= newest && v.To-v.From <= tickHz/4 {
		return v
	}
	at = min(max(at, earliest, 1), float64(newest))
	from := math.Floor(at)
	return room.View{From: int(from), To: min(int(from)+1, newest), Share: float32(at - from), Own: v.Own}
}
