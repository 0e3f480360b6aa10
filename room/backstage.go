package room

import "github.com/sametick/sametick/internal/backstage/door"

// backstage is a room as the netcode reads it. [door.Room] describes its methods.
type backstage Room

type change = door.Change[Entity]

func init() {
	door.Open = func(room any) any { return door.Room[Player, Entity]((*backstage)(room.(*Room))) }
}

func (b *backstage) Changes() []change    { return b.changes }
func (b *backstage) Shots() []door.Shot   { return b.shots }
func (b *backstage) Inputs(p *Player) int { return p.record.Inputs }
func (b *backstage) Hides() bool          { return b.config.ViewRadius > 0 || b.table.restricted > 0 }
func (b *backstage) CheckSync() error     { return (*Room)(b).checkSync() }

func (b *backstage) Visible(slots []int32, p *Player) []int32 { return (*Room)(b).visible(slots, p) }

func (b *backstage) BodySlot(p *Player) int {
	if body := (*Room)(b).body(p); body != nil {
		return body.slot
	}
	return -1
}
