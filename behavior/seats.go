package behavior

import (
	"cmp"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// Seat is a seat with someone in it. It is also the data of [PlayerJoined] and [PlayerLeft].
type Seat struct {
	// Player is the seat's number, from 1.
	Player int
	// ID is the room's for them.
	ID string
	// Name is their own text. Show it as text.
	Name string
	// Entity is the id of the seat's figure, or empty.
	Entity string
}

type seatRecord struct {
	Player int
	ID     string
	// Waiting says that it is not filled yet, under JoinByPress.
	Waiting bool
	preset.Input
	// Pressed and Released are the bits that went down and up in this tick.
	Pressed, Released uint32
	Axes              [field.MaxAxes]float32
}

// record counts a press in any of a tick's inputs. Under authority there may be several.
func (r *seatRecord) record(input *room.Input) {
	r.Pressed |= input.Buttons &^ r.Buttons
	r.Released |= r.Buttons &^ input.Buttons
	r.Input, r.Axes = input.Controls(), input.Axes
}

func (g *game) seatHeldBy(p *room.Player) *seatRecord {
	if seat := g.seatAt(p.Seat); seat != nil && seat.ID == p.ID {
		return seat
	}
	return nil
}

func (g *game) seatAt(player int) *seatRecord {
	for i := range g.Seats {
		if g.Seats[i].Player == player {
			return &g.Seats[i]
		}
	}
	return nil
}

// filledSeat is nil if nobody is in it.
func (g *game) filledSeat(player int) *seatRecord {
	if seat := g.seatAt(player); seat != nil && !seat.Waiting {
		return seat
	}
	return nil
}

// holderOf is the player in a filled seat, or nil.
func (s *stage) holderOf(player int) *room.Player {
	if seat := s.game.filledSeat(player); seat != nil {
		return s.room.Player(seat.ID)
	}
	return nil
}

func (s *stage) addSeat(p *room.Player) {
	s.game.Seats = append(s.game.Seats, seatRecord{Player: p.Seat, ID: p.ID, Waiting: true})
	slices.SortFunc(s.game.Seats, func(a, b seatRecord) int { return cmp.Compare(a.Player, b.Player) })
}

func (s *stage) fillSeat(player int) {
	s.game.seatAt(player).Waiting = false
	s.bindSeat(player)
}

func (s *stage) emptySeat(player int) {
	s.announce(PlayerLeft, player)
	s.game.Seats = slices.DeleteFunc(s.game.Seats, func(seat seatRecord) bool { return seat.Player == player })
	s.bindSeat(player)
	if figure := s.figureOf(player); figure != nil && !figure.record().Scripted {
		figure.SetVelocity(Vec3{}) // nothing steps it now, so pages must not
	}
}

func (s *stage) figureOf(player int) *Entity { return s.byID[s.game.Figures[player-1]].live() }

// bindSeat gives a seat's player its figure as their body, if the seat drives it, and tells pages who sits where.
func (s *stage) bindSeat(player int) {
	holder, figure, view := s.holderOf(player), s.figureOf(player), s.view()
	driven := holder != nil && figure != nil && !figure.record().Scripted
	if driven {
		figure.Owner = holder.ID
	} else if figure != nil {
		figure.Owner = ""
	}
	view.Seats = slices.DeleteFunc(view.Seats, func(seat Seat) bool { return seat.Player == player })
	if holder == nil {
		return
	}
	holder.Viewpoint, holder.Frozen = s.game.Figures[player-1], driven && figure.record().Off
	view.Seats = append(view.Seats, Seat{player, holder.ID, holder.Name, holder.Viewpoint})
	slices.SortFunc(view.Seats, func(a, b Seat) int { return cmp.Compare(a.Player, b.Player) })
}

func (s *stage) announce(event string, player int) {
	for _, seat := range s.game.View.Seats {
		if seat.Player == player {
			s.queue = append(s.queue, Event{Name: event, data: seat})
		}
	}
}

// Players are the scene's seats.
type Players struct{ stage *stage }

// List returns the seats that are filled, in order.
func (v Players) List() []Seat {
	return v.stage.finder.seats.hand(v.stage.game.View.Seats...)
}

// Input is any seat's. It is all 0 for an empty one.
func (v Players) Input(player int) Input {
	require("Players.Input: the player", v.stage.checkSeat(player))
	return v.stage.inputOf(player)
}

func (s *stage) checkSeat(player int) error {
	return checkNumber(float64(player), 1, float64(len(s.game.Figures)))
}

// Input is a seat's controls on this tick. The stick is as it was sent: MoveX is forward and MoveY
// is left. Turned has it in the world's axes. Yaw and Pitch are the view's, as recorded with it.
type Input struct {
	preset.Input
	pressed, released uint32
	axes              [field.MaxAxes]float32
	names             []string
}

func (s *stage) inputOf(player int) Input {
	in := Input{names: s.plan.config.Inputs}
	if seat := s.game.filledSeat(player); seat != nil {
		in.Input, in.pressed, in.released, in.axes = seat.Input, seat.Pressed, seat.Released, seat.Axes
	}
	return in
}

// Held says whether any of these buttons is down.
func (in Input) Held(buttons uint32) bool { return in.Buttons&buttons != 0 }

// Pressed says whether any of them went down in this tick.
func (in Input) Pressed(buttons uint32) bool { return in.pressed&buttons != 0 }

// Released says whether any of them went up in this tick.
func (in Input) Released(buttons uint32) bool { return in.released&buttons != 0 }

// Axis reads one of Config.Inputs.
func (in Input) Axis(name string) float32 {
	i := slices.Index(in.names, name)
	if i < 0 {
		require("Axis: the name", unknown(name, in.names))
	}
	return in.axes[i]
}
