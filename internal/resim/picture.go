package resim

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/internal/value"
)

// picture is a parsed snapshot.
type picture struct {
	root      value.Node
	instances []instance
}

// instance is one behaviour on one entity.
type instance struct {
	use, entity string
	nth         int // of that behaviour on that entity
	path        string
	node        *value.Node
}

func (i instance) same(other instance) bool {
	return i.use == other.use && i.entity == other.entity && i.nth == other.nth
}

func parse(snapshot []byte) (*picture, error) {
	root, err := value.Parse(snapshot, value.StateDepth)
	p := &picture{root: root}
	if root.Member("room") == nil { // it is the game's state alone
		p.collect(&root, "state", map[[2]string]int{})
	} else if state := root.Member("state"); state != nil {
		p.collect(state, "state", map[[2]string]int{})
	}
	return p, err
}

// collect finds the instances by their members, wherever a scene keeps them.
func (p *picture) collect(n *value.Node, path string, seen map[[2]string]int) {
	use, entity := n.Member("use"), n.Member("entity")
	if use != nil && entity != nil && n.Member("state") != nil && use.Kind() == value.Text && entity.Kind() == value.Text {
		key := [2]string{use.Text(), entity.Text()}
		p.instances = append(p.instances, instance{key[0], key[1], seen[key], path, n})
		seen[key]++
		return
	}
	items, keys := n.Items(), n.Keys()
	for i := range items {
		switch {
		case items[i].Kind() < value.Array:
		case n.Kind() == value.Object:
			p.collect(&items[i], path+"."+keys[i], seen)
		default:
			p.collect(&items[i], fmt.Sprintf("%s[%d]", path, i), seen)
		}
	}
}

func (p *picture) behaviorsOn(entity string) string {
	var names []string
	for _, i := range p.instances {
		if i.entity == entity && i.nth == 0 {
			names = append(names, i.use)
		}
	}
	return strings.Join(names, ", ")
}

func (p *picture) entities() []value.Node { return p.root.Member("room").Member("entities").Items() }

func (p *picture) entity(id string) *value.Node {
	all := p.entities()
	if i := slices.IndexFunc(all, func(e value.Node) bool { return e.Member("id").Text() == id }); i >= 0 {
		return &all[i]
	}
	return nil
}

// Dump is part of a snapshot, to be written as JSON.
type Dump struct {
	Behaviors []json.RawMessage `json:"behaviors"`
	Entities  []json.RawMessage `json:"entities"`
	// State is the game's own, and is left out when a behaviour or an entity was asked for.
	State json.RawMessage `json:"state,omitempty"`
}

// DumpOf picks the instances of a behaviour on an entity out of a room's snapshot, with their entities.
// An empty name stands for any, and one that is not there is an error.
func DumpOf(snapshot []byte, behavior, entity string) (Dump, error) {
	d := Dump{Behaviors: []json.RawMessage{}, Entities: []json.RawMessage{}}
	p, err := parse(snapshot)
	if err != nil {
		return d, err
	}
	var inUse []string
	chosen := map[string]bool{}
	for _, i := range p.instances {
		if entity != "" && i.entity != entity {
			continue
		}
		if !slices.Contains(inUse, i.use) {
			inUse = append(inUse, i.use)
		}
		if behavior == "" || i.use == behavior {
			d.Behaviors, chosen[i.entity] = append(d.Behaviors, i.node.AppendJSON(nil)), true
		}
	}
	for _, e := range p.entities() {
		if id := e.Member("id").Text(); chosen[id] || id == entity || behavior+entity == "" {
			d.Entities = append(d.Entities, e.AppendJSON(nil))
		}
	}
	switch {
	case entity != "" && len(inUse)+len(d.Entities) == 0:
		return d, fmt.Errorf("there is no entity %.80q", entity)
	case behavior != "" && len(inUse) == 0:
		return d, fmt.Errorf("there is no behaviour %.80q, nor any other; leave system out", behavior)
	case behavior != "" && len(d.Behaviors) == 0:
		return d, fmt.Errorf("there is no behaviour %.80q there; %s", behavior, suggest.Hint(fmt.Sprintf("%.80s", behavior), inUse))
	case behavior+entity == "":
		d.State = p.root.Member("state").AppendJSON(nil)
	}
	return d, nil
}
