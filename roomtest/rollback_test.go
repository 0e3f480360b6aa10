package roomtest_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/examples/bolts"
	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/workload"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
)

// witness is a client, with the hash of each of its confirmed ticks and all that it heard.
type witness struct {
	*roomtest.Client
	game      *brawl
	hashes    map[int]string
	played    map[string]int // by id
	settled   map[string]int
	confirmed []string // tick, type and data
}

func (r *ring) witness(options client.Options) *witness {
	c, err := r.Connect(options)
	if err != nil {
		r.t.Fatal(err)
	}
	w := &witness{c, r.made[len(r.made)-2], map[int]string{}, map[string]int{}, map[string]int{}, nil}
	c.Bot = brawler()
	c.EachConfirmed(func(confirmed *room.Room) { w.hashes[confirmed.Tick()], _ = confirmed.Hash() })
	for _, name := range []string{"punch", "boom", "gone"} {
		c.On(name, func(e client.Event) { w.played[e.ID()]++ })
		c.OnUndo(name, func(e client.Event) { w.settled[e.ID()]++ })
		c.OnConfirmed(name, func(e client.Event) {
			w.settled[e.ID()]++
			w.confirmed = append(w.confirmed, fmt.Sprintf("%d %s %x", e.Tick, e.Type, []byte(e.Data)))
		})
	}
	return w
}

// checkHeard holds a client that has closed to each effect once, and to the server's events from its join on.
func (r *ring) checkHeard(w *witness) {
	joined := 1 + slices.IndexFunc(r.frames, func(f room.Frame) bool {
		return slices.ContainsFunc(f.Joins, func(j room.Join) bool { return j.ID == w.ID() })
	})
	var want []string
	for _, e := range r.events {
		if tick, _ := strconv.Atoi(e.Source); tick >= joined && tick <= w.Confirmed().Tick && slices.Contains([]string{"punch", "boom", "gone"}, e.Type) {
			want = append(want, fmt.Sprintf("%d %s %x", tick, e.Type, []byte(e.Data)))
		}
	}
	if len(want) == 0 || !slices.Equal(w.confirmed, want) || len(w.settled) != len(w.played) {
		r.t.Errorf("%s heard %d events confirmed, and the server had %d", w.ID(), len(w.confirmed), len(want))
	}
	for id, times := range w.played {
		if times != 1 || w.settled[id] != 1 {
			r.t.Fatalf("%s played %s %d times, and had it confirmed or undone %d times", w.ID(), id, times, w.settled[id])
		}
	}
}

func TestEveryConfirmedTickIsThatOfASerialRun(t *testing.T) {
	for _, roundTrip := range []time.Duration{100 * time.Millisecond, 250 * time.Millisecond} {
		t.Run(roundTrip.String(), func(t *testing.T) {
			act := 2 * time.Second
			if brief {
				act /= 4
			}
			r := newRing(t, brawl{drones: 8}, roomtest.Options{Seed: uint64(roundTrip), Network: lag(roundTrip)})
			var all []*witness
			for range 4 {
				all = append(all, r.witness(client.Options{}))
			}
			r.Run(act)
			all = append(all, r.witness(client.Options{Name: "late"}), r.witness(client.Options{Spectate: true}))
			r.Run(act)
			all[1].Leave()
			r.Run(act)
			r.Message("restart", nil)
			r.Run(act)
			r.Message("close", nil)
			r.Run(2 * time.Second)

			serial, _ := room.New(&brawl{drones: 8}, r.header)
			hashes := []string{""}
			for i := range r.frames {
				serial.Step(&r.frames[i])
				hash, _ := serial.Hash()
				hashes = append(hashes, hash)
			}
			undone := 0
			for i, w := range all {
				for tick, hash := range w.hashes {
					if hash != hashes[tick] {
						t.Fatalf("%s differs at tick %d", w.ID(), tick)
					}
				}
				finals, counts := *w.game.finals, w.Telemetry()
				last := finals[len(finals)-1]
				if len(finals) != last-finals[0]+1 || !slices.IsSorted(finals) || len(w.hashes) < 50 || (last == len(r.frames)) != (i != 1) {
					t.Errorf("%s confirmed %d ticks, from %d to %d of %d", w.ID(), len(finals), finals[0], last, len(r.frames))
				}
				if counts.Snapshots != 1 || counts.Rollbacks < 30 || len(*r.made[2*i+1].finals) > 0 {
					t.Errorf("%s has %+v", w.ID(), counts)
				}
				r.checkHeard(w)
				undone += len(w.played) - len(w.confirmed)
			}
			if undone == 0 {
				t.Error("no guess was wrong, so nothing was shown of undoing")
			}
		})
	}
}

