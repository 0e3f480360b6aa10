package validate

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/stride"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func (c *checker) playFuzzed(game room.Game) (*trace, error) {
	header := room.Header{ID: "validate", Code: "VALID", Seed: c.Seed, Options: c.Options, Sync: c.Sync}
	r, err := room.New(game, header)
	if err != nil {
		return nil, err
	}
	defer r.Release()
	t := &trace{checker: c, game: game, players: "fuzzed players"}
	t.Opened(r, header)
	z := fuzzer{Rand: rand.New(rand.NewPCG(c.Seed, 0)), subject: &c.Subject}
	moves := &sticks{calls: map[string]scaledCall{}}
	defer stride.Watch(moves.heard)()
	for !t.closed && !c.stopped.Load() {
		config := r.Config()
		frame := z.frame(r.Tick()+1, &config)
		moves.before(frame, &config)
		out := r.Step(frame)
		t.Stepped(r, frame, out)
		z.follow(out)
	}
	c.checkSticks(moves)
	return t, nil
}

// playBots has the game's bots play as real clients, on a network like a usual player's.
func (c *checker) playBots() (t *trace) {
	t = &trace{checker: c, game: c.New(), players: "its bots"}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case botFailure:
			c.add(Problem{Severity: Error, Code: "bot", Message: string(cause)})
		default:
			c.add(Problem{Severity: Error, Code: "bot", Message: fmt.Sprintf("the game's Bot panicked: %v", cause)})
		}
	}()
	options := roomtest.Options{Seed: c.Seed, Sync: c.Sync, NewGame: c.New, Predict: c.Predict, AllowFaults: true, Network: roomtest.Network{Latency: 30 * time.Millisecond, Jitter: 10 * time.Millisecond}}
	if len(c.Options) > 0 {
		options.Options = c.Options
	}
	m := roomtest.New(botTest{}, match.Recorded{Game: t.game, Recorder: t}, options)
	defer m.Room().Release()
	// A game may lock its room once it has enough players.
	for seated := 0; seated < min(crowdSize, m.Room().Config().MaxPlayers) && !t.closed; seated++ {
		bot, err := m.Connect(client.Options{Name: fmt.Sprintf("Bot %d", seated+1), Predict: c.Predict})
		if err != nil && seated == 0 {
			panic(botFailure("a bot could not join: " + err.Error()))
		} else if err != nil {
			break
		}
		bot.Bot = c.Bot()
	}
	for m.Now() < Seconds*time.Second && !t.closed && !c.stopped.Load() {
		m.Run(time.Second)
	}
	return t
}

type botFailure string

// botTest is the test that roomtest asks for.
type botTest struct{}

func (botTest) Helper()                             {}
func (botTest) Logf(string, ...any)                 {}
func (t botTest) Errorf(format string, args ...any) { t.Fatalf(format, args...) }
func (botTest) Fatalf(format string, args ...any)   { panic(botFailure(fmt.Sprintf(format, args...))) }
