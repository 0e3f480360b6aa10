package roomtest_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

const viewRadius = 20

// foggy is a field with a view radius, exact positions, and added fields of each sort.
func foggy() room.Config {
	config := field()
	config.ViewRadius, config.Precision, config.MaxSpectators = viewRadius, room.Exact, 1
	config.Fields = []room.Field{{Name: "glow", Blend: true}, {Name: "level", Type: room.I32}, {Name: "mana", OwnerOnly: true}}
	return config
}

// holds searches packets for bytes at every bit offset. The wire fills each byte from its lowest bit.
func holds(packets [][]byte, marker []byte) bool {
	for _, packet := range packets {
		shifted := make([]byte, len(packet))
		for offset := range 8 {
			for i, b := range packet {
				if shifted[i] = b >> offset; i+1 < len(packet) {
					shifted[i] |= packet[i+1] << (8 - offset)
				}
			}
			if bytes.Contains(shifted, marker) {
				return true
			}
		}
	}
	return false
}

func bitsOf(v float32) []byte {
	b := math.Float32bits(v)
	return []byte{byte(b), byte(b >> 8), byte(b >> 16), byte(b >> 24)}
}

func TestWhatAPlayerMayNotSeeIsAbsentFromTheirBytes(t *testing.T) {
	const text, mana = "a marker's text", float32(1234.567)
	markerAt := func(x float32) float32 { return x + 0.1234567 }
	entity := func(ctx *room.Ctx, x float32, to room.Visibility) [][]byte {
		ctx.Entities.Spawn("marker-id", room.Fields{Kind: "marker-kind", X: markerAt(x), Data: text, VisibleTo: to})
		return [][]byte{[]byte("marker-id"), []byte("marker-kind"), []byte(text), bitsOf(markerAt(x))}
	}
	// Each hides something from bob that ann may see, and returns its markers.
	for name, test := range map[string]struct {
		hide      func(p *play, ctx *room.Ctx, ann, bob *room.Player) [][]byte
		spectator bool // may see it too
	}{
		"another team's": {hide: func(_ *play, ctx *room.Ctx, ann, bob *room.Player) [][]byte {
			ann.Team, bob.Team = 1, 2
			return entity(ctx, 1, room.OnlyTeam(1))
		}},
		"for others only": {hide: func(_ *play, ctx *room.Ctx, ann, bob *room.Player) [][]byte {
			return entity(ctx, 1, room.Only(ann.ID, bob.ID+"0"))
		}},
		"too far": {spectator: true, hide: func(_ *play, ctx *room.Ctx, ann, _ *room.Player) [][]byte {
			ctx.Entities.BodyOf(ann).X = 10
			return entity(ctx, viewRadius, room.Everyone())
		}},
		"far from the viewpoint": {spectator: true, hide: func(_ *play, ctx *room.Ctx, _, bob *room.Player) [][]byte {
			bob.Viewpoint = ctx.Entities.Spawn("camera", room.Fields{X: 500}).ID()
			return entity(ctx, 1, room.Everyone())
		}},
		"private data": {hide: func(p *play, _ *room.Ctx, ann, _ *room.Player) [][]byte {
			p.game.Private[ann.ID] = &ledger{Note: text}
			return [][]byte{[]byte(text)}
		}},
		"an event for others": {hide: func(_ *play, ctx *room.Ctx, ann, _ *room.Player) [][]byte {
			ctx.EmitTo("marker-type", text, ann)
			return [][]byte{[]byte("marker-type"), []byte(text)}
		}},
		"an owner's field": {hide: func(_ *play, ctx *room.Ctx, ann, _ *room.Player) [][]byte {
			ctx.Entities.BodyOf(ann).SetFloat("mana", mana)
			return [][]byte{bitsOf(mana)}
		}},
		"a field of what he owned": {hide: func(_ *play, ctx *room.Ctx, ann, _ *room.Player) [][]byte {
			chest := ctx.Entities.Get("chest")
			chest.Owner = ann.ID
			chest.SetFloat("mana", mana)
			return [][]byte{bitsOf(mana)}
		}},
		"a field of what he drove": {hide: func(_ *play, ctx *room.Ctx, ann, bob *room.Player) [][]byte {
			ann.Body, bob.Body = "cart", ""
			ctx.Entities.Get("cart").SetFloat("mana", mana)
			return [][]byte{bitsOf(mana)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, foggy(), roomtest.Options{Seed: 1, Network: rough(100 * ms)})
			packets := p.Overhear()
			ann, bob := p.Join("ann"), p.Join("bob")
			p.spectate()
			p.do(func(ctx *room.Ctx) {
				ctx.Entities.Spawn("chest", room.Fields{Owner: bob.ID()})
				ctx.Player(bob.ID()).Body = ctx.Entities.Spawn("cart", room.Fields{}).ID()
			})
			p.Run(second)
			var markers [][]byte
			p.do(func(ctx *room.Ctx) { markers = test.hide(p, ctx, ctx.Player(ann.ID()), ctx.Player(bob.ID())) })
			p.Run(second)
			bob.Reload() // which has no name
			p.Run(second)
			for _, marker := range markers {
				for who, want := range map[string]bool{"ann": true, "bob": false, "": false, "spectator": test.spectator} {
					if len(packets[who]) < 20 || holds(packets[who], marker) != want {
						t.Errorf("%q is among the %d packets of %q: %v", marker, len(packets[who]), who, !want)
					}
				}
			}
		})
	}
}

