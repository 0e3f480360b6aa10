package sandbox

import (
	_ "embed" // for the session's code

	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/quickjs"
)

//go:embed session.ts
var sessionSource string

var sessionCode = compileOnce(sessionSource, "createSession")

// Bot is an instance of a bot's module, in one seat.
type Bot struct {
	game  game
	frame quickjs.Value // as in session.ts
}

// Fault is why a bot has stopped, and at which line of its source.
type Fault struct{ Message, Source string }

// NewBot returns a bot, which takes no memory until its first Frame.
func (p *Program) NewBot(session Session) *Bot {
	return &Bot{game: game{program: p, seat: &seat{Session: session, stops: map[topic]func(){}}}}
}

func (g *game) inspectBot() quickjs.Value {
	if p := g.program; g.js.ClassOf(g.module) != quickjs.Function {
		p.note(check.Error, "script-module", check.Position{}, "bot is "+g.js.Describe(g.module)+"; it must be a function of (session, random)")
	} else {
		p.hooks[step] = g.declaration(g.module).String()
	}
	return quickjs.Undefined
}

// Frame runs the bot's listeners and then the bot, and returns what they logged. After a fault it may only be released.
func (b *Bot) Frame(random func() float64) (logs []string, fault *Fault) {
	g := &b.game
	g.seat.random = random
	var failed *failure
	if g.js == nil {
		if failed = g.start(); failed == nil {
			failed = g.run(nil, g.program.longBudget(), b.sit)
		}
	}
	if failed == nil {
		failed = g.run(nil, g.program.options.Steps, func() quickjs.Value { return g.js.Call(b.frame, quickjs.Undefined) })
	}
	logs, g.logs, g.seat.heard = g.logs, nil, g.seat.heard[:0]
	if failed != nil {
		return logs, &Fault{failed.message, g.failure(failed, step).Source}
	}
	return logs, nil
}

func (b *Bot) sit() quickjs.Value {
	g := &b.game
	code, err := sessionCode()
	if err != nil {
		panic(err)
	}
	b.frame = g.check(g.js.Call(g.js.Hold(g.check(g.js.Run(code))), quickjs.Undefined, g.js.Hold(g.newNatives()), g.module))
	g.js.Tally()
	return quickjs.Undefined
}

// Release frees the bot's runtime, and lets go of its controls and its listeners.
func (b *Bot) Release() {
	b.game.Release()
	b.game.seat.letGo()
	for _, stop := range b.game.seat.stops {
		stop()
	}
}
