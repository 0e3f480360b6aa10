// Package room is the contract between a game and the engine, and the room that
// steps a game by frames.
//
// A game is a struct. Its fields are its state, and its methods are its hooks:
//
//	Config() Config                                       // the only one required
//	Setup(config *Config, options Data) error             // an error refuses the options
//	Init(ctx *Ctx)
//	OnAdmit(ctx *Ctx, player *Player) (refusal string)    // changes nothing
//	OnJoin(ctx *Ctx, player *Player)
//	OnLeave(ctx *Ctx, player *Player, reason LeaveReason)
//	OnInput(ctx *Ctx, player *Player, input Input)
//	OnCommand(ctx *Ctx, player *Player, name string, data Data)
//	OnMessage(ctx *Ctx, name string, data Data)           // from the host program
//	Step(ctx *Ctx)
//	OnClose(ctx *Ctx)                                     // before the last players leave
//
// State is plain data: numbers, strings, booleans, and structs, slices, maps and
// pointers of them, exported or not. The engine derives snapshot, restore, hash
// and diff from it. A field tagged `json:"-"` is scratch space, and no part of it.
//
// Two fields are sent to clients, as changes, in up to 64 KiB each. Shared goes to
// everyone. Private is a map by player id, and each entry goes to that player.
//
// A hook that panics is a fault: it is logged with its source line, and the tick
// goes on. A call that the engine refuses panics too, unless it is inside [Ctx.Try].
//
// A room has no clock, socket or goroutine. The same header and frames give the
// same bits on every machine.
package room

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/internal/value"
)

// Game is a pointer to a game's struct. The package's overview lists its other hooks.
type Game interface {
	// Config is asked before each round's Setup.
	Config() Config
}

// hooks are a game's methods. Those that it lacks are nil.
type hooks struct {
	Setup     func(*Config, Data) error
	Init      func(*Ctx)
	OnAdmit   func(*Ctx, *Player) string
	OnJoin    func(*Ctx, *Player)
	OnLeave   func(*Ctx, *Player, LeaveReason)
	OnInput   func(*Ctx, *Player, Input)
	OnCommand func(*Ctx, *Player, string, Data)
	OnMessage func(*Ctx, string, Data)
	Step      func(*Ctx)
	OnClose   func(*Ctx)
}

// hooksOf binds the hooks through interfaces, so that calls cost no reflection.
func hooksOf(game Game) (h hooks) {
	if g, ok := game.(interface{ Setup(*Config, Data) error }); ok {
		h.Setup = g.Setup
	}
	if g, ok := game.(interface{ OnAdmit(*Ctx, *Player) string }); ok {
		h.OnAdmit = g.OnAdmit
	}
	if g, ok := game.(interface{ OnMessage(*Ctx, string, Data) }); ok {
		h.OnMessage = g.OnMessage
	}
	if g, ok := game.(interface{ OnClose(*Ctx) }); ok {
		h.OnClose = g.OnClose
	}
	if g, ok := game.(interface{ Init(*Ctx) }); ok {
		h.Init = g.Init
	}
	if g, ok := game.(interface{ OnJoin(*Ctx, *Player) }); ok {
		h.OnJoin = g.OnJoin
	}
	if g, ok := game.(interface {
		OnLeave(*Ctx, *Player, LeaveReason)
	}); ok {
		h.OnLeave = g.OnLeave
	}
	if g, ok := game.(interface{ OnInput(*Ctx, *Player, Input) }); ok {
		h.OnInput = g.OnInput
	}
	if g, ok := game.(interface {
		OnCommand(*Ctx, *Player, string, Data)
	}); ok {
		h.OnCommand = g.OnCommand
	}
	if g, ok := game.(interface{ Step(*Ctx) }); ok {
		h.Step = g.Step
	}
	if guest, ok := game.(guest); ok {
		h.keepDeclared(guest)
	}
	return h
}

// checkGame refuses a game whose state cannot be restored, or that has a method
// which looks like a hook and would never run.
func checkGame(game Game) error {
	v := reflect.ValueOf(game)
	if game == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the game is nil; it must be a pointer to a struct, such as &Arena{}")
	}
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("a game must be a pointer to a struct, not a %T", game)
	}
	if err := value.Check(v.Type()); err != nil {
		return fmt.Errorf("the state of %T: %w", game, err)
	}
	wanted := reflect.TypeFor[hooks]()
	var names []string
	for f := range wanted.Fields() {
		names = append(names, f.Name)
	}
	for i := range v.NumMethod() {
		name, got := v.Type().Method(i).Name, v.Method(i).Type()
		hook, isHook := wanted.FieldByName(name)
		switch {
		case isHook && got != hook.Type:
			return fmt.Errorf("%T.%s is a %s; the hook is a %s", game, name, got, hook.Type)
		case !isHook && strings.HasPrefix(name, "On") && slices.Contains(slices.Collect(got.Ins()), reflect.TypeFor[*Ctx]()):
			return fmt.Errorf("%T has the unknown hook %s; %s", game, name, suggest.Hint(name, names))
		case !isHook:
			for hook := range wanted.Fields() {
				if got == hook.Type && !v.MethodByName(hook.Name).IsValid() && suggest.Near(name, hook.Name) {
					return fmt.Errorf("%T has the unknown hook %s; did you mean %q? If it is no hook, unexport it", game, name, hook.Name)
				}
			}
		}
	}
	return nil
}

// hookSource is where a hook is declared, as file:line.
func hookSource(game Game, hook string) string {
	if guest, ok := game.(guest); ok {
		source, _ := guest.Declares(hook)
		return source
	}
	// A method with a value receiver has only a generated wrapper on the pointer.
	method, ok := reflect.TypeOf(game).Elem().MethodByName(hook)
	if !ok {
		method, ok = reflect.TypeOf(game).MethodByName(hook)
	}
	if !ok {
		return ""
	}
	entry := method.Func.Pointer()
	file, line := runtime.FuncForPC(entry).FileLine(entry)
	return fmt.Sprintf("%s:%d", file, line)
}