func TestARefusedPlayerIsSentNothingOfTheRoom(t *testing.T) {
	for _, spectate := range []bool{false, true} {
		p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
		p.Join("marker-name")
		p.do(func(ctx *room.Ctx) {
			p.game.Shared = &ledger{Note: "marker-shared"}
			ctx.Entities.Spawn("marker-id", room.Fields{})
		})
		p.step = func(ctx *room.Ctx) { ctx.Emit("marker-event", nil) }
		packets := p.Overhear()
		var refusal *client.Error
		if _, err := p.Connect(client.Options{Name: "banned", Spectate: spectate}); !errors.As(err, &refusal) || *refusal != (client.Error{Code: "refused", Message: "you are banned"}) {
			t.Fatalf("the join gave %v", err)
		}
		p.Join("ann")
		p.Run(second)
		for _, marker := range []string{"marker-name", "marker-shared", "marker-id", "marker-event", "topdown"} {
			if refused, seated := holds(packets["banned"], []byte(marker)), holds(packets["ann"], []byte(marker)); refused || !seated {
				t.Errorf("%q went to the refused player: %v; to the seated one: %v", marker, refused, seated)
			}
		}
	}
}

// packetsAmidSecrets plays a match whose public side is always the same.
func packetsAmidSecrets(t *testing.T, config room.Config, secrets uint64) map[string][][]byte {
	p := start(t, config, roomtest.Options{Seed: 1, Network: rough(100 * ms)})
	packets := p.Overhear()
	ann, bob := p.Join("ann"), p.Join("bob")
	p.spectate()
	ann.Bot, bob.Bot = wander, wander
	public, secret := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(secrets, 1))
	churn := func(ctx *room.Ctx, random *rand.Rand, prefix string, to room.Visibility) {
		for range random.IntN(5) {
			id, x := fmt.Sprint(prefix, random.IntN(40)), random.Float32()*60-30
			switch e := ctx.Entities.Get(id); {
			case e == nil:
				ctx.Entities.Spawn(id, room.Fields{Kind: fmt.Sprint(prefix, random.IntN(80)), X: x, VisibleTo: to})
			case random.IntN(3) == 0:
				ctx.Entities.Remove(e)
			default:
				e.X = x
			}
		}
	}
	p.step = func(ctx *room.Ctx) {
		if ctx.Tick%50 == 0 { // many come into view at once
			ctx.Entities.Get(bob.ID()).X = public.Float32()*60 - 30
			ctx.Entities.Remove(ctx.Entities.Get("cart"))
			ctx.Player(bob.ID()).Body = ctx.Entities.Spawn("cart", room.Fields{X: public.Float32()*60 - 30}).ID()
		}
		if secrets > 0 {
			churn(ctx, secret, "secret", room.Only(ann.ID()))
			ctx.Entities.Get(ann.ID()).SetFloat("mana", secret.Float32())
			if e := ctx.Entities.Get("public0"); e != nil {
				e.SetFloat("mana", secret.Float32())
			}
			p.game.Private[ann.ID()] = &ledger{First: secret.Int() >> 20}
			ctx.EmitTo("whisper", secret.Float64(), ctx.Player(ann.ID()))
		}
		churn(ctx, public, "public", room.Everyone())
	}
	p.Run(10 * second)
	return packets
}

