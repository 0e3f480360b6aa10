package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sametick/sametick/cli/internal/object"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

const maxButtons = 1<<24 - 1

// action is one line of an input file: a message, a leave, a command, or else an input.
type action struct {
	tick    int
	player  string
	leaves  bool
	command *room.Command
	message *room.Message
	input   room.Input
}

// actionLine is an action as it is written.
type actionLine struct {
	Tick    int             `json:"tick"`
	Player  string          `json:"player"`
	MoveX   float64         `json:"moveX"`
	MoveY   float64         `json:"moveY"`
	MoveZ   float64         `json:"moveZ"`
	Yaw     float64         `json:"yaw"`
	Pitch   float64         `json:"pitch"`
	Buttons int             `json:"buttons"`
	Command string          `json:"command"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data"`
	Leave   bool            `json:"leave"`
}

func parseAction(text []byte, axes []string) (action, error) {
	if !utf8.Valid(text) {
		return action{}, errors.New("the line is not UTF-8; save the file in that encoding")
	}
	var line actionLine
	var values [field.MaxAxes]float64
	var added []object.Member
	for i, name := range axes {
		added = append(added, object.Member{Key: name, Target: &values[i]})
	}
	keys, err := object.Decode(text, &line, added...)
	if err == nil {
		err = line.check(keys, axes)
	}
	if err != nil {
		return action{}, err
	}
	a := action{tick: line.Tick, player: line.Player, leaves: line.Leave, input: room.Input{
		MoveX: float32(line.MoveX), MoveY: float32(line.MoveY), MoveZ: float32(line.MoveZ),
		Yaw: float32(line.Yaw), Pitch: float32(line.Pitch), Buttons: uint32(line.Buttons),
	}}
	for i, v := range values {
		a.input.Axes[i] = float32(v)
	}
	isMessage := slices.Contains(keys, "message")
	if !isMessage && !slices.Contains(keys, "command") {
		return a, nil
	}
	if line.Data == nil {
		line.Data = json.RawMessage("null")
	}
	var data room.Data
	if err := data.UnmarshalJSON(line.Data); err != nil {
		return a, fmt.Errorf(`"data" must hold finite numbers, and be nested at most %d deep: %w`, value.MessageDepth, err)
	}
	if !isMessage {
		a.command = &room.Command{Name: line.Command, Data: data}
		return a, nil
	}
	var plain any
	if err := data.Decode(&plain); err != nil {
		return a, err
	}
	a.message = &room.Message{Name: line.Message, Data: data}
	_, err = match.NewMessage(line.Message, plain) // for a server's limits
	return a, err
}

func (l *actionLine) check(keys, axes []string) error {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(keys, name) })
	}
	isInput, isCommand := has("moveX", "moveY", "moveZ", "yaw", "pitch", "buttons") || has(axes...), has("command")
	switch {
	case !has("tick"):
		return errors.New(`the line has no "tick"; every line needs one, counted from 1`)
	case l.Tick < 1:
		return fmt.Errorf(`"tick" is %d; ticks count from 1`, l.Tick)
	case has("message") && (isInput || isCommand || has("player", "leave")):
		return errors.New(`a message comes from the host program, so its line has only "tick", "message" and "data"`)
	case has("message"):
	case !has("player"):
		return errors.New(`the line has no "player"; every line needs one, such as "a"`)
	case l.Player == "" || len(l.Player) > field.MaxName:
		return fmt.Errorf(`"player" is %d bytes long; it must be from 1 to %d`, len(l.Player), field.MaxName)
	case l.Buttons < 0 || l.Buttons > maxButtons:
		return fmt.Errorf(`"buttons" is %d; it must be from 0 to %d`, l.Buttons, maxButtons)
	case has("data") && !isCommand:
		return errors.New(`the line has "data" and no "command"; add the command's name`)
	case isInput && isCommand || l.Leave && (isInput || isCommand):
		return errors.New("a line is one input, one command or one leave; give each a line of its own")
	}
	return nil
}
