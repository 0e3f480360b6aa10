package roomtest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/sim/collide"
)

const (
	dashButton   = 4
	dashCooldown = 30 // inputs
	dashInputs   = 5
	dashSpeed    = 8 // units a second, on top of the walk
)

func withDash(config room.Config) room.Config {
	config.Inputs = []string{"dashX", "dashY"}
	config.Fields = []room.Field{{Name: "rest", Type: room.I32, OwnerOnly: true}, {Name: "dashes", Type: room.I32}, {Name: "heat", Blend: true}}
	return config
}

// dash throws a body along a second stick, and counts its cooldown down in a field.
func dash(body *room.Fields, in room.Input, dt float64, _ *collide.World) {
	rest := max(0, body.Int("rest")-1)
	if rest == 0 && in.Held(dashButton) {
		rest = dashCooldown
		body.SetInt("dashes", body.Int("dashes")+1)
	}
	if body.SetInt("rest", rest); rest > dashCooldown-dashInputs {
		body.X += float32(float64(in.Axis("dashX")) * dashSpeed * dt)
		body.Y += float32(float64(in.Axis("dashY")) * dashSpeed * dt)
	}
	body.SetFloat("heat", float32(rest)/dashCooldown)
}

// blink walks without a preset, and jumps on a cooldown that it counts in inputs.
func blink(body *room.Fields, in room.Input, dt float64, _ *collide.World) {
	body.X += float32(float64(in.MoveX) * speed * dt)
	body.Y += float32(float64(in.MoveY) * speed * dt)
	if in.Held(dashButton) && in.Count >= body.Int("rest") {
		body.X += in.Axis("dashX")
		body.SetInt("rest", in.Count+dashCooldown)
		body.SetInt("dashes", body.Int("dashes")+1)
	}
}

func running(step func(*room.Fields, room.Input, float64, *collide.World)) func(*room.Ctx, *room.Player, room.Input) {
	return func(ctx *room.Ctx, p *room.Player, in room.Input) {
		step(&ctx.Entities.BodyOf(p).Fields, in, ctx.DT, ctx.World)
	}
}

var runDash = running(dash)

func dashAbout(s *client.Session, random func() float64) {
	if s.Input.Buttons &^= dashButton; random() < 0.05 {
		s.Input.Buttons |= dashButton
		for _, axis := range []string{"dashX", "dashY"} {
			if err := s.SetAxis(axis, float32(3*random()-1.5)); err != nil {
				panic(err)
			}
		}
	}
}

func wanderAndDash(s *client.Session, random func() float64) {
	wander(s, random)
	dashAbout(s, random)
}

// dasher has played long enough for its clocks to settle.
func dasher(t *testing.T, config room.Config, options roomtest.Options) (*play, *roomtest.Client) {
	p := start(t, withDash(config), options)
	p.onInput = running(options.Predict.Step)
	c := p.Join("ann")
	p.Run(2 * second)
	return p, c
}

func TestAStepOfTheGamesOwnIsNeverCorrected(t *testing.T) {
	for name, test := range map[string]struct {
		config  room.Config
		predict client.Prediction
	}{
		"alone":                     {room.Config{}, client.Prediction{Step: blink}},
		"alone, with fields":        {room.Config{}, client.Prediction{Step: blink, Fields: []string{"x", "y", "rest", "dashes"}}},
		"after topdown":             {field(), client.Prediction{Step: dash}},
		"after topdown with fields": {field(), client.Prediction{Step: dash, Fields: []string{"x", "y", "rest", "dashes", "heat"}}},
	} {
		t.Run(name, func(t *testing.T) {
			p, c := dasher(t, test.config, roomtest.Options{Seed: 1, Network: rough(150 * ms), Predict: test.predict, Age: 65_400})
			if p.press(c, dashButton); c.Me().Int("dashes") != 1 || p.stored(c.ID()).Int("dashes") != 0 {
				t.Fatal("the dash did not show before the server had it")
			}
			// An outage and a reload each put the inputs' count out of step with their numbers.
			for _, upset := range []func(){func() {}, func() { c.Cut(second) }, func() { c = c.Reload() }} {
				upset()
				p.Run(4 * second)
				before, dashes := c.Telemetry(), c.Me().Int("dashes")
				c.Bot = wanderAndDash
				p.Run(20 * second)
				c.Bot, c.Input = nil, client.Input{}
				p.Run(2 * second)
				if got := c.Telemetry(); got.Corrections != before.Corrections || got.Snaps != before.Snaps || c.Me().Int("dashes") < dashes+10 {
					t.Fatalf("after %d dashes, %+v became %+v", c.Me().Int("dashes")-dashes, before, got)
				}
				p.wantInStep(c, 0)
			}
		})
	}
}