func TestMatchesThatDifferOnlyInSecretsSendTheSamePackets(t *testing.T) {
	for _, radius := range []float64{0, viewRadius} {
		config := foggy()
		config.ViewRadius = radius
		without := packetsAmidSecrets(t, config, 0)
		for secrets := uint64(1); secrets <= 2; secrets++ {
			with := packetsAmidSecrets(t, config, secrets)
			for who, want := range map[string]bool{"ann": false, "bob": true, "spectator": true} {
				if slices.EqualFunc(with[who], without[who], bytes.Equal) != want {
					t.Errorf("with a radius of %v and the secrets %d, %s gets the same packets: %v", radius, secrets, who, !want)
				}
			}
		}
	}
}

func TestAnEntityComesIntoViewWholeAndInPlace(t *testing.T) {
	for seed := range uint64(10) {
		p := start(t, foggy(), roomtest.Options{Seed: seed, Network: terrible()})
		c := p.Join("ann")
		p.do(func(ctx *room.Ctx) { ctx.Entities.Spawn("it", room.Fields{Kind: "wolf", X: 500}) })
		// It is seen at a new place each time, after a moment far off or in the fog.
		place := func(ctx *room.Ctx, visit int) {
			e := ctx.Entities.Get("it")
			e.X, e.HP, e.Data, e.VisibleTo = float32(visit), float32(visit), fmt.Sprint(visit), room.Everyone()
			e.SetFloat("glow", float32(visit))
			e.SetInt("level", visit)
		}
		seen := map[float32]bool{}
		for visit := 1; visit <= 8; visit++ {
			p.do(func(ctx *room.Ctx) {
				if e := ctx.Entities.Get("it"); visit%2 == 0 {
					e.X = -500
				} else {
					e.VisibleTo = room.Only()
				}
			})
			p.do(func(ctx *room.Ctx) { place(ctx, visit) })
			p.watch(c, second, func() {
				if e := drawn(c, "it"); e != nil {
					if seen[e.X] = true; e.Kind != "wolf" || e.HP != e.X || e.Data != fmt.Sprint(e.X) || e.Float("glow") != e.X || e.Int("level") != int(e.X) {
						t.Fatalf("on visit %d it is drawn as %+v", visit, e)
					}
				}
			})
		}
		if len(seen) != 8 {
			t.Fatalf("it was drawn at %v", seen)
		}
	}
}

// permitted is what a player may see, worked out from the documented rules. A nil player is a spectator.
func permitted(all []room.EntityState, player *room.Player, radius float64) (seen []room.EntityState) {
	var body, centre *room.EntityState
	if player != nil {
		if body = find(all, player.Body); body == nil {
			body = find(all, player.ID)
		}
		if centre = find(all, player.Viewpoint); centre == nil {
			centre = body
		}
	}
	for _, e := range all {
		open := e.VisibleTo == room.Everyone() || e.VisibleTo == room.Always()
		own := body != nil && e.ID == body.ID
		if player != nil {
			inRange := radius == 0 || e.VisibleTo == room.Always() || e.Position().Sub(centre.Position()).Length() <= radius
			open = own || inRange && (open || e.VisibleTo == room.OnlyTeam(player.Team) || e.VisibleTo == room.Only(player.ID))
		}
		if !own && (player == nil || e.Owner != player.ID) {
			e.SetFloat("mana", 0)
		}
		if open {
			seen = append(seen, e)
		}
	}
	return seen
}

