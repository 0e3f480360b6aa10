package authority

import "github.com/sametick/sametick/room"

// sight keeps each feed to the entities that its player may see.
type sight struct {
	// filtering is on while the room hides anything, and for a tick more, in which all is shown again.
	filtering, hid bool
	visible        []int32
	// marks are by slot. Each look has two numbers of its own: one for what the
	// client has, and the next for what it has and keeps.
	marks []int
	look  int
}

func (s *sight) begin(r *room.Room) { s.filtering, s.hid = r.Hides() || s.hid, r.Hides() }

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
	s.visible = r.Visible(s.visible[:0], player)
	for _, slot := range s.visible {
		if s.marks[slot] == has {
			leaving--
		} else {
			f.show(replicas[slot])
		}
		s.marks[slot] = keeps
	}
	for handle := 0; leaving > 0; handle++ {
		if slot := f.slots[handle]; slot >= 0 && s.marks[slot] == has {
			f.hide(replicas[slot])
			leaving--
		}
	}
}
