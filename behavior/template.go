package behavior

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/spatial"
	"github.com/sametick/sametick/room"
)

// Spec describes an entity or a prefab. A zero field leaves the prefab's as it is.
type Spec struct {
	// ID names it. A spawn without one gets one such as drone#7.
	ID string
	// Prefab is what it starts from. Its own tags and behaviours follow the prefab's.
	Prefab string
	// Kind is what a page draws it as. The default is the prefab's name, or the first tag.
	Kind string
	// Tags are single words to query by.
	Tags []string
	// Behaviors are in attach order, each at most once.
	Behaviors []Use
	// Props take the place of the props of each of its behaviours that has props of this type.
	Props any

	Position, Velocity Vec3
	Yaw, HP            float32
	Flags              uint32
	Data               string

	// Player is the seat, from 1, whose figure it is. A figure has a controller.
	Player     int
	Controller *ControllerSpec
	// Shape is what rays hit. Without one, a controller is a capsule.
	Shape Shape
	// Rig names one of the scene's, and gives the entity an animator that starts with Clip.
	Rig, Clip string
}

// ControllerSpec is how a [Controller] starts.
type ControllerSpec struct {
	// Scripted keeps its seat from driving it, and Off is its off switch.
	Scripted, Off bool
	// Radius and Height are for rays and MoveToward. The defaults are the preset's.
	Radius, Height float64
}

// Shape is what rays hit. Its zero value is none.
type Shape struct {
	given, box   bool
	centre, half Vec3
}

// Sphere lies around the entity's position.
func Sphere(radius float64) Shape {
	return Shape{given: true, half: Vec3{X: radius, Y: radius, Z: radius}}
}

// Capsule stands upright on the entity's position. It is at least as tall as it is wide.
func Capsule(radius, height float64) Shape {
	half := float64(height / 2)
	return Shape{given: true, centre: Vec3{Z: half}, half: Vec3{X: radius, Y: radius, Z: half}}
}

// Box lies around the entity's position, and does not turn.
func Box(size Vec3) Shape { return Shape{given: true, box: true, half: size.Scale(0.5)} }

// Offset returns the shape, moved from the entity's position.
func (s Shape) Offset(by Vec3) Shape {
	s.centre = s.centre.Add(by)
	return s
}

// row is the shape as package spatial takes it.
func (s Shape) row() []float64 {
	sort := float64(spatial.Capsule)
	if s.box {
		sort = spatial.Box
	}
	return []float64{sort, s.centre.X, s.centre.Y, s.centre.Z, s.half.X, s.half.Y, s.half.Z}
}

// template is a checked Spec. For a spawn that is more than a prefab, state keeps the JSON of the exported fields.
type template struct {
	Uses       []string        `json:"uses,omitempty"`
	Player     int             `json:"player,omitempty"`
	Controller *ControllerSpec `json:"controller,omitempty"`
	Shape      []float64       `json:"shape,omitempty"`
	Rig        string          `json:"rig,omitempty"`
	Clip       string          `json:"clip,omitempty"`

	fields room.Fields
	tags   string // between spaces
	props  []any  // for each of Uses
	// ownShape says that Shape is not just the controller's.
	ownShape bool
}

func checkTag(tag string) error {
	if strings.Contains(tag, " ") {
		return fmt.Errorf("is %.80q; it must be one word", tag)
	}
	return checkName(tag)
}

// hasWord looks for a tag among those between spaces.
func hasWord(words, word string) bool {
	for len(words) > len(word) {
		first, rest, _ := strings.Cut(words, " ")
		if words = rest; first == word {
			return true
		}
	}
	return words == word && word != ""
}

func withWord(words, word string) string {
	switch {
	case words == "":
		return word
	case hasWord(words, word):
		return words
	}
	return words + " " + word
}

// readTemplate takes the name of the prefab that is being read, if it is one.
func (b *blueprint) readTemplate(spec *Spec, prefab string) (*template, error) {
	t := &template{}
	if spec.Prefab != "" {
		base, err := among(spec.Prefab, b.prefabs)
		if err != nil {
			return nil, about("Prefab", err)
		}
		*t = *base
	}
	for i, tag := range spec.Tags {
		if err := checkTag(tag); err != nil {
			return nil, fieldf("Tags[%d] %w", i, err)
		}
		t.tags = withWord(t.tags, tag)
	}
	firstTag, _, _ := strings.Cut(t.tags, " ")
	t.fields.Kind = cmp.Or(spec.Kind, t.fields.Kind, prefab, firstTag)
	if err := cmp.Or(spec.layOver(&t.fields), b.attach(spec, t), b.equip(spec, t)); err != nil {
		return nil, err
	}
	return t, nil
}

