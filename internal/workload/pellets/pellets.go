// Package pellets is the big room of the benchmarks: 200 players among pellets
// that they eat, and that grow back somewhere else.
package pellets

import (
	"math"
	"strconv"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	// Players fill the room.
	Players = 200
	// At a scale of 1, the mean view holds about 10 players and 250 pellets. The edges cut many views short.
	pelletCount = 5000
	halfSide    = 80
	viewRadius  = 24
	reach       = 1
	regrowTicks = 60
)

// Game is one room's state.
type Game struct {
	Scale int
	// Eaten are the pellets that are growing back, the earliest first.
	Eaten []eaten
}

type eaten struct {
	ID     string
	BackAt int
}

// New returns a game whose map has scale times the area and the pellets.
func New(scale int) room.Game { return &Game{Scale: scale} }

func (g *Game) edge() float64 { return halfSide * math.Sqrt(float64(g.Scale)) }

// Config sets the room up.
func (g *Game) Config() room.Config {
	return room.Config{
		MaxPlayers: Players, MaxEntities: g.Scale*pelletCount + Players, ViewRadius: viewRadius,
		Preset: room.Preset{Name: "topdown", Params: preset.Params{"arena": g.edge()}},
	}
}

// Init scatters the pellets.
func (g *Game) Init(ctx *room.Ctx) {
	for i := range g.Scale * pelletCount {
		g.scatter(ctx, "f"+strconv.Itoa(i), room.Fields{Kind: "pellet"})
	}
}

func (g *Game) scatter(ctx *room.Ctx, id string, fields room.Fields) {
	edge := g.edge()
	fields.SetPosition(room.Vec3{X: ctx.Between(-edge, edge), Y: ctx.Between(-edge, edge)})
	ctx.Entities.Spawn(id, fields)
}

// OnJoin gives the player a body, whose Flags count what it has eaten.
func (g *Game) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.scatter(ctx, p.ID, room.Fields{Kind: "player", Owner: p.ID})
}

// OnLeave takes it away.
func (*Game) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

// OnInput eats what the body has reached.
func (g *Game) OnInput(ctx *room.Ctx, p *room.Player, _ room.Input) {
	body := ctx.Entities.BodyOf(p)
	for _, pellet := range ctx.Entities.Near(body.Position(), reach, "pellet") {
		g.Eaten = append(g.Eaten, eaten{pellet.Entity.ID(), ctx.Tick + regrowTicks})
		ctx.Entities.Remove(pellet.Entity)
		body.Flags++
	}
}

// Step grows pellets back.
func (g *Game) Step(ctx *room.Ctx) {
	grown := 0
	for ; grown < len(g.Eaten) && g.Eaten[grown].BackAt <= ctx.Tick; grown++ {
		g.scatter(ctx, g.Eaten[grown].ID, room.Fields{Kind: "pellet"})
	}
	g.Eaten = append(g.Eaten[:0], g.Eaten[grown:]...)
}
