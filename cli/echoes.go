package cli

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/server"
)

const (
	// Each echo is one lag later than the one before, and a gap of metres further along x.
	echoLag = screenHz / 2 // frames
	echoGap = 3
	// echoPatience is how long echoes wait in a lobby for a player to show.
	echoPatience = 2 * time.Second
)

// keepEchoes gives a relay game that has no bots of its own some that repeat a
// player's moves. They know nothing of the game, so they wait for a lobby to tell them.
func (h *host) keepEchoes(ctx context.Context, count int) {
	for ; count > 0 && ctx.Err() == nil; pause(ctx, lookPeriod) {
		open := h.server.Lobbies()
		i := slices.IndexFunc(open, func(e server.Lobby) bool { return e.Players < e.MaxPlayers })
		if i < 0 {
			continue
		}
		if err := h.echo(ctx, open[i], min(count, open[i].MaxPlayers/2, open[i].MaxPlayers-open[i].Players)); err != nil && ctx.Err() == nil {
			h.log.Warn("the bots have no seats, and will ask again", "in", rejoinDelay, "error", err)
		}
		pause(ctx, rejoinDelay)
	}
}

// echo plays in a lobby for as long as anyone else does.
func (h *host) echo(ctx context.Context, lobby server.Lobby, count int) error {
	game := relay.Game{Name: lobby.Game, Map: lobby.Map, Physics: lobby.Physics, Layout: relay.Layout{Bodies: lobby.Bodies, Anchors: lobby.Anchors}}
	var peers []*relay.Peer
	var ids []int
	defer func() {
		var leaving sync.WaitGroup
		for _, peer := range peers {
			leaving.Go(peer.Leave)
		}
		leaving.Wait()
	}()
	for i := range count {
		peer, err := relay.New(relay.Options{Game: game, Name: botName(i), ForwardOnly: true})
		if err == nil {
			err = peer.Join(ctx, relay.Server{URLs: []string{h.url}}, lobby.Code)
		}
		if err != nil {
			return err
		}
		peers, ids = append(peers, peer), append(ids, peer.ID())
	}
	frames := time.NewTicker(time.Second / screenHz)
	defer frames.Stop()
	var past []*relay.State // the newest last
	for seenAt := time.Now(); ctx.Err() == nil && time.Since(seenAt) < echoPatience; <-frames.C {
		players := slices.DeleteFunc(peers[0].Players(), func(m relay.Player) bool { return slices.Contains(ids, m.ID) })
		if len(players) > 0 {
			seenAt = time.Now()
			if state := new(relay.State); peers[0].Sample(players[0].ID, state) {
				past = append(past[max(0, len(past)-count*echoLag):], state)
			}
		}
		for i, peer := range peers {
			if peer.Events(); peer.Err() != nil {
				return peer.Err()
			}
			if len(past) > 0 {
				// Past the edge of the world it is refused, and the echo stands still.
				_ = peer.Publish(shifted(*past[max(0, len(past)-1-(i+1)*echoLag)], float64((i+1)*echoGap)))
			}
		}
	}
	return nil
}

func shifted(s relay.State, x float64) *relay.State {
	s.Root.Position[0] += x
	s.Bodies = slices.Clone(s.Bodies)
	for i := range s.Bodies {
		s.Bodies[i].Position[0] += x
	}
	return &s
}
