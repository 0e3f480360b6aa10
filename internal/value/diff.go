package value

import (
	"fmt"
	"slices"
	"strconv"
)

// absent stands for the side of a difference that lacks the part.
const absent = "nothing"

// Diff calls found for each part in which two values differ, with its path and
// both sides. Items that have an `id` are matched by it, and named by it.
func Diff(path string, a, b *Node, found func(path, a, b string)) {
	switch {
	case a == nil:
		found(path, absent, b.brief())
	case b == nil:
		found(path, a.brief(), absent)
	case a.tag == tagBytes && b.tag == tagBytes && a.text != b.text && len(a.text) > maxBrief/2:
		at := 0 // long ones, such as a codec's, would look alike when cut short
		for at < min(len(a.text), len(b.text)) && a.text[at] == b.text[at] {
			at++
		}
		show := func(text string) string { return fmt.Sprintf("%.8x at byte %d of %d", text[at:], at, len(text)) }
		found(path, show(a.text), show(b.text))
	case a.tag != b.tag || a.bits != b.bits || a.text != b.text:
		found(path, a.brief(), b.brief())
	default:
		diffParts(path, a, b, found)
	}
}

func diffParts(path string, a, b *Node, found func(path, a, b string)) {
	stepsA, partsA := a.parts()
	stepsB, partsB := b.parts()
	for _, step := range stepsA {
		Diff(path+step, partsA[step], partsB[step], found)
	}
	for _, step := range stepsB {
		if partsA[step] == nil {
			Diff(path+step, nil, partsB[step], found)
		}
	}
	stepsA = slices.DeleteFunc(stepsA, func(step string) bool { return partsB[step] == nil })
	stepsB = slices.DeleteFunc(stepsB, func(step string) bool { return partsA[step] == nil })
	for i := range stepsA {
		if stepsA[i] != stepsB[i] {
			found(path, stepsA[i]+" before "+stepsB[i], stepsB[i]+" before "+stepsA[i])
			return
		}
	}
}

// parts lists what a value holds, each under a different step of a path.
func (n *Node) parts() (steps []string, parts map[string]*Node) {
	parts = map[string]*Node{}
	add := func(step string, part *Node) {
		if parts[step] != nil {
			step += "#" + strconv.Itoa(len(steps))
		}
		steps, parts[step] = append(steps, step), part
	}
	for i := range n.entries() {
		key, item := n.entry(i)
		if n.tag == tagObject {
			add("."+key.text, item)
		} else {
			add("["+string(key.AppendJSON(nil))+"]", item)
		}
	}
	for i := 0; n.tag == tagArray && i < len(n.items); i++ {
		if id := n.items[i].Member("id"); id != nil && id.tag == tagString {
			add(fmt.Sprintf("[%q]", id.text), &n.items[i])
		} else {
			add(fmt.Sprintf("[%d]", i), &n.items[i])
		}
	}
	return steps, parts
}
