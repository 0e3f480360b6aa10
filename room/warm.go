package room

import "github.com/sametick/sametick/internal/warm"

// noteWarm notes what the next step will read: the players, the entities that
// this one changed, and the projectiles, which games look at every tick.
func (r *Room) noteWarm() {
	const playerSpans, entitySpans, roomSpans = 2, 6, 8
	s := &r.warm
	s.Reset()
	s.Reserve(roomSpans + playerSpans*cap(r.players) + entitySpans*cap(r.changes))
	warm.Add(s, r)
	warm.AddSlice(s, r.changes)
	warm.AddSlice(s, r.table.changed[:len(r.changes)])
	for _, p := range r.players {
		warm.Add(s, p)
		p.trail.WarmEnd(s, 1)
	}
	for i := 0; i < len(r.changes) && !s.Full(); i++ {
		if e := r.changes[i].Entity; e != nil && e.t0 == 0 {
			warm.Add(s, e)
			e.past.Warm(s, 1)
			e.past.WarmEnd(s, 1)
			if e.cell != nil { // it will move there, and its game is likely to search there
				warm.Add(s, e.cell)
				warm.AddSlice(s, e.cell.spots)
			}
		}
	}
	for e := r.table.lists[amongFlying].first; e != nil && !s.Full(); e = e.links[amongFlying].next {
		warm.Add(s, e)
	}
}