// layOver writes the fields that are the room entity's own.
func (spec *Spec) layOver(f *room.Fields) error {
	f.SetPosition(spec.Position)
	f.SetVelocity(spec.Velocity)
	f.Yaw, f.HP, f.Flags, f.Data = spec.Yaw, cmp.Or(spec.HP, f.HP), cmp.Or(spec.Flags, f.Flags), cmp.Or(spec.Data, f.Data)
	if len(f.Kind) > field.MaxName || len(f.Data) > field.MaxData {
		return fieldf("Kind or Data is too long; the limits are %d and %d bytes", field.MaxName, field.MaxData)
	}
	return cmp.Or(
		about("Position", checkPoint(spec.Position)), about("Velocity", checkPoint(spec.Velocity)),
		about("Yaw", checkSigned(float64(spec.Yaw))), about("HP", checkSigned(float64(spec.HP))),
	)
}

func (b *blueprint) attach(spec *Spec, t *template) error {
	t.Uses, t.props = slices.Clone(t.Uses), slices.Clone(t.props)
	for i, use := range spec.Behaviors {
		if use == nil {
			return fieldf("Behaviors[%d] is nil", i)
		}
		k, props := use.use()
		if at, has := b.byName[k.name()]; !has || b.kinds[at] != k {
			return fieldf("Behaviors[%d] is %q, which the scene lacks; list it in Scene.Behaviors, beside %q", i, k.name(), slices.Sorted(maps.Keys(b.byName)))
		}
		if slices.Contains(t.Uses, k.name()) {
			return fieldf("Behaviors[%d] is %q, which the entity has already; give it other props with Props", i, k.name())
		}
		t.Uses, t.props = append(t.Uses, k.name()), append(t.props, props)
	}
	return b.giveProps(t, spec.Props, t.props)
}

// giveProps writes props into the place of each of a template's behaviours that takes them.
func (b *blueprint) giveProps(t *template, props any, into []any) error {
	taken := props == nil
	for i, use := range t.Uses {
		if b.kinds[b.byName[use]].takes(props) {
			into[i], taken = props, true
		}
	}
	if !taken {
		return about("Props", fmt.Errorf("is a %T, which none of its behaviours %q takes", props, t.Uses))
	}
	return nil
}

// equip reads the components. Each replaces the prefab's of its sort.
func (b *blueprint) equip(spec *Spec, t *template) error {
	if spec.Player != 0 {
		if err := checkNumber(float64(spec.Player), 1, float64(b.config.MaxPlayers)); err != nil {
			return about("Player", err)
		}
		t.Player = spec.Player
	}
	if spec.Controller != nil || t.Player != 0 && t.Controller == nil {
		c := *cmp.Or(spec.Controller, &ControllerSpec{})
		c.Radius, c.Height = cmp.Or(c.Radius, b.hull.Radius), cmp.Or(c.Height, b.hull.Height)
		if err := cmp.Or(about("Controller.Radius", checkSize(c.Radius)), about("Controller.Height", checkSize(c.Height))); err != nil {
			return err
		}
		if t.Controller = &c; !t.ownShape {
			shape := Capsule(c.Radius, c.Height)
			shape.half.Z = max(shape.half.Z, c.Radius)
			t.Shape = shape.row()
		}
	}
	if s := spec.Shape; s.given {
		if err := cmp.Or(checkPoint(s.centre), checkSize(s.half.X), checkSize(s.half.Y), checkSize(s.half.Z)); err != nil {
			return about("Shape has a measure that", err)
		}
		if !s.box && s.half.Z < s.half.X {
			return about("Shape", fmt.Errorf("is a capsule %v tall; it must be at least twice its radius", 2*s.half.Z))
		}
		t.Shape, t.ownShape = s.row(), true
	}
	if spec.Rig != "" {
		t.Rig, t.Clip = spec.Rig, ""
	}
	if t.Clip = cmp.Or(spec.Clip, t.Clip); t.Rig == "" && t.Clip == "" {
		return nil
	}
	rig, err := among(t.Rig, b.rigs)
	if err != nil || t.Clip == "" {
		return about("Rig", err)
	}
	_, err = among(t.Clip, rig.clips)
	return about("Clip", err)
}
