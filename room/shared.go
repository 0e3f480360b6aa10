package room

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/sametick/sametick/internal/value"
)

// maxDocument is the most bytes of the shared data, of a player's private data,
// of a report and of a message.
const maxDocument = 64 << 10

// sharing is the parts of a game's state that clients are sent: its field
// Shared, and its field Private, a map by player id.
type sharing struct {
	guest   guest         // if the game is one, it stands for both
	shared  any           // a pointer to the field, or nil
	private reflect.Value // the field, or the zero Value
	encoded Data          // of shared, as last accepted
	encoder value.Encoder
	spare   []byte

	// For walking private:
	entries    reflect.MapIter
	key, entry reflect.Value
}

func sharingOf(game Game) (sharing, error) {
	s, state := sharing{encoder: value.Encoder{Public: true, Limit: maxDocument}}, reflect.ValueOf(game).Elem()
	for _, name := range []string{"Shared", "Private"} {
		f, has := state.Type().FieldByName(name)
		if !has {
			continue
		}
		if err := value.CheckPublic(f.Type); err != nil {
			return s, fmt.Errorf("%T.%s: %w", game, name, err)
		}
		for depth := 1; depth < len(f.Index); depth++ {
			// A restart or a restore replaces what a pointer leads to.
			if state.Type().FieldByIndex(f.Index[:depth]).Type.Kind() == reflect.Pointer {
				return s, fmt.Errorf("%T.%s lies behind an embedded pointer; embed the struct itself", game, name)
			}
		}
	}
	if shared := state.FieldByName("Shared"); shared.IsValid() {
		s.shared = shared.Addr().Interface()
	}
	if s.private = state.FieldByName("Private"); s.private.IsValid() {
		if t := s.private.Type(); t.Kind() != reflect.Map || t.Key() != reflect.TypeFor[string]() {
			return s, fmt.Errorf("%T.Private is a %s; it must be a map from a player's id, a string, to their data", game, t)
		}
		s.key, s.entry = reflect.New(reflect.TypeFor[string]()).Elem(), reflect.New(s.private.Type().Elem()).Elem()
	}
	return s, nil
}

// ready gives a round's hooks a Private that they can write to.
func (s *sharing) ready() {
	if s.private.IsValid() && s.private.IsNil() {
		s.private.Set(reflect.MakeMap(s.private.Type()))
	}
}

// forget drops the private data of a player who has left.
func (s *sharing) forget(p *Player) {
	if s.guest != nil {
		s.guest.Forget(p)
	} else if s.private.IsValid() {
		s.private.SetMapIndex(reflect.ValueOf(p.ID), reflect.Value{})
	}
}

// encode accepts a document's new value, or says why it cannot be sent.
func (s *sharing) encode(v any, accepted *Data) (err error) {
	if s.spare, err = s.encoder.Append(s.spare[:0], v); err == nil {
		*accepted = append((*accepted)[:0], s.spare...)
	}
	return err
}

// unchanged is for a Shared that is a Data, which its game encodes only when it changes.
func (s *sharing) unchanged() bool {
	ready, ok := s.shared.(*Data)
	return ok && len(*ready) > 0 && bytes.Equal(*ready, s.encoded)
}

// share encodes the shared and private data. One that cannot be sent is put back
// as it was a tick ago. That counts against nobody: players' commands can grow it.
func (r *Room) share() {
	if r.guest != nil {
		r.shareGuest()
		return
	}
	s := &r.sharing
	if s.shared != nil && !s.unchanged() {
		if err := s.encode(s.shared, &s.encoded); err != nil {
			r.refuseShare("Shared", "", err)
			_ = s.encoded.Decode(s.shared) // it was encoded from there
		}
	}
	if !s.private.IsValid() {
		return
	}
	failed := r.encodePrivate()
	for _, p := range r.players {
		if failed[p] == nil {
			continue
		}
		r.refuseShare("Private", p.ID, failed[p])
		was := reflect.New(s.private.Type().Elem())
		if _ = p.private.Decode(was.Interface()); len(p.private) == 0 {
			s.forget(p)
		} else {
			s.private.SetMapIndex(reflect.ValueOf(p.ID), was.Elem())
		}
	}
}

func (r *Room) refuseShare(name, player string, cause error) {
	source := fmt.Sprintf("%T", r.game)
	if r.guest != nil {
		source = hookSource(r.game, name)
	}
	name = r.spelled(name)
	message := fmt.Sprintf("%s was put back as it was: %v", name, cause)
	r.outcome.Faults = append(r.outcome.Faults, Fault{Tick: r.tick, Hook: name, Player: player, Message: message, Source: source})
}

// encodePrivate brings each player's private data up to date, but for those that
// it returns. It walks the map, since a look-up would allocate a copy of the entry.
func (r *Room) encodePrivate() (failed map[*Player]error) {
	s := &r.sharing
	for _, p := range r.players {
		p.hasPrivate = false
	}
	for s.entries.Reset(s.private); s.entries.Next(); {
		s.key.SetIterKey(&s.entries)
		p := r.playersByID[s.key.String()]
		if p == nil {
			continue
		}
		p.hasPrivate = true
		s.entry.SetIterValue(&s.entries)
		if err := s.encode(s.entry.Addr().Interface(), &p.private); err != nil {
			if failed == nil {
				failed = map[*Player]error{}
			}
			failed[p] = err
		}
	}
	for _, p := range r.players {
		if !p.hasPrivate {
			p.private = p.private[:0]
		}
	}
	return failed
}

// Shared is the game's field Shared as of the last tick, and empty if it has
// none. It is good until the next step.
func (r *Room) Shared() Data { return r.sharing.encoded }

// Private is a player's entry in the game's field Private, in the same way.
func (r *Room) Private(p *Player) Data { return p.private }