func TestACorruptedClientIsNamedAndBackInStepWithinASecond(t *testing.T) {
	r := newRing(t, brawl{drones: 100}, roomtest.Options{Network: lag(250 * time.Millisecond), AllowFaults: true, FrameHz: 20})
	w := r.witness(client.Options{})
	told := overheard(w.On, "$mismatch")
	r.Run(time.Second)
	w.game.nudge = 3
	planted := w.Confirmed().Tick
	r.Run(time.Second)
	if hp := entityOf(w.Confirmed().Entities, "d0").HP; hp != 0 || w.Telemetry().Mismatches != 1 {
		t.Fatalf("after a second its hp is %v, with %+v", hp, w.Telemetry())
	}
	r.Run(time.Second)
	want := client.Mismatch{Player: "p1", Tick: planted/15*15 + 15, Entity: "d0", Field: "hp", Detail: `entity "d0" hp was 0, and is now 3`}
	if got := r.Mismatches(); len(got) != 1 || got[0] != want || len(*told) != 1 || !strings.Contains((*told)[0], `"entity":"d0","field":"hp"`) {
		t.Errorf("the server has %+v, and the client %v; want %+v", got, *told, want)
	}
	r.Message("close", nil)
	r.Run(time.Second)
	r.checkHeard(w)
}

func TestAClientThatIsAlwaysWrongGetsOneSnapshotASecond(t *testing.T) {
	r := newRing(t, brawl{drones: 1}, roomtest.Options{AllowFaults: true})
	w := r.witness(client.Options{})
	w.Bot = func(*client.Session, func() float64) { w.game.nudge = 1 }
	if r.Run(5 * time.Second); w.Telemetry().Mismatches < 4 || w.Telemetry().Mismatches > 5 {
		t.Errorf("it has %+v", w.Telemetry())
	}
}

func TestASecondOfLagHurtsOnlyItsOwner(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{Network: lag(100 * time.Millisecond)})
	all := r.JoinBots(3, brawler)
	slow := all[2]
	r.Run(time.Second)
	slow.Network = lag(time.Second)
	for range 6 {
		r.inStep(all[0])
	}
	before := r.Diagnostics(slow.ID())
	r.Run(time.Second)
	if applied := r.Diagnostics(slow.ID()).InputsApplied - before.InputsApplied; applied < 50 || slow.Telemetry().TicksAhead > 24 {
		t.Errorf("%d of its own inputs were in time, with %+v", applied, slow.Telemetry())
	}
	if all[0].Telemetry().FramesStarved > 0 || r.Room().Tick() < int(r.Now().Seconds()*60) {
		t.Errorf("the server is at tick %d after %v, and another has %+v", r.Room().Tick(), r.Now(), all[0].Telemetry())
	}
	slow.Network = lag(100 * time.Millisecond)
	r.Run(5 * time.Second)
	r.inStep(slow)
}

func TestAWrongGuessIsRolledBackWhileTheWindowIsFull(t *testing.T) {
	r := newRing(t, brawl{tuning: room.RollbackConfig{MaxPrediction: 3}}, roomtest.Options{Network: roomtest.Network{Latency: 125 * time.Millisecond}})
	a, b := r.Join("a"), r.Join("b")
	b.Input.MoveX = 1
	r.Run(time.Second)
	b.Input.MoveX = 0
	r.Run(2 * time.Second)
	seen, real := entityOf(a.Entities(), b.ID()), entityOf(r.Room().Entities(), b.ID())
	if counts := a.Telemetry(); counts.TicksAhead != 3 || counts.FramesStarved < 150 || seen.X != real.X || real.X < 3 {
		t.Errorf("it draws %v for %v, with %+v", seen.X, real.X, counts)
	}
}

