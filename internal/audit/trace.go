package audit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/sametick/sametick/internal/netcode/relay"
)

const (
	poseNumbers = 7
	bodyNumbers = poseNumbers + 6
	// slack keeps rounding from picking the frame before, in seconds.
	slack = 1e-6
)

// Trace is recorded motion, which each peer loops from its own offset.
type Trace struct {
	layout relay.Layout
	times  []float64
	frames []*relay.State
}

// ReadTrace reads a frame from each line that is not blank. An error starts with the file and the line.
func ReadTrace(name string, lines *bufio.Scanner) (*Trace, error) {
	t, number := &Trace{}, 1
	for ; lines.Scan(); number++ {
		// Files that were joined have a byte-order mark in their midst.
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(text) == 0 {
			continue
		}
		if err := t.add(text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is too long; put one frame on each line", name, number)
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	case len(t.frames) == 0:
		return nil, fmt.Errorf(`%s:1: there are no frames; each line must be an object with "t", "root", "bodies" and "anchors"`, name)
	}
	return t, nil
}

func (t *Trace) add(text []byte) error {
	// The pointers tell null from 0.
	var line struct {
		T               *float64
		Root            []*float64
		Bodies, Anchors [][]*float64
	}
	err := json.Unmarshal(text, &line)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // whose own text names Go's types
		return fmt.Errorf(`found %s where it does not fit; a frame is an object with the number "t", the row of numbers "root", and the lists of rows "bodies" and "anchors"`, wrong.Value)
	} else if err != nil {
		return fmt.Errorf("the line must be one JSON object: %w", err)
	}
	if line.T == nil || math.Abs(*line.T) > 1e12 {
		return errors.New(`"t" must be the frame's time in seconds, within ±1e12`)
	}
	if last := len(t.times) - 1; last < 0 {
		t.layout = relay.Layout{Bodies: len(line.Bodies), Anchors: len(line.Anchors)}
	} else if *line.T <= t.times[last] {
		return fmt.Errorf(`"t" is %v; it must be later than the frame before, at %v`, *line.T, t.times[last])
	}
	if err := t.layout.Check(); err != nil {
		return err
	}
	if len(line.Bodies) != t.layout.Bodies || len(line.Anchors) != t.layout.Anchors {
		return fmt.Errorf("there are %d bodies and %d anchors; the first frame has %d and %d", len(line.Bodies), len(line.Anchors), t.layout.Bodies, t.layout.Anchors)
	}
	state := t.layout.NewState()
	root, err := readRow(line.Root, poseNumbers)
	if err != nil {
		return fmt.Errorf(`"root" %w`, err)
	}
	state.Root = root.Pose
	for i, row := range line.Bodies {
		if state.Bodies[i], err = readRow(row, bodyNumbers); err != nil {
			return fmt.Errorf("body %d %w", i, err)
		}
	}
	for i, row := range line.Anchors {
		anchor, err := readRow(row, poseNumbers)
		if err != nil {
			return fmt.Errorf("anchor %d %w", i, err)
		}
		state.Anchors[i] = anchor.Pose
	}
	t.times, t.frames = append(t.times, *line.T), append(t.frames, state)
	return t.layout.CheckState(state)
}

func readRow(row []*float64, length int) (relay.Body, error) {
	if len(row) != length {
		return relay.Body{}, fmt.Errorf("has %d numbers; it must have %d", len(row), length)
	}
	var v [bodyNumbers]float64
	for i, number := range row {
		if number == nil {
			return relay.Body{}, errors.New("has a null; it must have only numbers")
		}
		v[i] = *number
	}
	if size := math.Hypot(math.Hypot(v[3], v[4]), math.Hypot(v[5], v[6])); math.Abs(size-1) > 0.1 {
		return relay.Body{}, fmt.Errorf("has a rotation of length %.3g; it must be a unit quaternion, x y z w", size)
	}
	return relay.Body{Pose: relay.Pose{Position: relay.Vec(v[:3]), Rotation: relay.Quat(v[3:7])}, Velocity: relay.Vec(v[7:10]), Spin: relay.Vec(v[10:])}, nil
}

// Layout is that of the first frame.
func (t *Trace) Layout() relay.Layout { return t.layout }

// At gives the last frame that is due. Going round counts as a teleport.
func (t *Trace) At(peer int, seconds float64, state *relay.State) {
	first := t.times[0]
	length := t.times[len(t.times)-1] - first + relay.BodyPeriod.Seconds()
	seconds += t.times[peer*len(t.times)/peers] - first + slack
	within := math.Mod(seconds, length)
	frame := t.frames[sort.Search(len(t.times), func(i int) bool { return t.times[i]-first > within })-1]
	state.Root, state.Jumps = frame.Root, uint8(int(seconds/length))
	copy(state.Bodies, frame.Bodies)
	copy(state.Anchors, frame.Anchors)
}
