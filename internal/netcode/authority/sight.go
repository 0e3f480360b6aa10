package authority

import (
	"slices"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/room"
)

// sight keeps each feed to the entities that its player may see.
type sight struct {
	// filtering is on while the room hides anything, and for a tick more, in which all is shown again.
	filtering, hid bool
	visible        []int32
	offered        []*replica // new in this tick, or in a new generation
	entering       []*replica
	leaving        []*replica
	// marks are by slot. Each look has two numbers of its own: one for what is
	// visible, and the next for what the client has already.
	marks []uint16
	look  uint16
}

func (s *sight) begin(r backstage.Room) {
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
func (s *sight) update(r backstage.Room, player *room.Player, f *feed) {
	ahead := &f.world.ahead
	ahead.Reset()
	warm.AddSlice(ahead, f.slots)
	ahead.Fetch()
	s.visible = r.Visible(s.visible[:0], player)
	s.compare(f)
	s.warm(f)
	showInOrder(f, s.entering)
	for _, r := range s.leaving {
		f.hide(r)
	}
}

// compare finds the entering and the leaving.
func (s *sight) compare(f *feed) {
	replicas := f.world.replicas
	if len(s.marks) < len(replicas) {
		s.marks = append(s.marks, make([]uint16, len(replicas)-len(s.marks))...)
	}
	if s.look += 2; s.look == 0 {
		clear(s.marks)
		s.look = 2
	}
	marks, isNew, isKept := s.marks, s.look, s.look+1
	for _, slot := range s.visible {
		marks[slot] = isNew
	}
	s.entering, s.leaving = s.entering[:0], s.leaving[:0]
	for _, slot := range f.slots {
		switch {
		case slot < 0:
		case marks[slot] == isNew:
			marks[slot] = isKept
		default:
			s.leaving = append(s.leaving, replicas[slot])
		}
	}
	for _, slot := range s.visible {
		if marks[slot] == isNew {
			s.entering = append(s.entering, replicas[slot])
		}
	}
}
