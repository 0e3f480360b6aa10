package main

import (
	"context"
	"io"
	"os"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/room"
)

const (
	seats       = 10
	countPeriod = 6 // ticks
	// reconnectSeconds lets the seats of vanished players level off within a short run's first quarter.
	reconnectSeconds = 10
	// A planted leak keeps this much for each join.
	leakBytes = 256 << 10
	// A planted loss leaves out one count in so many.
	lossPeriod = 50
)

// tally is a game whose events are numbered, so that a player can tell if one is lost.
// It counts aloud, and repeats to each player the numbers that they say.
type tally struct {
	Sync  room.Sync `json:"-"`
	Plant bool      `json:"-"`
	Count int
}

func (g *tally) Config() room.Config {
	return room.Config{Sync: g.Sync, MaxPlayers: seats, ReconnectSeconds: reconnectSeconds, Preset: room.Preset{Name: "topdown"}}
}

func (g *tally) OnJoin(ctx *room.Ctx, p *room.Player) {
	if ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID}); g.Plant {
		go leak()
	}
}

func (*tally) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

func (*tally) OnCommand(ctx *room.Ctx, p *room.Player, _ string, data room.Data) {
	var n int
	if data.Decode(&n) == nil {
		ctx.Emit("said "+p.ID, n)
	}
}

func (g *tally) Step(ctx *room.Ctx) {
	if ctx.Tick%countPeriod != 0 {
		return
	}
	if g.Count++; !g.Plant || g.Count%lossPeriod != 0 {
		ctx.Emit("count", g.Count)
	}
}

// leak keeps a goroutine, two descriptors and some memory for good.
func leak() {
	if from, to, err := os.Pipe(); err == nil {
		defer to.Close()
		kept := make([]byte, leakBytes)
		clear(kept)
		_, _ = from.Read(kept)
	}
}

// serve is the real command, in a process of its own. It ends with its standard input, so it cannot outlive the soak.
func serve(plant bool) int {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	games := []cli.Game{
		{Name: string(room.Authority), New: func() room.Game { return &tally{Sync: room.Authority, Plant: plant} }},
		{Name: string(room.Rollback), New: newRollbackGame},
	}
	const anyPort = "127.0.0.1:0"
	return cli.Run(ctx, cli.Options{Games: games}, []string{"serve", games[0].Name, games[1].Name, "--lobbies", "soak", "--json",
		"--addr", anyPort, "--webtransport-addr", anyPort, "--admin-addr", anyPort})
}

func newRollbackGame() room.Game { return &tally{Sync: room.Rollback} }
