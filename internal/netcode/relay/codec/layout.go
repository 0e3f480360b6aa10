// Package codec turns an actor's state into whole numbers, and packs those as
// differences from a baseline. Between the words and the bits it uses only
// integers that JavaScript holds exactly. docs/protocol-relay.md is the standard.
package codec

import "fmt"

// Vec is x, y and z. Quat is a rotation as x, y, z and w; all zeros mean none.
type (
	Vec  = [3]float64
	Quat = [4]float64
)

// Pose is a position in metres and a rotation.
type Pose struct {
	Position Vec
	Rotation Quat
}

// Body is one rigid part of an actor, in world space.
type Body struct {
	Pose
	Velocity Vec  // metres a second
	Spin     Vec  // radians a second
	Disabled bool // it takes no part in collisions
}

// State is one actor at one moment.
type State struct {
	Root  Pose
	Flags uint32 // the game's own, such as whether the figure is a ragdoll
	// Jumps changes with each teleport, so that nobody draws the way between.
	Jumps   uint8
	Bodies  []Body
	Anchors []Pose // what only the picture needs, such as joints relative to their parents
}

// MaxParts is the most bodies, and the most anchors, of a layout.
const MaxParts = 128

// Layout is the shape of every actor in a game.
type Layout struct{ Bodies, Anchors int }

// Check says what is out of range, if anything.
func (l Layout) Check() error {
	if min(l.Bodies, l.Anchors) < 0 || max(l.Bodies, l.Anchors) > MaxParts {
		return fmt.Errorf("the layout has %d bodies and %d anchors; each must be from 0 to %d", l.Bodies, l.Anchors, MaxParts)
	}
	return nil
}

// NewState returns a state of this shape.
func (l Layout) NewState() *State {
	return &State{Bodies: make([]Body, l.Bodies), Anchors: make([]Pose, l.Anchors)}
}

// Kind says what a group holds.
type Kind int

// The kinds, in the order of their priority.
const (
	Bodies Kind = iota
	Anchors
)

// These many fit a packet, whatever their values.
const (
	maxBodyRows   = 33
	maxAnchorRows = 48
)

// Group is a run of bodies or of anchors that decodes without any other.
type Group struct {
	Kind        Kind
	First, Rows int
}

// Groups splits the layout evenly, bodies first. There is always a group of
// bodies, since those carry the root.
func (l Layout) Groups() (groups []Group) {
	split := func(kind Kind, parts, count int) {
		for i := range count {
			first := i * parts / count
			groups = append(groups, Group{kind, first, (i+1)*parts/count - first})
		}
	}
	split(Bodies, l.Bodies, max(1, (l.Bodies+maxBodyRows-1)/maxBodyRows))
	split(Anchors, l.Anchors, (l.Anchors+maxAnchorRows-1)/maxAnchorRows)
	return groups
}

// A group's words are its head, and then its columns, each with a word a row.
// A pose is seven words: the position, and the rotation's index and three components.
const (
	poseWords = 7
	indexWord = 3

	// The head of a group of bodies is the root's pose and these. Anchors have none.
	flagsWord = poseWords
	jumpsWord = poseWords + 1
	headWords = poseWords + 2

	// A body's velocities come before its pose, because they predict it.
	spinColumn     = 3
	disabledColumn = 6
	bodyPoseColumn = 7

	// MaxWords is the most words of any group.
	MaxWords = headWords + maxBodyRows*(bodyPoseColumn+poseWords)
)

func (g Group) head() int {
	if g.Kind == Bodies {
		return headWords
	}
	return 0
}

func (g Group) poseColumn() int {
	if g.Kind == Bodies {
		return bodyPoseColumn
	}
	return 0
}

func (g Group) columns() int { return g.poseColumn() + poseWords }

// Words is how many words the group has.
func (g Group) Words() int { return g.at(g.columns(), 0) }

func (g Group) at(column, row int) int { return g.head() + column*g.Rows + row }

func (g Group) column(words []int32, c int) []int32 { return words[g.at(c, 0):g.at(c+1, 0)] }