func TestAStepThatNeverRestsIsNotCorrectedAsAFarPlayerJoins(t *testing.T) {
	fall := func(body *room.Fields, _ room.Input, dt float64, _ *collide.World) { body.Z -= float32(dt) }
	for _, trip := range []time.Duration{250 * ms, 600 * ms} {
		p, c := dasher(t, room.Config{}, roomtest.Options{Network: steady(trip), Predict: client.Prediction{Step: fall}})
		if got := c.Telemetry(); got.Corrections != 0 || c.Me().Z > -1 {
			t.Errorf("at a round trip of %v the body is at %v, with %+v", trip, c.Me().Z, got)
		}
		// One who never sends an input falls all the same.
		idle := p.Join("bob")
		idle.Hidden = true
		if p.Run(4 * second); p.stored(idle.ID()).Z > -0.9 {
			t.Errorf("the idle body is at %v", p.stored(idle.ID()).Z)
		}
	}
}

func TestAFieldLeftOutOfThePredictionIsTheServers(t *testing.T) {
	p, c := dasher(t, room.Config{}, roomtest.Options{Network: steady(200 * ms), Predict: client.Prediction{Step: blink, Fields: []string{"x", "rest"}}})
	p.step = func(ctx *room.Ctx) { ctx.Entities.Get(c.ID()).Z++ }
	c.Input.MoveX, c.Input.MoveY = 1, 1
	p.press(c, dashButton)
	if p.Run(100 * ms); c.Me().X == 0 || c.Me().Int("rest") == 0 || c.Me().Y != 0 || c.Me().Int("dashes") != 0 {
		t.Fatalf("before the server's answer the body is %+v", c.Me())
	}
	if p.Run(second); c.Me().Y == 0 || c.Me().Z == 0 || c.Me().Int("dashes") != 1 || c.Telemetry().Corrections != 0 {
		t.Fatalf("after %d corrections the body is %+v", c.Telemetry().Corrections, c.Me())
	}
}

func TestWithPredictionOffTheBodyWaitsForTheServer(t *testing.T) {
	p, c := dasher(t, field(), roomtest.Options{Network: steady(200 * ms), Predict: client.Prediction{Step: dash, Off: true}})
	c.Input.MoveX = 1
	if p.Run(200 * ms); c.Me().X != 0 {
		t.Fatalf("it is at %v already", c.Me().X)
	}
	c.Input.MoveX = 0
	if p.Run(2 * second); c.Me().X < 0.5 || c.Telemetry().Corrections+c.Telemetry().Snaps != 0 {
		t.Fatalf("it is at %v, with %+v", c.Me().X, c.Telemetry())
	}
	p.wantInStep(c, 0)
}

func TestAnUnknownFieldOrAxisIsRefusedByName(t *testing.T) {
	p, c := dasher(t, field(), roomtest.Options{Network: steady(50 * ms), Predict: client.Prediction{Step: dash}})
	for want, predict := range map[string]client.Prediction{
		`"dashs"; did you mean "dashes"?`: {Step: dash, Fields: []string{"x", "dashs"}},
		`"hp"`:                            {Step: dash, Fields: []string{"hp"}},
		`["heat"], and has no step`:       {Fields: []string{"heat"}},
	} {
		clear(p.left)
		if _, err := p.Connect(client.Options{Predict: predict}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
		if p.Run(500 * ms); len(p.left) != 1 || len(c.Players()) != 1 {
			t.Errorf("%v left, and ann sees %v", p.left, c.Players())
		}
	}
	if err := c.SetAxis("dashx", 1); err == nil || !strings.Contains(err.Error(), `"dashx"; did you mean "dashX"?`) {
		t.Errorf("got %v", err)
	}
}

func TestBeingFrozenThawedOrHandedABodyCostsOneCorrectionAtMost(t *testing.T) {
	for seed := range uint64(12) {
		config, step := field(), dash
		if seed%2 == 1 {
			config, step = room.Config{}, blink
		}
		p, c := dasher(t, config, roomtest.Options{Seed: seed, Network: rough(time.Duration(50+seed%3*100) * ms), Predict: client.Prediction{Step: step}})
		c.Bot = wanderAndDash
		p.do(func(ctx *room.Ctx) { ctx.Entities.Spawn("cart", room.Fields{X: 100}) })
		p.Run(2 * second)
		for _, want := range []room.Player{{Frozen: true}, {}, {Body: "cart"}, {Frozen: true}, {Body: "cart"}, {}} {
			before := c.Telemetry()
			p.do(func(ctx *room.Ctx) { ctx.Players[0].Frozen, ctx.Players[0].Body = want.Frozen, want.Body })
			p.Run(1500 * ms)
			at, moved := c.Me().Position(), false
			p.watch(c, second, func() { moved = moved || c.Me().Position().Sub(at).Length() > 0.01 })
			if got := c.Telemetry(); got.Corrections-before.Corrections > 1 || got.Snaps-before.Snaps > 1 || moved == want.Frozen || (c.Me().ID == "cart") != (want.Body == "cart") {
				t.Fatalf("frozen %v in %q: %s moved: %v; %+v became %+v", want.Frozen, want.Body, c.Me().ID, moved, before, got)
			}
		}
	}
}
