package twin

import (
	"cmp"
	"fmt"

	"github.com/sametick/sametick/behavior"
)

// The phases.
const (
	countdown = "countdown"
	playing   = "play"
	results   = "results"
)

const (
	countdownSeconds = 3
	// The next round starts after resultsSeconds, if nobody asks sooner.
	resultsSeconds = 20
)

type matchProps struct {
	Edge    float64
	Seconds int
}

type matchState struct {
	Phase  string
	Left   int        // ticks of the phase
	Scores [seats]int // from seat 1
}

// kill is the data of the event drone-down, which the match is sent.
type kill struct{ By, Points int }

type matchCtx = behavior.Ctx[matchState, matchProps]

// match is the seats, the clock and the score. It runs on confirmed ticks only, so none of them is ever taken back.
var match = &behavior.Behavior[matchState, matchProps]{
	Name:          "match",
	ConfirmedOnly: true,
	Init: func(ctx *matchCtx) {
		ctx.Page.Set("edge", ctx.Props.Edge)
		ctx.Page.Set("scores", ctx.State.Scores)
		ctx.UI.Push("scores")
		enter(ctx, countdown, countdownSeconds)
		for _, seat := range ctx.Players.List() {
			setSeat(ctx, seat, true)
		}
	},
	Update: runClock,
	OnEvent: func(ctx *matchCtx, event behavior.Event) {
		switch s, name := ctx.State, event.Name; {
		case name == "drone-down" && s.Phase == playing:
			k := behavior.DataOf[kill](event)
			setScore(ctx, k.By, s.Scores[k.By-1]+k.Points)
		case name == behavior.PlayerJoined || name == behavior.PlayerLeft:
			setSeat(ctx, behavior.DataOf[behavior.Seat](event), name == behavior.PlayerJoined)
		case name == behavior.Command && s.Phase == results && behavior.DataOf[behavior.CommandData](event).Name == "rematch":
			ctx.Session.Restart()
		}
	},
}

func runClock(ctx *matchCtx, _ float64) {
	s := ctx.State
	if s.Left--; s.Left%tickHz != 0 {
		return
	}
	seconds := s.Left / tickHz
	switch ctx.HUD.Timer(float64(seconds)); {
	case seconds > countdownSeconds:
	case seconds > 0:
		ctx.Audio.Play("count", behavior.Sound{})
	case s.Phase == countdown:
		ctx.Audio.Play("start", behavior.Sound{})
		enter(ctx, playing, ctx.Props.Seconds)
	case s.Phase == playing:
		ctx.Audio.Play("finish", behavior.Sound{})
		enter(ctx, results, resultsSeconds)
		showResults(ctx)
	default:
		ctx.Session.Restart()
	}
}

func enter(ctx *matchCtx, phase string, seconds int) {
	ctx.State.Phase, ctx.State.Left = phase, seconds*tickHz
	ctx.HUD.Timer(float64(seconds))
	ctx.HUD.Objective(phase)
	ctx.Page.Set("phase", phase)
	for player := 1; player <= seats; player++ {
		ctx.Events.EmitTo(figureOf(player), "phase", phase)
	}
}

func nameOf(seat behavior.Seat) string { return cmp.Or(seat.Name, fmt.Sprint("Player ", seat.Player)) }

func setSeat(ctx *matchCtx, seat behavior.Seat, filled bool) {
	event := "unseat"
	if filled {
		event = "seat"
	}
	ctx.Events.EmitTo(figureOf(seat.Player), event, nil)
	ctx.UI.Node(fmt.Sprint("scores:seat", seat.Player)).SetVisible(filled)
	ctx.UI.Node(fmt.Sprint("scores:name", seat.Player)).SetText(nameOf(seat))
	setScore(ctx, seat.Player, 0)
}

func setScore(ctx *matchCtx, player, score int) {
	ctx.State.Scores[player-1] = score
	ctx.Page.Set("scores", &ctx.State.Scores)
	ctx.UI.Node(fmt.Sprint("scores:score", player)).SetNumber(score)
}

func showResults(ctx *matchCtx) {
	type line struct {
		ID    string
		Score int
	}
	var report struct{ Scores []line }
	best, verdict := -1, "A draw"
	for _, seat := range ctx.Players.List() {
		score := ctx.State.Scores[seat.Player-1]
		ctx.UI.Node(fmt.Sprint("results:seat", seat.Player)).SetVisible(true)
		ctx.UI.Node(fmt.Sprint("results:name", seat.Player)).SetText(nameOf(seat))
		ctx.UI.Node(fmt.Sprint("results:score", seat.Player)).SetNumber(score)
		ctx.Save.Set(seat.Player, "last-score", score)
		if report.Scores = append(report.Scores, line{seat.ID, score}); score > best {
			best, verdict = score, nameOf(seat)+" wins"
		} else if score == best {
			verdict = "A draw"
		}
	}
	if len(report.Scores) == 1 {
		verdict = fmt.Sprint("You scored ", best)
	}
	ctx.UI.Node("results:winner").SetText(verdict)
	ctx.UI.Pop("scores")
	ctx.UI.Push(results)
	ctx.Session.Report("round", report)
}
