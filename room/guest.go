package room

import (
	"errors"
	"reflect"
	"strings"

	"github.com/sametick/sametick/internal/backstage/door"
)

// guest is a game that runs in another language.
type guest = door.Guest[Config, Player, Data]

// ErrWatchdog is in the error or the [Fault] of a script that was stopped for taking too much real time.
// Unlike any other failure, that depends on the machine.
var ErrWatchdog = errors.New("the watchdog stopped the script")

func faultOf(f door.Failure) Fault {
	refused, _ := errors.AsType[refusal](f.Err)
	return Fault{Message: f.Err.Error(), Source: f.Source, ofData: refused.ofData, fatal: f.Fatal, late: errors.Is(f.Err, ErrWatchdog)}
}

// Release frees what a script holds outside Go's heap, and does nothing for any
// other game. Whoever drops a room calls it, whether or not the room has closed.
func (r *Room) Release() {
	if r.guest != nil {
		r.guest.Release()
	}
}

// keepDeclared drops the hooks that a guest has only as methods.
func (h *hooks) keepDeclared(guest guest) {
	for f, hook := range reflect.ValueOf(h).Elem().Fields() {
		if _, has := guest.Declares(f.Name); !has {
			hook.SetZero()
		}
	}
}

// state is the game's, for an encoder.
func (r *Room) state() any {
	if r.guest != nil {
		return r.guest.State()
	}
	return r.game
}

// shareGuest is share for a guest.
func (r *Room) shareGuest() {
	s := &r.sharing
	if err := s.encodeIfAny(r.guest.Shared(), &s.encoded); err != nil {
		r.refuseShare("Shared", "", err)
		r.guest.SetShared(s.encoded)
	}
	for _, p := range r.players {
		if err := s.encodeIfAny(r.guest.Private(p), &p.private); err != nil {
			r.refuseShare("Private", p.ID, err)
			r.guest.SetPrivate(p, p.private)
		}
	}
}

func (s *sharing) encodeIfAny(v any, accepted *Data) error {
	if v == nil {
		*accepted = (*accepted)[:0]
		return nil
	}
	return s.encode(v, accepted)
}

// spelled is a member's name as the game's own language has it.
func (r *Room) spelled(name string) string {
	if r.guest == nil {
		return name
	}
	return strings.ToLower(name[:1]) + name[1:]
}
