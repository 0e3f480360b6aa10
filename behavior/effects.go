package behavior

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sametick/sametick/room"
)

const (
	// maxEffects is the sounds and particles in a tick. The rest of a room's 256 events is for what must not be lost.
	maxEffects = 192
	// maxSource is the bytes of an effect's source. A longer one keeps its start, and sourceTail of its end.
	maxSource, sourceTail = 85, 24
)

// The types of the room's events that carry an [Effect].
const (
	AudioEvent     = "scene:audio"
	ParticlesEvent = "scene:particles"
	SaveEvent      = "scene:save"
)

// Effect is a request as a client receives it.
type Effect struct {
	// Op is play, emit or stop, or for the save set or remove.
	Op        string
	Handle    string      `json:",omitzero"`
	Name      string      `json:",omitzero"`
	At        *Place      `json:",omitzero"`
	To        *Place      `json:",omitzero"`
	Volume    *float64    `json:",omitzero"`
	Pitch     float64     `json:",omitzero"`
	Loop      bool        `json:",omitzero"`
	Count     int         `json:",omitzero"`
	Direction *[3]float64 `json:",omitzero"`
	Color     string      `json:",omitzero"`
	Scale     float64     `json:",omitzero"`
	Key       string      `json:",omitzero"`
	Value     room.Data   `json:",omitzero"`
}

// Place is where an effect is. A page that draws the entity, or that bone of it, puts the effect there instead.
type Place struct {
	// Position is as simulated when the effect was asked for.
	Position [3]float64
	Entity   string `json:",omitzero"`
	Bone     string `json:",omitzero"`
}

// Anchor says where an effect is: [At] a point, at an [Entity.Anchor], or at an [Animator.Drawn] bone.
// It holds no number that a tick could read.
type Anchor struct {
	given  bool
	point  Vec3
	entity *Entity
	bone   string
}

// At is an anchor at a point.
func At(point Vec3) Anchor { return Anchor{given: true, point: point} }

// Anchor is the entity, as each page draws it.
func (e *Entity) Anchor() Anchor { return Anchor{given: true, entity: e} }

// place fills p in and returns it, or returns nil for no anchor.
func (a Anchor) place(p *Place) *Place {
	if !a.given {
		return nil
	}
	*p = Place{Bone: a.bone}
	if a.entity != nil {
		if p.Entity, a.point = a.entity.id, a.entity.Position(); a.bone != "" {
			a.point = a.entity.animator.Bone(a.bone).Position
		}
	}
	require("an effect's place", checkPoint(a.point))
	p.Position = [3]float64{a.point.X, a.point.Y, a.point.Z}
	return p
}

// request is something for pages that waits in state.
type request struct {
	Source, Type string
	Data         room.Data
	Player       int
}

// send hands a request to the room, for a seat, or for everyone with 0. Nobody hears
// the scene's Init, so its requests wait for the first tick.
func (s *stage) send(source, eventType string, data any, player int) {
	switch {
	case s.room.Frame == 0:
		encoded, err := room.DataOf(data)
		require("the data:", err)
		s.game.Requests = append(s.game.Requests, request{source, eventType, encoded, player})
	case eventType == SaveEvent && !s.room.Confirmed:
	case player == 0:
		s.room.Effect(source, eventType, data)
	case s.holderOf(player) != nil:
		s.room.EmitTo(eventType, data, s.holderOf(player))
	}
}

// sourceOf has all that makes one effect another's equal, since rollback tells them apart by source, type and count.
func (s *stage) sourceOf(entity, name string) string {
	source := entity + "/" + s.actor.column.traits().name + "/" + name
	if len(source) > maxSource {
		return strings.ToValidUTF8(source[:maxSource-sourceTail]+source[len(source)-sourceTail:], "")
	}
	return source
}

func (s *stage) checkAudience(player int) {
	if player != 0 {
		require("the Player that it is for", s.checkSeat(player))
	}
}

