package authority

import (
	"slices"

	"github.com/sametick/sametick/room"
)

// sight keeps each feed to the entities that its player may see.
type sight struct {
	// filtering is on while the room hides anything, and for a tick more, in which all is shown again.
	filtering, hid bool
	visible        []int32
	offered        []*replica // new in this tick, or in a new generation
	entering       []*replica
	// marks are by slot. Each look has two numbers of its own: one for what the
	// client has, and the next for what it has and keeps.
	marks []int
	look  int
}

func (s *sight) begin(r *room.Room) {
	s.filtering, s.hid, s.offered = r.Hides() || s.hid, r.Hides(), s.offered[:0]
}

func (s *sight) offer(r *replica) { s.offered = append(s.offered, r) }

// showOffered is all that a feed needs in a tick without filtering.
func (s *sight) showOffered(f *feed) { showInOrder(f, s.offered) }

// showInOrder hands handles out by age. The order of slots, or of the room's
// index, depends on hidden entities, and would tell of them.
func showInOrder(f *feed, replicas []*replica) {
	slices.SortFunc(replicas, func(a, b *replica) int { return a.serial - b.serial })
	for _, r := range replicas {
		if r != f.tracks[ownHandle].replica {
			f.show(r)
		}
	}
}

// update shows a feed what has come into view, and hides what has left it.
func (s *sight) update(r *room.Room, player *room.Player, f *feed) {
	replicas := f.world.replicas
	if len(s.marks) < len(replicas) {
		s.marks = append(s.marks, make([]int, len(replicas)-len(s.marks))...)
	}
	s.look += 2
	has, keeps, leaving := s.look, s.look+1, 0
	for _, slot := range f.slots {
		if slot >= 0 {
			s.marks[slot] = has
			leaving++
		}
	}
	s.visible, s.entering = r.Visible(s.visible[:0], player), s.entering[:0]
	for _, slot := range s.visible {
		if s.marks[slot] == has {
			leaving--
		} else {
			s.entering = append(s.entering, replicas[slot])
		}
		s.marks[slot] = keeps
	}
	showInOrder(f, s.entering)
	for handle := 0; leaving > 0; handle++ {
		if slot := f.slots[handle]; slot >= 0 && s.marks[slot] == has {
			f.hide(replicas[slot])
			leaving--
		}
	}
}
