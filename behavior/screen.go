package behavior

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxNesting is of nodes. Each takes two levels of a message, and a page reads 32.
const maxNesting = 12

var nodeTypes = []string{"panel", "row", "column", "text", "button", "bar"}

// Screen is a tree of nodes that a page draws.
type Screen struct {
	// Format is 1, which is also the default.
	Format int
	// Name has no colon. A screen named hud takes the stock HUD's place.
	Name string `json:"screen"`
	// ClickThrough says that it catches no input.
	ClickThrough bool `json:",omitzero"`
	Root         Node
}

// Node is a part of a screen.
type Node struct {
	// Type is panel, row or column, which hold children, or text, button or bar.
	Type string
	// ID is for [UI.Node].
	ID string `json:",omitzero"`
	// Text is a key of the scene's Strings, unless Data.Literal is set. A page receives the text itself.
	Text string `json:",omitzero"`
	// Value is how full a bar is, from 0 to 1.
	Value float64 `json:",omitzero"`
	// Visible is true unless it is given.
	Visible  *bool `json:",omitzero"`
	Disabled bool  `json:",omitzero"`
	// Color and Class are for the page's styles.
	Color string `json:",omitzero"`
	Class string `json:",omitzero"`
	// Command is what a button has the page send.
	Command  string   `json:",omitzero"`
	Data     NodeData `json:",omitzero"`
	Children []Node   `json:",omitzero"`
}

// NodeData is how a node's text is read.
type NodeData struct {
	// Literal shows it as it is.
	Literal bool
}

func (n Node) clone() Node {
	if n.Visible != nil {
		n.Visible = new(*n.Visible)
	}
	n.Children = slices.Clone(n.Children)
	for i := range n.Children {
		n.Children[i] = n.Children[i].clone()
	}
	return n
}

func (b *blueprint) textOn(n *Node, text string) string {
	if n.Data.Literal || text == "" {
		return text
	}
	return b.text(text)
}

// readScreen returns a copy, with its texts looked up.
func (b *blueprint) readScreen(screen Screen) (Screen, error) {
	switch err := checkName(screen.Name); {
	case err != nil:
		return screen, about("Name", err)
	case strings.Contains(screen.Name, ":"):
		return screen, about("Name", fmt.Errorf("is %q; it must have no colon", screen.Name))
	case screen.Format != 0 && screen.Format != 1:
		return screen, about("Format", fmt.Errorf("is %d; it must be 1", screen.Format))
	}
	screen.Format = 1
	err := b.readNode(&screen.Root, "Root", 1, map[string]bool{})
	return screen, err
}

// readNode leaves the node with memory of its own.
func (b *blueprint) readNode(n *Node, path string, depth int, ids map[string]bool) error {
	switch {
	case depth > maxNesting:
		return about("Root", fmt.Errorf("has nodes nested over %d deep", maxNesting))
	case !slices.Contains(nodeTypes, n.Type):
		return about(path+".Type", unknown(n.Type, nodeTypes))
	case n.ID != "" && ids[n.ID]:
		return fmt.Errorf("%s.ID is %q, which another node of the screen has", path, n.ID)
	case checkSigned(n.Value) != nil:
		return about(path+".Value", checkSigned(n.Value))
	}
	if n.Visible != nil {
		n.Visible = new(*n.Visible)
	}
	ids[n.ID], n.Text, n.Children = true, b.textOn(n, n.Text), slices.Clone(n.Children)
	for i := range n.Children {
		if err := b.readNode(&n.Children[i], fmt.Sprintf("%s.Children[%d]", path, i), depth+1, ids); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) find(id string) *Node {
	if n.ID == id && id != "" {
		return n
	}
	for i := range n.Children {
		if found := n.Children[i].find(id); found != nil {
			return found
		}
	}
	return nil
}

func (n *Node) ids(found []string) []string {
	if n.ID != "" {
		found = append(found, n.ID)
	}
	for i := range n.Children {
		found = n.Children[i].ids(found)
	}
	return found
}

// UI is the screens, and the stack of those that show.
type UI struct{ stage *stage }

// Screen registers a screen, or replaces the one of its name.
func (v UI) Screen(screen Screen) {
	screen, err := v.stage.plan.readScreen(screen)
	require("UI.Screen:", err)
	v.stage.view().Screens[screen.Name] = &screen
}

func (v UI) screen(name string) *Screen {
	screen, err := among(name, v.stage.game.View.Screens)
	require("the screen", err)
	return screen
}

// Push shows a screen on top. One that is on the stack already stays where it is.
func (v UI) Push(screen string) {
	if stack := v.stage.game.View.Stack; !slices.Contains(stack, screen) {
		v.stage.view().Stack = append(stack, v.screen(screen).Name)
	}
}

// Pop takes away the screen of a name, or for "" the top one. The hud always stays.
func (v UI) Pop(screen string) {
	stack := v.stage.game.View.Stack
	at := len(stack) - 1
	if screen == hudScreen {
		return
	} else if screen != "" {
		at = slices.Index(stack, v.screen(screen).Name)
	}
	if at > 0 {
		v.stage.view().Stack = slices.Delete(stack, at, at+1)
	}
}

// Stack returns a copy of the stack, from the bottom.
func (v UI) Stack() []string { return slices.Clone(v.stage.game.View.Stack) }

// Node finds a node to change, by a name such as screen:node-id.
func (v UI) Node(name string) NodeWriter {
	screen, id, has := strings.Cut(name, ":")
	if !has {
		refusef("UI.Node: the name is %.80q; it must be screen:node-id", name)
	}
	root := &v.screen(screen).Root
	node := root.find(id)
	if node == nil {
		require("UI.Node: the id", unknown(id, root.ids(nil)))
	}
	return NodeWriter{v.stage, node}
}

// NodeWriter changes one node.
type NodeWriter struct {
	stage *stage
	node  *Node
}

func write[Value comparable](w NodeWriter, property *Value, to Value) {
	if *property != to {
		*property, w.stage.viewChanged = to, true
	}
}

// SetText takes a key of the scene's Strings, unless the node is literal.
func (w NodeWriter) SetText(text string) { write(w, &w.node.Text, w.stage.plan.textOn(w.node, text)) }

// SetNumber makes a whole number the text.
func (w NodeWriter) SetNumber(n int) { write(w, &w.node.Text, strconv.Itoa(n)) }

// SetValue fills a bar, from 0 to 1.
func (w NodeWriter) SetValue(share float64) {
	require("SetValue: the value", checkSigned(share))
	write(w, &w.node.Value, share)
}

// SetVisible shows or hides it.
func (w NodeWriter) SetVisible(on bool) {
	if w.node.Visible == nil {
		w.node.Visible = new(!on)
	}
	write(w, w.node.Visible, on)
}

// SetDisabled stops a button, or lets it work again.
func (w NodeWriter) SetDisabled(on bool) { write(w, &w.node.Disabled, on) }

// SetColor is for the page's styles.
func (w NodeWriter) SetColor(color string) { write(w, &w.node.Color, color) }

// SetClass is for the page's styles.
func (w NodeWriter) SetClass(class string) { write(w, &w.node.Class, class) }