// play sends the stage's effect. That belongs to the entity that it is at, so that one
// drone's does not renumber the rest of its batch's.
func (s *stage) play(eventType string, at Anchor, player int) (handle string) {
	g, effect, owner := s.game, &s.effect, cmp.Or(at.entity, s.actor.entity)
	require("an effect's name", checkName(effect.Name))
	s.checkAudience(player)
	if effect.At = at.place(&s.places[0]); effect.Op == "play" {
		count, mark := &owner.record().Effects, ":"
		if s.actor.column.traits().confirmedOnly {
			count, mark = &owner.record().FinalEffects, "!"
		}
		*count++
		effect.Handle = owner.id + mark + strconv.Itoa(*count)
	}
	if g.Effects++; g.Effects <= maxEffects {
		s.send(s.sourceOf(owner.id, effect.Name), eventType, effect, player)
	} else if g.Effects == maxEffects+1 {
		s.room.Log(fmt.Sprintf("this tick has %d sounds and particles; %q and the rest are left out", maxEffects, effect.Name))
	}
	return effect.Handle
}

func (s *stage) stop(eventType, handle string) {
	if handle != "" {
		s.effect = Effect{Op: "stop", Handle: handle}
		s.send(handle[max(0, len(handle)-maxSource):], eventType, &s.effect, 0)
	}
}

// Audio asks pages for sounds. Under rollback a page plays each once, however often its tick runs.
type Audio struct{ stage *stage }

// Sound is how one plays. A zero field is left to the page.
type Sound struct {
	// At is where it comes from. The default is nowhere in particular.
	At Anchor
	// Volume and Pitch are factors. Write Volume: new(0.5).
	Volume *float64
	Pitch  float64
	Loop   bool
	// Player is the one seat that hears it. The default is everyone.
	Player int
}

// Play returns a handle that is the same on every machine, so state may hold it.
func (v Audio) Play(name string, sound Sound) (handle string) {
	if sound.Volume != nil {
		require("a sound's Volume", checkSize(*sound.Volume))
	}
	require("a sound's Pitch", checkSize(sound.Pitch))
	v.stage.effect = Effect{Op: "play", Name: name, Volume: sound.Volume, Pitch: sound.Pitch, Loop: sound.Loop}
	return v.stage.play(AudioEvent, sound.At, sound.Player)
}

// Stop ends a sound. An empty handle is no error.
func (v Audio) Stop(handle string) { v.stage.stop(AudioEvent, handle) }

// Particles asks pages for particles, as [Audio] does for sounds.
type Particles struct{ stage *stage }

// Spray is how particles look. A zero field is left to the page.
type Spray struct {
	// At is the instance's entity, unless it is given. To is the far end of a beam or a trail.
	At, To    Anchor
	Count     int
	Direction Vec3
	Color     string
	Scale     float64
	// Player is the one seat that sees them. The default is everyone.
	Player int
}

// Emit makes one burst.
func (v Particles) Emit(name string, spray Spray) { v.spray("emit", name, &spray) }

// Play starts an emitter, which runs until it is stopped.
func (v Particles) Play(name string, spray Spray) (handle string) {
	return v.spray("play", name, &spray)
}

// Stop ends an emitter. An empty handle is no error.
func (v Particles) Stop(handle string) { v.stage.stop(ParticlesEvent, handle) }

func (v Particles) spray(op, name string, spray *Spray) string {
	s, way := v.stage, spray.Direction
	require("a spray's", cmp.Or(about("Count", checkSize(float64(spray.Count))), about("Scale", checkSize(spray.Scale)), about("Direction", checkPoint(way))))
	s.effect = Effect{Op: op, Name: name, To: spray.To.place(&s.places[1]), Count: spray.Count, Color: spray.Color, Scale: spray.Scale}
	if way != (Vec3{}) {
		s.effect.Direction = &[3]float64{way.X, way.Y, way.Z}
	}
	return s.play(ParticlesEvent, cmp.Or(spray.At, s.actor.entity.Anchor()), spray.Player)
}

func (s *stage) tellPages(eventType, name string, data any, player int) {
	require("the name", checkName(name))
	s.checkAudience(player)
	s.send(s.sourceOf(s.actor.entity.id, name), eventType, data, player)
}

// Save is what each page stores. Only a confirmed tick writes it, and no tick can read it.
// A player is a seat's number, or 0 for everyone.
type Save struct{ stage *stage }

// Set stores plain data under a key.
func (v Save) Set(player int, key string, data any) {
	encoded, err := room.DataOf(data)
	require("Save.Set: the data:", err)
	v.stage.tellPages(SaveEvent, key, &Effect{Op: "set", Key: key, Value: encoded}, player)
}

// Remove takes a key away.
func (v Save) Remove(player int, key string) {
	v.stage.tellPages(SaveEvent, key, &Effect{Op: "remove", Key: key}, player)
}