func TestAllAgreeOnALeaveWhoseLastInputsReachedOnlySome(t *testing.T) {
	r := newRing(t, brawl{drones: 2}, roomtest.Options{Network: lag(100 * time.Millisecond)})
	a, b, leaver := r.witness(client.Options{}), r.witness(client.Options{}), r.witness(client.Options{})
	r.Run(time.Second)
	b.Cut(600 * time.Millisecond)
	r.Run(200 * time.Millisecond)
	leaver.Leave()
	r.Run(2 * time.Second)
	left := 1 + slices.IndexFunc(r.frames, func(f room.Frame) bool { return len(f.Leaves) > 0 })
	if hash := leaver.hashes[left]; hash == "" || a.hashes[left] != hash || b.hashes[left] != hash || len(b.Players()) != 2 {
		t.Errorf("at tick %d they have %q, %q and %q", left, hash, a.hashes[left], b.hashes[left])
	}
}

func TestOwnActionsShowAtOnceOrAfterTheInputDelay(t *testing.T) {
	for _, delay := range []int{0, 6} {
		r := newRing(t, brawl{tuning: room.RollbackConfig{InputDelay: delay}}, roomtest.Options{Network: roomtest.Network{Latency: 100 * time.Millisecond}})
		c := r.Join("a")
		said, final, hello := overheard(c.On, "said"), overheard(c.OnConfirmed, "said"), overheard(c.On, "hello")
		r.Run(5 * time.Second)
		began := c.Tick()
		id, _ := c.PredictProjectile(room.Launch{Kind: "bolt"})
		c.Input.MoveX, c.Input.Buttons = 1, 1
		if err := c.Send("say", "hi"); err != nil {
			t.Fatal(err)
		}
		r.RunUntil(time.Second, func() bool { return len(*said) > 0 })
		if took, ahead := int(c.Tick()-began), c.Telemetry().TicksAhead; took != delay+1 || len(*final) > 0 || entityOf(c.Entities(), id) == nil || ahead > 15-delay {
			t.Errorf("with a delay of %d it took %d ticks, %d ahead", delay, took, ahead)
		}
		r.Run(time.Second)
		if got := fmt.Sprint(*said, *final, *hello); got != `["hi"] ["hi"] ["p1"]` || c.Telemetry().Corrections > 0 {
			t.Errorf("it heard %s, with %+v", got, c.Telemetry())
		}
	}
}

func TestRollbacksAreSmoothedAtAnyFrameRateAndJumpsAreNot(t *testing.T) {
	for _, hz := range []int{30, 144} {
		r := newRing(t, brawl{}, roomtest.Options{FrameHz: hz, Network: roomtest.Network{Latency: 75 * time.Millisecond}})
		a, b := r.Join("a"), r.Join("b")
		r.Run(time.Second)
		var steps []float64
		last := float32(0)
		a.Bot = func(s *client.Session, _ func() float64) {
			x := entityOf(s.Entities(), b.ID()).X
			steps, last = append(steps, math.Abs(float64(x-last))), x
		}
		play := func(d time.Duration) (longest float64) {
			steps = nil
			r.Run(d)
			return slices.Max(steps)
		}
		// The guess is out by about a unit when the news comes.
		b.Input.MoveX = 1
		if longest := play(1500 * time.Millisecond); longest > 20/float64(hz) {
			t.Errorf("at %d Hz a frame moved it by %v", hz, longest)
		}
		if play(300 * time.Millisecond); slices.Min(steps) < 0.7*slices.Max(steps) {
			t.Errorf("at %d Hz a steady walk takes the steps %v", hz, steps)
		}
		b.Input.MoveX = -1
		r.Run(2 * time.Second)
		b.Input.MoveX = 0
		r.Run(2 * time.Second)
		for name, distance := range map[string]float64{"warp": 1, "fling": 15} {
			if _ = b.Send(name, nil); math.Abs(play(time.Second)-distance) > 1e-3 {
				t.Errorf("at %d Hz a %s took steps of up to %v", hz, name, slices.Max(steps))
			}
		}
	}
}

