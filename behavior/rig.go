package behavior

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/field"
)

// Quat is a rotation: x, y, z and w.
type Quat [4]float64

// Rig is bones, and their keyframed clips by name.
type Rig struct {
	Bones []Bone
	Clips map[string]Clip
}

// Bone is given at rest, from its parent.
type Bone struct {
	Name string
	// Parent is a bone earlier in the list. Without one it hangs from the entity, whose forward is +x.
	Parent   string
	Position Vec3
	// Rotation is none if it is left out.
	Rotation Quat
}

// Clip moves bones. Its keys blend in a straight line.
type Clip struct {
	// Duration is in seconds.
	Duration float64
	// Loop starts it again at its end. Otherwise it holds its last pose.
	Loop bool
	// Tracks are by bone.
	Tracks map[string]Track
}

// Track has keys in order of time: seconds, x, y and z, and for a rotation also w.
type Track struct {
	Position [][4]float64
	Rotation [][5]float64
}

// Pose is a bone in the world.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// skeleton is a checked Rig.
type skeleton struct {
	bones map[string]*joint
	clips map[string]*motion
}

type joint struct {
	parent *joint
	rest   Pose
}

type motion struct {
	duration             float64
	loop                 bool
	positions, rotations map[*joint][]key
}

// key has a position in the first three numbers, or a rotation.
type key struct {
	time  float64
	value Quat
}

func readRig(rig Rig) (*skeleton, error) {
	s := &skeleton{map[string]*joint{}, map[string]*motion{}}
	for i, bone := range rig.Bones {
		j := &joint{rest: Pose{Position: bone.Position}}
		var badParent, badTurn error
		if bone.Parent != "" {
			j.parent, badParent = among(bone.Parent, s.bones)
		}
		j.rest.Rotation, badTurn = readTurn(cmp.Or(bone.Rotation, Quat{0, 0, 0, 1}))
		err := cmp.Or(about("Name", checkName(bone.Name)), about("Parent", badParent), about("Position", checkPoint(bone.Position)), about("Rotation", badTurn))
		if err == nil && s.bones[bone.Name] != nil {
			err = about("Name", fmt.Errorf("is %q, which is taken", bone.Name))
		}
		if err != nil {
			return nil, fieldf("Bones[%d].%w", i, err)
		}
		s.bones[bone.Name] = j
	}
	for _, name := range slices.Sorted(maps.Keys(rig.Clips)) {
		m, err := s.readClip(rig.Clips[name])
		if err != nil {
			return nil, fieldf("Clips[%q].%w", name, err)
		}
		s.clips[name] = m
	}
	return s, nil
}

func (s *skeleton) readClip(clip Clip) (*motion, error) {
	if err := checkNumber(clip.Duration, 0.001, field.MaxMagnitude); err != nil {
		return nil, about("Duration", err)
	}
	m := &motion{clip.Duration, clip.Loop, map[*joint][]key{}, map[*joint][]key{}}
	for _, name := range slices.Sorted(maps.Keys(clip.Tracks)) {
		j, err := among(name, s.bones)
		if err != nil {
			return nil, about("Tracks has a bone that", err)
		}
		for i, k := range clip.Tracks[name].Position {
			if err := cmp.Or(checkPoint(Vec3{X: k[1], Y: k[2], Z: k[3]}), m.add(m.positions, j, key{k[0], Quat{k[1], k[2], k[3]}})); err != nil {
				return nil, fieldf("Tracks[%q].Position[%d] %w", name, i, err)
			}
		}
		for i, k := range clip.Tracks[name].Rotation {
			turn, err := readTurn(Quat(k[1:]))
			if err = cmp.Or(err, m.add(m.rotations, j, key{k[0], turn})); err != nil {
				return nil, fieldf("Tracks[%q].Rotation[%d] %w", name, i, err)
			}
		}
	}
	return m, nil
}

func (m *motion) add(tracks map[*joint][]key, j *joint, next key) error {
	last := 0.0
	if keys := tracks[j]; len(keys) > 0 {
		last = keys[len(keys)-1].time
	}
	tracks[j] = append(tracks[j], next)
	return about("has a time that", checkNumber(next.time, last, m.duration))
}

func readTurn(q Quat) (Quat, error) {
	if square := q.dot(q); !(square > 0) || math.IsInf(square, 1) {
		return q, errors.New("must be a rotation, which is finite and not all 0")
	}
	return q.unit(), nil
}

// mul keeps a product from being fused with a sum.
func mul(a, b float64) float64 { return float64(a * b) }

func (q Quat) dot(r Quat) float64 {
	return mul(q[0], r[0]) + mul(q[1], r[1]) + mul(q[2], r[2]) + mul(q[3], r[3])
}

func (q Quat) unit() Quat {
	length := math.Sqrt(q.dot(q))
	return Quat{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

// sample blends the keys around a time. A rotation goes the short way round.
func sample(keys []key, time float64, turns bool) Quat {
	next := 0
	for next < len(keys) && keys[next].time <= time {
		next++
	}
	from := keys[max(0, next-1)]
	if next == 0 || next == len(keys) {
		return from.value
	}
	to, sign := keys[next], 1.0
	if turns && from.value.dot(to.value) < 0 {
		sign = -1
	}
	part, blend := (time-from.time)/(to.time-from.time), from.value
	for i, n := range from.value {
		blend[i] = n + mul(mul(sign, to.value[i])-n, part)
	}
	if turns {
		return blend.unit()
	}
	return blend
}

// within takes a pose that is given from a parent's to where the parent's is given from.
func (p Pose) within(parent Pose) Pose {
	x, y, z, w := parent.Rotation[0], parent.Rotation[1], parent.Rotation[2], parent.Rotation[3]
	a, b, c, d := p.Rotation[0], p.Rotation[1], p.Rotation[2], p.Rotation[3]
	across := func(v Vec3) Vec3 {
		return Vec3{X: mul(y, v.Z) - mul(z, v.Y), Y: mul(z, v.X) - mul(x, v.Z), Z: mul(x, v.Y) - mul(y, v.X)}
	}
	t := across(p.Position).Scale(2)
	return Pose{parent.Position.Add(p.Position.Add(t.Scale(w)).Add(across(t))), Quat{
		mul(w, a) + mul(x, d) + mul(y, c) - mul(z, b),
		mul(w, b) - mul(x, c) + mul(y, d) + mul(z, a),
		mul(w, c) + mul(x, b) - mul(y, a) + mul(z, d),
		mul(w, d) - mul(x, a) - mul(y, b) - mul(z, c),
	}}
}

// pose takes nil for no clip.
func (j *joint) pose(m *motion, time float64, root Pose) Pose {
	own := j.rest
	if j.parent != nil {
		root = j.parent.pose(m, time, root)
	}
	if m == nil {
		return own.within(root)
	}
	if keys := m.positions[j]; keys != nil {
		at := sample(keys, time, false)
		own.Position = Vec3{X: at[0], Y: at[1], Z: at[2]}
	}
	if keys := m.rotations[j]; keys != nil {
		own.Rotation = sample(keys, time, true)
	}
	return own.within(root)
}
