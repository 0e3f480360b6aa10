package moba

import (
	"cmp"

	"github.com/sametick/sametick/room"
)

// rematchPatience is how long those who want a rematch wait for those who say nothing.
const rematchPatience = 45 * second

// Phase is how far a round has come. Players are frozen in all but [Playing].
type Phase string

// The phases, in order.
const (
	Waiting   Phase = "waiting" // for a player on each team
	Countdown Phase = "countdown"
	Playing   Phase = "playing"
	Over      Phase = "over"
)

// Ending is why a round is over.
type Ending string

// The endings.
const (
	TowerFell  Ending = "tower"
	TimeRanOut Ending = "time" // the healthier tower wins, or else the most kills
	Abandoned  Ending = "abandoned"
)

// Board is what everyone knows of the round.
type Board struct {
	Phase Phase
	// Clock is the seconds left of the countdown, or of play.
	Clock int
	Score Score
	// Winner is a team, or 0 for none.
	Winner  int
	Ending  Ending
	Records map[string]*Record // by player id
}

// Score counts the enemy heroes that each team has taken out.
type Score struct{ Blue, Red int }

// Record is one player's line on the board.
type Record struct {
	Kills, Deaths int
	// Rematch says that they have voted for one.
	Rematch bool
}

// Result is the report "result", which the studio's backend gets once a round.
type Result struct {
	Mode    string
	Winner  int
	Ending  Ending
	Seconds int
	Score   Score
	Players []Standing
}

// Standing is a player who was there at the end.
type Standing struct {
	UID                 string `json:"uid"`
	Name                string
	Team, Kills, Deaths int
}

// enter begins a phase, and says so to those who are looking for a room.
func (g *Game) enter(ctx *room.Ctx, phase Phase) {
	g.Shared.Phase, g.phaseFrom = phase, ctx.Frame
	ctx.SetMetadata(map[string]string{"mode": g.rules.mode, "phase": string(phase)})
}

// elapsed is the ticks since the phase began.
func (g *Game) elapsed(ctx *room.Ctx) int { return ctx.Frame - g.phaseFrom }

// advance moves on to the next phase when it is time. One tick may pass through several.
func (g *Game) advance(ctx *room.Ctx) {
	board := &g.Shared
	if board.Phase == Waiting && len(ctx.Team(Blue)) > 0 && len(ctx.Team(Red)) > 0 {
		g.enter(ctx, Countdown)
	}
	if board.Phase == Countdown && g.runClock(ctx, g.rules.countdown) {
		g.enter(ctx, Playing)
	}
	if board.Phase == Playing {
		g.judge(ctx)
	}
	if board.Phase == Over && g.rematchAgreed(ctx) {
		ctx.Restart(nil)
	}
}

// runClock shows what is left of a phase, and says whether that is nothing.
func (g *Game) runClock(ctx *room.Ctx, length int) (out bool) {
	left := length - g.elapsed(ctx)
	g.Shared.Clock = (left + second - 1) / second
	return left <= 0
}

func (g *Game) judge(ctx *room.Ctx) {
	blue, red, score := ctx.Entities.Get(towerID(Blue)).HP, ctx.Entities.Get(towerID(Red)).HP, g.Shared.Score
	leader := 0
	switch cmp.Or(cmp.Compare(blue, red), cmp.Compare(score.Blue, score.Red)) {
	case 1:
		leader = Blue
	case -1:
		leader = Red
	}
	switch out := g.runClock(ctx, g.rules.length); {
	case blue == 0 || red == 0:
		g.finish(ctx, leader, TowerFell)
	case out:
		g.finish(ctx, leader, TimeRanOut)
	}
}

// finish is the one way out of [Playing], which is why a round is reported once.
func (g *Game) finish(ctx *room.Ctx, winner int, ending Ending) {
	result := Result{Mode: g.rules.mode, Winner: winner, Ending: ending, Seconds: g.elapsed(ctx) / second, Score: g.Shared.Score}
	for _, p := range ctx.Players {
		record := g.Shared.Records[p.ID]
		result.Players = append(result.Players, Standing{p.UID, p.Name, p.Team, record.Kills, record.Deaths})
	}
	ctx.Report("result", result)
	g.Shared.Winner, g.Shared.Ending = winner, ending
	g.enter(ctx, Over)
	for bolt := range ctx.Entities.All(boltKind) {
		ctx.Entities.Remove(bolt)
	}
	for hero := range ctx.Entities.All(heroKind) { // only play wears a stun off
		hero.SetInt(stunField, 0)
	}
}

func (g *Game) vote(p *room.Player) Refusal {
	if g.Shared.Phase != Over {
		return WrongPhase
	}
	g.Shared.Records[p.ID].Rematch = true
	return ""
}

func (g *Game) rematchAgreed(ctx *room.Ctx) bool {
	var votes, undecided int
	for _, p := range ctx.Players {
		if g.Shared.Records[p.ID].Rematch {
			votes++
		} else if !p.Away {
			undecided++
		}
	}
	return votes > 0 && (undecided == 0 || g.elapsed(ctx) >= rematchPatience)
}