func TestFourRestlessPlayersCostUnder4000BytesASecond(t *testing.T) {
	const sealing = 24 // bytes that UDP adds to a packet
	circler := func() client.Bot {
		return func(s *client.Session, random func() float64) {
			s.Input.Yaw = float32(math.Remainder(float64(s.Input.Yaw)+0.02+0.05*random(), 2*math.Pi))
			sin, cos := math.Sincos(float64(s.Input.Yaw) * 2)
			s.Input.MoveX, s.Input.MoveY = float32(cos), float32(sin)
		}
	}
	for name, bot := range map[string]func() client.Bot{"the workload": workload.NewBot, "a stick that never rests": circler} {
		r := newRing(t, brawl{drones: 3}, roomtest.Options{Network: lag(100 * time.Millisecond)})
		all := r.JoinBots(4, bot)
		r.Run(2 * time.Second)
		packets, bytes := r.Overhear(), 0
		r.Run(5 * time.Second)
		for _, packet := range packets["bot 1"] {
			bytes += len(packet) + sealing
		}
		if t.Logf("%s: %d bytes in %d packets a second", name, bytes/5, len(packets["bot 1"])/5); bytes > 5*4000 {
			t.Errorf("%s costs %d bytes a second", name, bytes/5)
		}
		r.inStep(all[0])
	}
}

func TestOnlyClientsThatCanFollowAreAdmitted(t *testing.T) {
	m := roomtest.New(t, &brawl{}, roomtest.Options{})
	if _, err := m.Connect(client.Options{Name: "banned", Simulate: client.InputsOnly}); err == nil || err.Error() != "not you (refused)" {
		t.Errorf("turned away: %v", err)
	}
	if _, err := m.Connect(client.Options{NewGame: func() room.Game { return (*brawl)(nil) }}); err == nil || !strings.Contains(err.Error(), "cannot run the room's game") {
		t.Errorf("with a broken game: %v", err)
	}
	made := 0
	newGame := func() room.Game { made++; return &brawl{} }
	blind, errBlind := m.Connect(client.Options{Simulate: client.InputsOnly, NewGame: newGame})
	bot, errBot := m.Connect(client.Options{Simulate: client.ConfirmedOnly, NewGame: newGame})
	if err := errors.Join(errBlind, errBot); err != nil {
		t.Fatal(err)
	}
	blind.Input.MoveX = 1
	m.Run(3 * time.Second)
	if counts := blind.Telemetry(); made != 1 || counts.InputsApplied < 175 || counts.Snapshots != 1 || len(blind.Entities()) > 0 {
		t.Errorf("%d games were made, and the one without has %+v", made, counts)
	}
	if entityOf(bot.Entities(), blind.ID()).X < 5 || bot.Me() == nil || bot.Telemetry().Rollbacks > 0 || bot.Sync() != room.Rollback {
		t.Errorf("the bot sees %+v", bot.Entities())
	}
}

func TestAGameThatHidesAnythingIsRefused(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{AllowFaults: true})
	a, b := r.Join("a"), r.Join("b")
	_ = a.Send("hide", nil)
	r.Run(time.Second)
	if err := b.Err(); err == nil || !strings.Contains(err.Error(), `entity "p1" has a visibleTo`) || len(r.Faults()) != 1 {
		t.Errorf("it ended with %v", err)
	}
	secretive, _ := room.New(&struct {
		brawl
		Private map[string]int
	}{}, room.Header{})
	if err := backstage.Of(secretive).CheckSync(); err == nil || !strings.Contains(err.Error(), "has the field Private") {
		t.Errorf("got %v", err)
	}
	program := loadRollbackScript(t, `onJoin(ctx, player) { player.private = { cards: 2 }; }`)
	m := roomtest.New(t, program.New(), roomtest.Options{NewGame: program.New, AllowFaults: true})
	if _, err := m.Connect(client.Options{}); err == nil || !strings.Contains(err.Error(), "player p1 has private data") {
		t.Errorf("got %v", err)
	}
}