// upset makes one random change to what is where, and to who may see it.
func upset(ctx *room.Ctx, random *rand.Rand) {
	player, id := ctx.Players[random.IntN(len(ctx.Players))], fmt.Sprint("thing ", random.IntN(24))
	e := ctx.Entities.Get(id)
	if e == nil {
		e = ctx.Entities.Spawn(id, room.Fields{Kind: fmt.Sprint("kind ", random.IntN(90))})
	}
	switch random.IntN(11) {
	case 0:
		ctx.Entities.Remove(e)
	case 1, 2:
		e.X, e.Y = random.Float32()*60-30, random.Float32()*60-30
	case 3:
		e.VisibleTo = []room.Visibility{{}, {}, room.Always(), room.OnlyTeam(1), room.OnlyTeam(2), room.Only(player.ID)}[random.IntN(6)]
	case 4:
		player.Team = random.IntN(3)
	case 5:
		player.Body = []string{"", id}[random.IntN(2)]
	case 6:
		player.Viewpoint = []string{"", id}[random.IntN(2)]
	case 7:
		e.Owner = []string{"", player.ID}[random.IntN(2)]
	case 8:
		e.Data = strings.Repeat("d", []int{0, 5, 1000}[random.IntN(3)])
	case 9:
		e.SetFloat("mana", float32(random.IntN(3)))
	default:
		e.SetFloat("glow", float32(random.IntN(3)))
		e.SetInt("level", random.IntN(3)-1)
	}
}

func TestEveryViewConvergesOnWhatItsPlayerMaySee(t *testing.T) {
	for _, seed := range settings[uint64](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) {
		config, random := foggy(), rand.New(rand.NewPCG(seed, 0))
		config.Preset.Params["arena"] = 30
		if seed%3 == 2 {
			config.ViewRadius = 0
		}
		p := start(t, config, roomtest.Options{Seed: seed, Network: terrible()})
		clients := []*roomtest.Client{p.Join("ann"), p.Join("bob"), p.Join("cy"), p.spectate()}
		for round := range 4 {
			p.step = func(ctx *room.Ctx) {
				for range random.IntN(8) {
					upset(ctx, random)
				}
			}
			for _, c := range clients {
				c.Bot = wander
			}
			p.Run(2 * second)
			clients[round] = clients[round].Reload()
			p.Run(2 * second)
			p.step = nil
			for _, c := range clients {
				c.Bot, c.Input = nil, client.Input{}
			}
			p.Run(5 * second)
			players := map[string]*room.Player{}
			p.do(func(ctx *room.Ctx) {
				for _, player := range ctx.Players {
					players[player.ID] = &room.Player{ID: player.ID, Team: player.Team, Body: player.Body, Viewpoint: player.Viewpoint}
				}
			})
			for _, c := range clients {
				p.wantPicture(c, permitted(p.Room().Entities(), players[c.ID()], config.ViewRadius), 1e-4)
			}
		}
	}
}

func TestOnlyABlendedFieldIsDrawnBetweenItsValues(t *testing.T) {
	config := foggy()
	config.Fields = append(config.Fields, room.Field{Name: "charge"})
	p := start(t, config, roomtest.Options{Network: steady(100 * ms)})
	ann, bob := p.Join("ann"), p.Join("bob")
	p.step = func(ctx *room.Ctx) {
		e := ctx.Entities.Get(ann.ID())
		e.HP = float32(ctx.Tick)
		e.SetFloat("glow", e.HP)
		e.SetFloat("charge", e.HP)
		e.SetInt("level", ctx.Tick)
	}
	p.Run(second)
	p.watch(bob, second, func() {
		e := drawn(bob, ann.ID())
		if !near(float64(e.Float("glow")), bob.ViewTick(), 1e-3) || e.Float("charge") != e.HP || e.Int("level") != int(e.HP) || float64(e.HP) < bob.ViewTick()+1 {
			t.Fatalf("at the view's tick %v, bob draws %+v", bob.ViewTick(), e)
		}
	})
}
