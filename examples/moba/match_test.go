package moba_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestBadOptionsAreRefusedByName(t *testing.T) {
	for name, value := range (options{"mode": "royale", "towerHp": 0, "seconds": 3601, "countdown": "3", "towerHP": 500}) {
		data, err := room.DataOf(options{name: value})
		if err != nil {
			t.Fatal(err)
		}
		if _, err = room.New(moba.New(), room.Header{Options: data}); !errors.Is(err, room.ErrOptions) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s = %v: got %v", name, value, err)
		}
	}
}

func TestADuelSeatsTwoAndIsListedAsOne(t *testing.T) {
	s := open(t, roomtest.Options{Options: options{"mode": "duel"}})
	s.Join("a")
	s.Join("b")
	if _, err := s.Connect(client.Options{}); err == nil {
		t.Error("a third player got a seat")
	}
	want(t, "metadata", decode[struct{ Mode, Phase string }](t, s.Room().Listing().Metadata), struct{ Mode, Phase string }{"duel", "countdown"})
}

func TestANewcomerJoinsTheSmallerTeam(t *testing.T) {
	s := open(t, roomtest.Options{})
	var teams []int
	var clients []*roomtest.Client
	join := func() {
		c := s.Join("player")
		s.Run(moment)
		clients, teams = append(clients, c), append(teams, int(c.Me().Flags))
	}
	for range 4 {
		join()
	}
	clients[1].Leave()
	clients[3].Leave()
	s.Run(moment)
	join()
	join()
	wantHeard(t, &teams, moba.Blue, moba.Red, moba.Blue, moba.Red, moba.Red, moba.Red)
}

func TestNobodyMovesOrShootsUntilTheCountdownEnds(t *testing.T) {
	s := open(t, roomtest.Options{Options: options{"countdown": 3}})
	first := s.Join("first")
	first.Input = client.Input{MoveX: 1, Buttons: moba.Dash}
	s.Run(10 * second)
	want(t, "phase of a lone player", decode[moba.Board](t, first.Shared()).Phase, moba.Waiting)

	var clock []int
	first.On("$shared", func(e client.Event) { clock = append(clock, decode[moba.Board](t, e.Data).Clock) })
	rejected := hear[moba.ShootRejected](t, first, "ShootRejected")
	s.Join("second")
	send(t, first, "shoot", east)
	s.runTo(moba.Playing, 4*second)
	want(t, "x on the server", s.truth(first.ID()).X, -30)
	want(t, "x on the screen", first.Me().X, -30)
	s.Run(2 * moment)
	wantHeard(t, &clock, 3, 2, 1, 300)
	wantHeard(t, rejected, moba.ShootRejected{Weapon: moba.Shoot, Reason: moba.WrongPhase})
	if x := s.truth(first.ID()).X; x < -27 {
		t.Errorf("in play, the hero has come only to %v", x)
	}
}

func onlyResult(t *testing.T, s stage) moba.Result {
	t.Helper()
	if len(s.Reports()) != 1 || s.Reports()[0].Name != "result" {
		t.Fatalf("got the reports %+v, want one result", s.Reports())
	}
	return decode[moba.Result](t, s.Reports()[0].Data)
}

func TestAtTheTimeLimitTheHealthierTowerWinsAndThenTheScore(t *testing.T) {
	for name, c := range map[string]struct {
		blueHP float32
		score  moba.Score
		winner int
	}{
		"towers": {1499, moba.Score{Blue: 9}, moba.Red},
		"score":  {1500, moba.Score{Blue: 1}, moba.Blue},
		"draw":   {1500, moba.Score{}, 0},
	} {
		s := open(t, roomtest.Options{Options: options{"countdown": 1, "seconds": 5}})
		s.Join("blue")
		s.Join("red")
		s.game.Shared.Score = c.score
		s.setHP("tower1", c.blueHP)
		s.Run(20 * second)
		result := onlyResult(t, s)
		want(t, name, [...]any{result.Winner, result.Ending, result.Seconds}, [...]any{c.winner, moba.TimeRanOut, 5})
	}
}

func TestARoundThatIsCutShortIsReportedAsAbandoned(t *testing.T) {
	s, _, _ := duel(t, roomtest.Network{})
	s.arrange((*room.Ctx).Close)
	result := onlyResult(t, s)
	want(t, "result", [...]any{result.Winner, result.Ending}, [...]any{0, moba.Abandoned})
}

func TestAStunEndsWithTheRound(t *testing.T) {
	s, blue, _ := duel(t, roomtest.Network{})
	s.arrange(func(ctx *room.Ctx) {
		ctx.Entities.Get(blue.ID()).SetInt("stun", 1000)
		ctx.Entities.Get("tower2").HP = 0
	})
	want(t, "stun", blue.Me().Int("stun"), 0)
}

func TestARematchWaitsForEveryVoteButNotForEver(t *testing.T) {
	s, blue, _ := duel(t, roomtest.Network{})
	rejected := hear[moba.CommandRejected](t, blue, "CommandRejected")
	send(t, blue, "rematch", nil)
	s.Run(moment)
	wantHeard(t, rejected, moba.CommandRejected{Reason: moba.WrongPhase})

	s.setHP("tower2", 0)
	send(t, blue, "rematch", nil)
	s.Run(40 * second)
	want(t, "phase", s.game.Shared.Phase, moba.Over)
	s.runTo(moba.Countdown, 6*second)
}

func TestBotsPlayAWholeMatchToItsReportAndARematch(t *testing.T) {
	s := open(t, roomtest.Options{Seed: 1, FrameHz: 20, Network: rough(150 * ms)})
	bots := s.JoinBots(5, moba.NewBot)
	hits, restarts := hear[moba.Hit](t, bots[0], "Hit"), 0
	bots[0].On(room.RestartEvent, func(client.Event) { restarts++ })
	s.runTo(moba.Over, 6*time.Minute)

	result := onlyResult(t, s)
	t.Logf("%+v", result)
	want(t, "ending", result.Ending, moba.TowerFell)
	want(t, "the loser's tower", s.truth(map[int]string{moba.Blue: "tower2", moba.Red: "tower1"}[result.Winner]).HP, 0)
	deaths, blades := map[int]int{}, 0
	for _, p := range result.Players {
		deaths[p.Team] += p.Deaths
	}
	want(t, "score", result.Score, moba.Score{Blue: deaths[moba.Red], Red: deaths[moba.Blue]})
	for _, purse := range s.game.Private {
		blades += purse.Blades
	}
	weapons := map[moba.Weapon]int{}
	for _, hit := range *hits {
		weapons[hit.Weapon]++
	}
	if len(result.Players) != 5 || result.Score == (moba.Score{}) || blades == 0 || len(weapons) != 4 {
		t.Errorf("a dull match: %+v, %d blades, hits by %v", result, blades, weapons)
	}

	s.runTo(moba.Countdown, 5*second)
	s.Run(2 * second)
	want(t, "restarts", restarts, 1)
	want(t, "reports", len(s.Reports()), 1)
	for i, bot := range bots {
		want(t, "team", int(bot.Me().Flags), result.Players[i].Team)
		want(t, "gold", decode[moba.Purse](t, bot.Private()).Gold, 50)
		want(t, "score", decode[moba.Board](t, bot.Shared()).Score, moba.Score{})
		want(t, "towers", find(bot.Entities(), "tower1").HP+find(bot.Entities(), "tower2").HP, 3000)
	}
	s.runTo(moba.Over, 6*time.Minute)
	want(t, "reports after two rounds", len(s.Reports()), 2)
}
