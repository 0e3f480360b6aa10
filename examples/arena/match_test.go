package arena_test

import (
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/internal/workload"
	"github.com/sametick/sametick/roomtest"
)

// tally is what one client has seen of the whole room.
type tally struct {
	bolts map[string]bool
	hits  []arena.Hit
	beams int
}

func watch(t *testing.T, c *roomtest.Client) *tally {
	seen := &tally{bolts: map[string]bool{}}
	c.On("hit", func(e client.Event) { seen.hits = append(seen.hits, decode[arena.Hit](t, e.Data)) })
	c.On("beam", func(client.Event) { seen.beams++ })
	play := c.Bot
	c.Bot = func(s *client.Session, random func() float64) {
		for _, e := range s.Entities() {
			if e.Kind == "bolt" {
				seen.bolts[e.ID] = true
			}
		}
		if play != nil {
			play(s, random)
		}
	}
	return seen
}

func TestTheWorkloadMakesTwoShotsAndAQuarterOfAHitAPlayerSecond(t *testing.T) {
	const players, seconds = 10, 240
	match := roomtest.New(t, arena.New(), roomtest.Options{Seed: 1, FrameHz: 30})
	seen := watch(t, match.JoinBots(players, workload.NewBot)[0])
	match.Run(seconds * time.Second)

	shots, hits := float64(len(seen.bolts))/(players*seconds), float64(len(seen.hits))/(players*seconds)
	t.Logf("%.3f shots and %.3f hits a player-second", shots, hits)
	if shots < 1.9 || shots > 2.1 || hits < 0.2 || hits > 0.3 || seen.beams != 0 {
		t.Errorf("got %.2f shots and %.2f hits a player-second, and %d beams", shots, hits, seen.beams)
	}
}

func TestEveryBotScoresOnABadNetworkAndMissesOften(t *testing.T) {
	network := roomtest.Network{Latency: 75 * time.Millisecond, Loss: 5}
	match := roomtest.New(t, arena.New(), roomtest.Options{Seed: 1, Network: network})
	seen := watch(t, match.JoinBots(4, arena.NewBot)[0])
	match.Run(2 * time.Minute)

	var kills, deaths uint32
	for _, e := range match.Room().Entities() {
		if e.Kind != "player" {
			continue
		}
		kills, deaths = kills+e.Flags, deaths+e.Epoch-1
		if e.Flags == 0 {
			t.Errorf("%s has no kill", e.ID)
		}
	}
	if kills != deaths {
		t.Errorf("got %d kills and %d deaths", kills, deaths)
	}
	bolts, hits := len(seen.bolts), len(seen.hits)
	t.Logf("%d bolts, %d beams, %d hits, %d kills", bolts, seen.beams, hits, kills)
	if seen.beams == 0 || seen.beams > bolts/4 {
		t.Errorf("got %d beams to %d bolts, want the rifle now and then", seen.beams, bolts)
	}
	if shots := bolts + seen.beams; hits < shots/5 || hits > shots*3/5 {
		t.Errorf("%d of %d shots hit, want a fifth to three fifths", hits, shots)
	}
}

func TestABotHuntsDownAPlayerWhoStandsStillButNotOneWhoIsAway(t *testing.T) {
	match := roomtest.New(t, arena.New(), roomtest.Options{Seed: 1})
	idle := match.Join("idle")
	bot := match.JoinBots(1, arena.NewBot)[0]
	match.RunUntil(30*time.Second, func() bool { return idle.Me().Epoch == 2 })

	idle.Disconnect(time.Minute)
	match.Run(5 * time.Second)
	seen := watch(t, bot)
	match.Run(20 * time.Second)
	if players := bot.Players(); len(players) != 2 || !players[0].Away {
		t.Fatalf("the players are %+v, want the first away", players)
	}
	if len(seen.bolts) != 0 || seen.beams != 0 {
		t.Errorf("it fired %d bolts and %d beams", len(seen.bolts), seen.beams)
	}
}
