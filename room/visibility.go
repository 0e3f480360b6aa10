package room

import (
	"slices"
	"strings"
)

// Visibility says who may see an entity. What a player may not see is never
// sent to them. Their own body always is. The zero value is [Everyone].
type Visibility struct {
	scope   scope
	team    int
	players string // each id between two separators
}

type scope uint8

const (
	toEveryone scope = iota
	toEveryoneAnywhere
	toTeam
	toPlayers
)

const idSeparator = "\x00"

// Everyone shows an entity to all who are within the config's ViewRadius of it.
func Everyone() Visibility { return Visibility{} }

// Always shows an entity to all, whatever the distance.
func Always() Visibility { return Visibility{scope: toEveryoneAnywhere} }

// OnlyTeam shows an entity to a team's players who are within the ViewRadius of it.
func OnlyTeam(team int) Visibility { return Visibility{scope: toTeam, team: team} }

// Only shows an entity to those of these players who are within the ViewRadius of it.
func Only(playerIDs ...string) Visibility {
	return Visibility{scope: toPlayers, players: idSeparator + strings.Join(playerIDs, idSeparator) + idSeparator}
}

func (v *Visibility) restricted() bool { return v.scope >= toTeam }

// admits leaves distance aside. A nil player is a spectator.
func (v *Visibility) admits(p *Player) bool {
	switch {
	case !v.restricted():
		return true
	case p == nil:
		return false
	case v.scope == toTeam:
		return p.Team == v.team
	}
	for id := range strings.SplitSeq(v.players, idSeparator) {
		if id == p.ID {
			return true
		}
	}
	return false
}

// plain is the visibility as a script writes it.
func (v *Visibility) plain() any {
	switch v.scope {
	case toEveryone:
		return "everyone"
	case toEveryoneAnywhere:
		return "always"
	case toTeam:
		return struct{ Team int }{v.team}
	default:
		return strings.FieldsFunc(v.players, func(r rune) bool { return string(r) == idSeparator })
	}
}

// MarshalJSON writes "everyone", "always", {"team": n} or a list of player ids.
func (v Visibility) MarshalJSON() ([]byte, error) {
	data, err := DataOf(v.plain())
	if err != nil {
		return nil, err
	}
	return data.MarshalJSON()
}

// visible is [door.Room]'s Visible.
func (r *Room) visible(slots []int32, p *Player) []int32 {
	t, body := &r.table, r.body(p)
	if body != nil {
		slots = append(slots, int32(body.slot))
	}
	everywhere := amongAlways
	if p == nil || r.config.ViewRadius == 0 {
		everywhere = amongAll
	}
	for e := t.lists[everywhere].first; e != nil; e = e.links[everywhere].next {
		if e != body && e.VisibleTo.admits(p) {
			slots = append(slots, int32(e.slot))
		}
	}
	if everywhere == amongAll {
		return slots
	}
	centre := body
	if p.Viewpoint != "" && t.find(p.Viewpoint) != nil {
		centre = t.find(p.Viewpoint)
	}
	if centre == nil {
		return slots
	}
	at, first := t.position(centre), len(slots)
	for _, c := range t.cellsWithin(at, r.config.ViewRadius) {
		slots = appendWithin(slots, c.spots, at, r.config.ViewRadius)
	}
	own, kept := int32(-1), slots[:first]
	if body != nil {
		own = int32(body.slot)
	}
	for _, slot := range slots[first:] {
		if slot < 0 {
			if slot = ^slot; !t.bySlot[slot].VisibleTo.restricted() || !t.bySlot[slot].VisibleTo.admits(p) {
				continue
			}
		}
		if slot != own {
			kept = append(kept, slot)
		}
	}
	return kept
}

// appendWithin appends the slot, as it is stored, of each spot in a sphere. About
// half are, so it writes them all and has no branch to mispredict.
func appendWithin(slots []int32, spots []spot, centre Vec3, radius float64) []int32 {
	x, y, z := float32(centre.X), float32(centre.Y), float32(centre.Z)
	n, square := len(slots), float32(radius)*float32(radius)
	slots = slices.Grow(slots, len(spots))[:n+len(spots)]
	for i := range spots {
		s, inside := &spots[i], 0
		if dx, dy, dz := s.x-x, s.y-y, s.z-z; float32(dx*dx)+float32(dy*dy)+float32(dz*dz) <= square {
			inside = 1
		}
		slots[n] = s.slot
		n += inside
	}
	return slots[:n]
}

// body is the entity that a player's input moves, or nil.
func (r *Room) body(p *Player) *Entity {
	if p == nil {
		return nil
	}
	if p.Body != "" {
		if e := r.table.find(p.Body); e != nil && e.t0 == 0 {
			return e
		}
	}
	if p.ownedAsOf != r.table.owning {
		p.owned, p.ownedAsOf = r.table.ownedBy(p.ID), r.table.owning
	}
	return p.owned
}
