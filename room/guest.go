package room

import (
	"errors"
	"reflect"
)

// Guest is a game that runs in another language, such as a script. It has its
// hooks as methods, like any game, but its state is not its struct's fields. What
// it returns as any is plain data, good until its next call.
//
// Its Setup must change no state. A hook of it fails by panicking with a [Failure].
type Guest interface {
	Game
	// Declares says whether it has the hook of this name, and where, as file:line.
	Declares(hook string) (source string, has bool)

	// State is all that a snapshot must hold, the shared and private data included.
	State() any
	// SetState takes what State gave, or nil for the state that it was made with.
	// After an error nothing has changed.
	SetState(state Data) error
	// Shared is the data for everyone, or nil.
	Shared() any
	SetShared(data Data)
	// Private is the data for one player, or nil.
	Private(p *Player) any
	SetPrivate(p *Player, data Data)
	// Forget drops all that it keeps of a player who has left.
	Forget(p *Player)

	// Release frees what it holds. It may be called twice.
	Release()
}

// ErrWatchdog is in the error or the [Fault] of a [Guest] that was stopped for taking too much real time.
// Unlike any other failure, that depends on the machine.
var ErrWatchdog = errors.New("the watchdog stopped the script")

// Failure is the panic of a [Guest]'s hook.
type Failure struct {
	// Err is the cause. If that was a refusal, it wraps the error that [Ctx.Try] gave.
	Err error
	// Source is the file and line in the guest's own language, or empty.
	Source string
	// Fatal says that the guest can run no more, so the room closes at once.
	Fatal bool
}

func (f Failure) fault() Fault {
	refused, _ := errors.AsType[refusal](f.Err)
	return Fault{Message: f.Err.Error(), Source: f.Source, ofData: refused.ofData, fatal: f.Fatal, late: errors.Is(f.Err, ErrWatchdog)}
}

// Release frees what a [Guest] holds outside Go's heap, and does nothing for any
// other game. Whoever drops a room calls it, whether or not the room has closed.
func (r *Room) Release() {
	if r.guest != nil {
		r.guest.Release()
	}
}

// keepDeclared drops the hooks that a guest has only as methods.
func (h *hooks) keepDeclared(guest Guest) {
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
