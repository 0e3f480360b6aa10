package conformance

import (
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/sametick/sametick/room"
)

type dice struct{ Words []uint32 }

func (*dice) Config() room.Config { return room.Config{} }

func (d *dice) Init(ctx *room.Ctx) {
	for range 1000 {
		d.Words = append(d.Words, uint32(ctx.Random()*(1<<32)))
	}
}

func TestTheRandomStreamGivesTheVectors(t *testing.T) {
	type vector struct {
		Seed     uint64   `json:"seed"`
		First    []uint32 `json:"first"`
		Checksum checksum `json:"checksum"`
	}
	var vectors []vector
	for _, seed := range []uint64{0, 1, 2, 1<<32 - 1, 1 << 32, 1<<53 - 1} {
		game := &dice{}
		if _, err := room.New(game, room.Header{Seed: seed}); err != nil {
			t.Fatal(err)
		}
		v := vector{Seed: seed, First: game.Words[:6]}
		for _, word := range game.Words {
			v.Checksum.addWord(word)
		}
		vectors = append(vectors, v)
	}
	checkVectors(t, "random.json", vectors)
}

// duel is the game of room.json. Button 1 is a rewound ray, and button 2 a lob that
// only the thrower's team sees. A message restarts it, with its data as the options.
type duel struct {
	Rays, Lobs int
	Distance   map[string]float64 // of each player's hits with the ray
	Shared     struct {
		Map    string
		Throws int
	}
	Private map[string]int // each player's throws
}

func (*duel) Config() room.Config {
	return room.Config{
		TickHz: 20, Preset: room.Preset{Name: "topdown"}, LagComp: room.LagComp{Buttons: 1, MaxMs: 100},
		Fields: []room.Field{{Name: "lean"}, {Name: "ammo", Type: room.I32}}, Inputs: []string{"tilt"},
	}
}

func (d *duel) Setup(_ *room.Config, options room.Data) error { return options.DecodeStrict(&d.Shared) }

func (d *duel) Init(ctx *room.Ctx) {
	ctx.SetMetadata(d.Shared)
	ctx.Entities.Spawn("flag", room.Fields{Kind: "flag", VisibleTo: room.Always()})
	ctx.Entities.Spawn("cache", room.Fields{Kind: "cache", VisibleTo: room.Only("p1", "p3")})
}

func (d *duel) OnMessage(ctx *room.Ctx, _ string, options room.Data) {
	ctx.Report("round", d.Rays)
	ctx.Restart(options)
}

func (*duel) OnJoin(ctx *room.Ctx, p *room.Player) {
	if p.Team = p.Seat; p.Seat == 3 {
		p.Viewpoint = "flag"
		ctx.Lock(true)
	}
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID, X: float32(ctx.Between(-3, 3)), HP: 100})
}

func (*duel) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

func duellists() room.Targets { return room.Targets{Kinds: []string{"player"}, Radius: 1.1} }

func (d *duel) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	from, aim := ctx.Rewind.Origin(), room.Aim(in.Yaw, in.Pitch)
	body := ctx.Entities.BodyOf(p)
	body.SetFloat("lean", body.Float("lean")+in.Axis("tilt"))
	if in.Held(1) {
		for _, hit := range ctx.Rewind.Hitscan(from, aim, 30, duellists()) {
			d.Rays++
			d.Distance[p.ID] += hit.Dist
		}
	}
	if in.Held(2) {
		ctx.Projectiles.Launch(room.Launch{Kind: "lob", From: from, Velocity: aim.Scale(15), G: 9.8, VisibleTo: room.OnlyTeam(p.Team)})
		body.SetInt("ammo", body.Int("ammo")-1)
		d.Shared.Throws++
		d.Private[p.ID]++
	}
}

func (d *duel) Step(ctx *room.Ctx) {
	for lob := range ctx.Entities.All("lob") {
		for _, hit := range ctx.Projectiles.Sweep(lob, duellists()) {
			if hit.Entity.Owner != lob.Src() {
				d.Lobs++
				hit.Entity.HP -= float32(1 + hit.Dist)
			}
		}
		if ctx.Projectiles.At(lob).Position.Z < -0.5 {
			ctx.Entities.Remove(lob)
		}
	}
}

func duelFrame(s *stream, tick int) *room.Frame {
	frame := &room.Frame{}
	if tick <= 3 {
		frame.Joins = []room.Join{{ID: fmt.Sprint("p", tick), UID: fmt.Sprint("u", tick), Name: "é", Guest: tick > 1}}
	}
	if tick == 10 {
		options, _ := room.DataOf(map[string]string{"map": "pit"})
		frame.Messages = []room.Message{{Name: "rematch", Data: options}}
	}
	if tick == 30 {
		frame.Leaves = []room.Leave{{Player: "p2", Reason: room.Left}}
	}
	for _, player := range []string{"p1", "p2", "p3"} {
		in := room.Input{Seq: tick, MoveX: float32(s.within(1)), MoveY: float32(s.within(1)), Yaw: float32(s.within(4)), Pitch: float32(s.within(0.2))}
		in.Buttons, in.View = 1+s.word()%8/7, room.View{From: tick - 3, To: tick - 1, Share: 0.375, Own: 0.625}
		in.Axes[0] = in.MoveY / 2
		frame.Turns = append(frame.Turns, room.Turn{Player: player, Inputs: []room.Input{in}})
	}
	return frame
}

func TestAScriptedMatchGivesTheVectors(t *testing.T) {
	type vector struct {
		Tick     int    `json:"tick"`
		Hash     string `json:"hash"`
		Snapshot string `json:"snapshot,omitempty"`
	}
	game := &duel{Distance: map[string]float64{}}
	r, err := room.New(game, room.Header{Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	var vectors []vector
	for s := stream(6); r.Tick() <= 40; {
		v := vector{Tick: r.Tick()}
		snapshot, err := r.Snapshot()
		if err == nil {
			v.Hash, err = r.Hash()
		}
		if faults := r.Step(duelFrame(&s, v.Tick+1)).Faults; err != nil || len(faults) > 0 {
			t.Fatal(err, faults)
		}
		if v.Tick%20 == 0 {
			v.Snapshot = hex.EncodeToString(snapshot)
		}
		vectors = append(vectors, v)
	}
	if game.Rays == 0 || game.Lobs == 0 || game.Shared.Map != "pit" {
		t.Errorf("the match no longer has a restart, and then hits of both kinds: %+v", game)
	}
	checkVectors(t, "room.json", vectors)
}
