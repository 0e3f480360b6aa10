package behavior

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/sametick/sametick/room"
)

const (
	// hudScreen is always at the bottom of the stack.
	hudScreen = "hud"
	// maxShared is a room's limit, in bytes.
	maxShared = 64 << 10
)

// Shared is a scene's shared data, for a client to decode. It is room state, so it rolls
// back, and a late joiner has it.
type Shared struct {
	HUD     StockHUD
	Screens map[string]*Screen
	// Stack is the screens to show, from the bottom. The first is always hud.
	Stack []string
	Seats []Seat
	// Animations are by entity id.
	Animations map[string]Playing
	// Data is what [Page.Set] wrote.
	Data map[string]room.Data
}

// StockHUD is what [HUD] wrote, with its texts looked up. What is not shown is nil or empty.
type StockHUD struct {
	Score *float64 `json:",omitzero"`
	// Timer is in seconds. It does not count by itself.
	Timer     *float64 `json:",omitzero"`
	Objective string   `json:",omitzero"`
	// Slots each hold a string or a float64.
	Slots map[string]any
}

func (b *blueprint) firstView() Shared {
	view := Shared{
		HUD: StockHUD{Slots: map[string]any{}}, Screens: map[string]*Screen{}, Stack: []string{hudScreen}, Seats: []Seat{},
		Animations: map[string]Playing{}, Data: map[string]room.Data{},
	}
	for _, screen := range b.screens {
		screen.Root = screen.Root.clone()
		view.Screens[screen.Name] = &screen
	}
	return view
}

// view is for writing.
func (s *stage) view() *Shared {
	s.viewChanged = true
	return &s.game.View
}

// shareView puts a view that cannot be sent back as it was.
func (s *stage) shareView() {
	if !s.viewChanged {
		return
	}
	g := s.game
	s.viewChanged = false
	encoded, err := s.encoder.Append(s.encoded[:0], &g.View)
	if s.encoded = encoded; err == nil {
		g.Shared = append(g.Shared[:0], encoded...)
		return
	}
	seats := g.View.Seats
	g.View = s.plan.firstView()
	if len(g.Shared) > 0 {
		_ = g.Shared.Decode(&g.View) // it was encoded from there
	}
	g.View.Seats = seats
	s.fail(fmt.Errorf("the HUD, the screens and the page's data were put back as they were: %w", err), "")
}

func (b *blueprint) text(key string) string {
	if text, has := b.strings[key]; has {
		return text
	}
	return "[[" + key + "]]"
}

// HUD writes the stock HUD. A text is a key of the scene's Strings, and a missing one reads [[key]].
type HUD struct{ stage *stage }

func (v HUD) show(what string, shown **float64, n float64) {
	if require(what, checkSigned(n)); *shown == nil || **shown != n {
		*shown, v.stage.viewChanged = new(n), true
	}
}

// Score shows points.
func (v HUD) Score(points float64) {
	v.show("HUD.Score: the value", &v.stage.game.View.HUD.Score, points)
}

// Timer shows seconds.
func (v HUD) Timer(seconds float64) {
	v.show("HUD.Timer: the value", &v.stage.game.View.HUD.Timer, seconds)
}

// Objective shows a text.
func (v HUD) Objective(key string) {
	if text := v.stage.plan.text(key); text != v.stage.game.View.HUD.Objective {
		v.stage.view().HUD.Objective = text
	}
}

// SetText shows a text in a slot of the game's own.
func (v HUD) SetText(slot, key string) { setSlot(v.stage, slot, v.stage.plan.text(key)) }

// SetNumber shows a number in a slot of the game's own.
func (v HUD) SetNumber(slot string, n float64) {
	require("HUD.SetNumber: the value", checkSigned(n))
	setSlot(v.stage, slot, n)
}

func setSlot[Value comparable](s *stage, slot string, to Value) {
	require("the HUD's slot", checkName(slot))
	if was, has := s.game.View.HUD.Slots[slot].(Value); !has || was != to {
		s.view().HUD.Slots[slot] = to
	}
}

// Clear takes away what a slot shows, or the score, timer or objective of that name.
func (v HUD) Clear(slot string) {
	hud := &v.stage.view().HUD
	switch delete(hud.Slots, slot); slot {
	case "score":
		hud.Score = nil
	case "timer":
		hud.Timer = nil
	case "objective":
		hud.Objective = ""
	}
}

// Page is the game's own word to its pages.
type Page struct{ stage *stage }

// Emit sends an event to a seat, or with 0 to everyone. Its name starts with neither $ nor scene:.
func (v Page) Emit(player int, name string, data any) {
	if strings.HasPrefix(name, "$") || strings.HasPrefix(name, "scene:") {
		refusef("Page.Emit: the name is %.80q; it must start with neither $ nor scene:", name)
	}
	v.stage.tellPages(name, name, data, player)
}

// Set writes a copy of plain data to [Shared.Data]. Nil takes the key away.
func (v Page) Set(key string, data any) {
	s := v.stage
	require("Page.Set: the key", checkName(key))
	if data == nil {
		delete(s.view().Data, key)
		return
	}
	encoded, err := s.encoder.Append(s.encoded[:0], data)
	require("Page.Set: the data:", err)
	if s.encoded = encoded; !bytes.Equal(encoded, s.game.View.Data[key]) {
		s.view().Data[key] = bytes.Clone(encoded)
	}
}