func loadRollbackScript(t *testing.T, hooks string) *script.Program {
	source := `export default { contract: 1, config: { sync: "rollback" }, ` + hooks + ` };`
	program, err := script.Load(fstest.MapFS{"room.js": {Data: []byte(source)}}, "room.js", script.Options{Steps: 20_000, Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestATickThatRanOutOfBudgetIsSentAsASnapshotAndNeverRun(t *testing.T) {
	program := loadRollbackScript(t, `onMessage(ctx, name) { ctx.emit("began", name); ctx.state.n = 0; if (name === "throw") throw new Error("no"); for (;;) ctx.state.n++; }`)
	m := roomtest.New(t, program.New(), roomtest.Options{NewGame: program.New, AllowFaults: true, Network: lag(100 * time.Millisecond)})
	all := []*roomtest.Client{m.Join("a"), m.Join("b")}
	began, stepped := overheard(all[1].On, "began"), map[int]bool{}
	all[1].EachConfirmed(func(r *room.Room) { stepped[r.Tick()] = true })
	for _, name := range []string{"throw", "spin"} {
		m.Message(name, nil)
		m.Run(time.Second)
	}
	thrown, spun := m.Faults()[0].Tick, m.Faults()[1].Tick
	if !stepped[thrown] || stepped[spun] || !stepped[spun+15] || len(m.Mismatches()) > 0 || fmt.Sprint(*began) != `["throw" "spin"]` {
		t.Errorf("it heard %v, with %v", *began, m.Mismatches())
	}
	for _, c := range all {
		if c.Telemetry().Snapshots != 2 {
			t.Errorf("%s has %+v", c.ID(), c.Telemetry())
		}
	}
}

func TestTheArenaAndBoltsPlayUnderRollbackUnchanged(t *testing.T) {
	program, err := script.Load(bolts.Files, bolts.Module, script.Options{Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	for name, game := range map[string]room.Game{"arena": arena.New(), "bolts": program.New()} {
		forClients := map[string]func() room.Game{"bolts": program.New}[name]
		m := roomtest.New(t, game, roomtest.Options{Seed: 3, Sync: room.Rollback, NewGame: forClients, Network: lag(100 * time.Millisecond), FrameHz: 30})
		all := m.JoinBots(3, arena.NewBot)
		hits := overheard(all[0].OnConfirmed, "hit")
		m.RunUntil(30*time.Second, func() bool { return len(*hits) >= 5 })
		if counts := all[0].Telemetry(); counts.Rollbacks == 0 || counts.Snapshots != 1 || len(all[2].Players()) != 3 {
			t.Errorf("%s: %+v", name, counts)
		}
	}
}

func TestALateJoinerOfASceneHasItsHUDAndStaysInStep(t *testing.T) {
	scene := plantedScene(t, "", `confirmedOnly: true, init(ctx) { ctx.state.n = 0 }, update(ctx) { ctx.hud.score(++ctx.state.n); ctx.audio.play("tick") }`)
	m := roomtest.New(t, scene(), roomtest.Options{NewGame: scene, Network: lag(250 * time.Millisecond), FrameHz: 20})
	m.Join("first")
	m.Run(time.Second)
	late := m.Join("late")
	m.Run(2 * time.Second)
	final := late.Confirmed()
	if text, _ := final.Shared.MarshalJSON(); !strings.Contains(string(text), fmt.Sprintf(`"score":%d`, final.Tick)) || late.Telemetry().Snapshots != 1 {
		t.Errorf("at tick %d it has %s", final.Tick, text)
	}
}
