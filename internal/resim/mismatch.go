package resim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sametick/sametick/internal/value"
)

// The codes of what this package finds.
const (
	CodeMismatch = "resim-mismatch"
	CodeHandle   = "script-state-handle"
	CodeNotPlain = "state-not-plain"
	CodeAlias    = "state-alias"
)

// Place is a part of a room, as its author would name it.
type Place struct {
	// Behavior is the one whose state it is. For an entity's own field it lists those on the entity.
	Behavior string `json:"behavior,omitempty"`
	Entity   string `json:"entity,omitempty"`
	Field    string `json:"field,omitempty"`
}

func (p Place) String() string {
	name := p.Field
	if p.Entity != "" {
		name = strings.TrimSpace(fmt.Sprintf("entity %q %s", p.Entity, name))
	}
	if p.Behavior != "" {
		name += " (behaviour " + p.Behavior + ")"
	}
	return name
}

// Mismatch is a tick that came out differently.
type Mismatch struct {
	Tick int
	Place
	// How says which run differed, and What says in what.
	How, What string
	// Stalled says that the watchdog stopped a run which had first been in time. The machine is then at fault, not the game.
	Stalled bool

	guest bool
}

// Advice says where to look.
func (m *Mismatch) Advice() string {
	if m.guest {
		return "keep all that changes in ctx.state, and each object in one place: nothing at module level or on this, and no branch on wallMs()"
	}
	if m.Behavior != "" {
		return "keep all that changes in ctx.State, and each object in one place: no package variable, captured variable, clock, map order or unseeded random number"
	}
	return "keep all that changes in the game's struct, and each object in one place: no package variable, scratch field, clock, map order or unseeded random number"
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("tick %d differs %s: %s; %s", m.Tick, m.How, m.What, m.Advice())
}

type difference struct {
	Place
	first, second string
}

// Compare names what most likely parts two runs of a tick that differ. Guest says that the game is a script.
func Compare(first, second Tick, how string, guest bool) *Mismatch {
	m := &Mismatch{Tick: second.Number, How: how, What: "the state is not the same", guest: guest}
	a, errA := parse(first.Snapshot)
	b, errB := parse(second.Snapshot)
	if first.Snapshot == nil || errA != nil || errB != nil {
		return m
	}
	// The random stream and the rewind history follow from the rest, and say least.
	own, engines := stateDifferences(a, b, guest)
	if found := slices.Concat(instanceDifferences(a, b), own, outputDifferences(first, second, a), engines); len(found) > 0 {
		m.Place, m.What = found[0].Place, fmt.Sprintf("%s was %s, and is now %s", found[0].Place, found[0].first, found[0].second)
	}
	return m
}

// instanceDifferences has those in the behaviours' own state first.
func instanceDifferences(a, b *picture) []difference {
	var inState, others []difference
	for _, first := range a.instances {
		i := slices.IndexFunc(b.instances, first.same)
		if i < 0 {
			continue
		}
		value.Diff("", first.node, b.instances[i].node, func(path, was, is string) {
			d := difference{Place{first.use, first.entity, strings.TrimPrefix(path, ".")}, was, is}
			if strings.HasPrefix(d.Field, "state") {
				inState = append(inState, d)
			} else {
				others = append(others, d)
			}
		})
	}
	return append(inState, others...)
}

var (
	entityPath = regexp.MustCompile(`^room\.entities\[("(?:[^"\\]|\\.)*")\]\.?(?:custom\.)?(.*)$`)
	keyedPath  = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*")\]\.?(.*)$`)
	eventPath  = regexp.MustCompile(`^events\[(\d+)\]`)
)

func stateDifferences(a, b *picture, guest bool) (own, engines []difference) {
	value.Diff("", &a.root, &b.root, func(path, was, is string) {
		path = strings.TrimPrefix(path, ".")
		d := difference{cmp.Or(a.entityAt(path), b.entityAt(path)), was, is}
		if d.Entity == "" {
			d.Field = ownPath(path, guest)
		}
		d.Behavior = cmp.Or(a.behaviorsOn(d.Entity), b.behaviorsOn(d.Entity))
		if d.Entity == "" && strings.HasPrefix(path, "room.") {
			engines = append(engines, d)
		} else {
			own = append(own, d)
		}
	})
	return own, engines
}

// entityAt finds the entity in a path: one of the room's, or one that a scene keeps under its id.
func (p *picture) entityAt(path string) Place {
	parts := entityPath.FindStringSubmatch(path)
	ofRoom := parts != nil
	if !ofRoom {
		parts = keyedPath.FindStringSubmatch(path)
	}
	if parts == nil {
		return Place{}
	}
	if id, err := strconv.Unquote(parts[1]); err == nil && (ofRoom || p.behaviorsOn(id) != "") {
		return Place{Entity: id, Field: parts[2]}
	}
	return Place{}
}

// ownPath spells a snapshot's path as a game's author would. A script's has its
// state, shared and private data under one more name.
func ownPath(path string, guest bool) string {
	if guest {
		return strings.TrimPrefix(path, "state.")
	}
	return path
}

func outputDifferences(first, second Tick, state *picture) (found []difference) {
	var sides [2]value.Node
	for i, output := range [][]byte{first.Output, second.Output} {
		if output == nil {
			output, _ = encodeOutput(nil, nil) // it is plain
		}
		sides[i], _ = value.Parse(output, value.StateDepth) // Observe wrote it
	}
	value.Diff("", &sides[0], &sides[1], func(path, was, is string) {
		d := difference{Place{Field: strings.TrimPrefix(path, ".")}, was, is}
		if parts := eventPath.FindStringSubmatch(d.Field); parts != nil {
			i, _ := strconv.Atoi(parts[1])
			for side, text := range []*string{&d.first, &d.second} {
				if events := sides[side].Member("events").Items(); i < len(events) {
					*text += fmt.Sprintf(" (the event %q)", events[i].Member("name").Text())
					d.Place = state.bySource(events[i].Member("source").Text(), d.Field)
				}
			}
		}
		found = append(found, d)
	})
	return found
}

// bySource places an event. Its source may be an entity's id, or a scene's entity/behaviour/name.
func (p *picture) bySource(source, field string) Place {
	for _, i := range p.instances {
		if entity, _, found := strings.Cut(source, "/"+i.use+"/"); found {
			return Place{i.use, entity, field}
		}
	}
	if on := p.behaviorsOn(source); on != "" || p.entity(source) != nil {
		return Place{on, source, field}
	}
	return Place{Field: field}
}
