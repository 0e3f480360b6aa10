package room_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sametick/sametick/room"
)

// brawl uses every part of a room that a snapshot must hold.
type brawl struct {
	Scores map[string]float64
	heard  []string
	// Curious makes it ask for ids, which a room otherwise makes only when it must.
	Curious bool `json:"-"`
}

func (*brawl) Config() room.Config {
	config := tenHz()
	config.MaxPlayers, config.MaxEntities = 4, 40
	return config
}

func (b *brawl) Init(*room.Ctx) { b.Scores = map[string]float64{} }

func (*brawl) OnJoin(ctx *room.Ctx, p *room.Player) {
	p.Team = p.Seat % 2
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID, X: float32(ctx.Between(-3, 3))})
}

func (*brawl) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

func (b *brawl) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	from, aim := ctx.Rewind.Origin(), room.Aim(in.Yaw, 0)
	if in.Held(1) {
		for _, hit := range ctx.Rewind.Hitscan(from, aim, 50, players(2)) {
			b.Scores[p.ID] += hit.Dist + float64(in.Count)
		}
	}
	if in.Held(2) {
		_ = ctx.Try(func() { ctx.Projectiles.Launch(room.Launch{Kind: "bolt", From: from, Velocity: aim.Scale(9), G: 1}) })
	}
}

func (b *brawl) OnCommand(ctx *room.Ctx, p *room.Player, name string, _ room.Data) {
	b.heard = append(b.heard, name)
	switch body := ctx.Entities.Get(p.ID); name {
	case "respawn":
		body.X, body.Epoch = -body.X, body.Epoch+1
	case "spoil":
		body.Y = nan
	default:
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", From: body.Position()})
	}
}

func (b *brawl) Step(ctx *room.Ctx) {
	for e := range ctx.Entities.All("") {
		if b.Curious {
			ctx.Log(e.ID())
		}
		switch chance := ctx.Random(); {
		case e.T0() == 0:
		case chance < 0.1:
			ctx.Entities.Remove(e)
		case chance < 0.2:
			ctx.Projectiles.Launch(room.Launch{ID: e.ID(), Kind: "shard", From: ctx.Projectiles.At(e).Position})
		default:
			for _, hit := range ctx.Projectiles.Sweep(e, room.Targets{Kinds: []string{"player", "shard"}, Radius: 1}) {
				hit.Entity.HP = hit.Entity.HP/2 + float32(chance)
			}
		}
	}
}

func brawlFrames(seed uint64, ticks int) []room.Frame {
	random, frames, joined := rand.New(rand.NewPCG(seed, 0)), make([]room.Frame, ticks), 0
	for tick := range frames {
		f := &frames[tick]
		if tick < 3 || random.IntN(8) == 0 {
			joined++
			f.Joins = joins(fmt.Sprint("p", joined))
		}
		if random.IntN(12) == 0 {
			f.Leaves = []room.Leave{{Player: fmt.Sprint("p", 1+random.IntN(joined))}}
		}
		for i := range joined {
			turn := room.Turn{Player: fmt.Sprint("p", i+1), Away: random.IntN(9) == 0}
			view := room.View{From: tick - random.IntN(8), To: tick, Share: random.Float32(), Own: 3 * random.Float32()}
			for range random.IntN(3) {
				turn.Inputs = append(turn.Inputs, room.Input{
					Seq: tick / 2, MoveX: float32(random.IntN(3) - 1), Yaw: float32(random.IntN(2) * 3), Buttons: random.Uint32N(4), View: view,
				})
			}
			if random.IntN(6) == 0 {
				turn.Commands = []room.Command{{Name: []string{"respawn", "spoil", "mine"}[random.IntN(3)]}}
			}
			f.Turns = append(f.Turns, turn)
		}
	}
	return frames
}

func played(t fataler, game room.Game, seed uint64, frames []room.Frame) *room.Room {
	r, err := room.New(game, room.Header{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	for i := range frames {
		r.Step(&frames[i])
	}
	return r
}

func TestARestoredRoomGoesOnAsTheOriginalDid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, at := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 25).Draw(t, "at")
		frames := brawlFrames(seed, at+12)
		original := played(t, &brawl{}, seed, frames[:at])
		saved := snapshot(t, original)
		var later [][]byte
		for i := range frames[at:] {
			original.Step(&frames[at+i])
			later = append(later, snapshot(t, original))
		}
		for _, r := range []*room.Room{played(t, &brawl{}, seed+1, nil), original} {
			if err := r.Restore(saved); err != nil || !bytes.Equal(snapshot(t, r), saved) {
				t.Fatalf("the restore gave another room, or %v", err)
			}
			for i, want := range later {
				if r.Step(&frames[at+i]); !bytes.Equal(snapshot(t, r), want) {
					t.Fatal(room.Diff(snapshot(t, r), want))
				}
			}
		}
	})
}

func hash(t fataler, r *room.Room) string {
	digest, err := r.Hash()
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func TestAskingForHashesAndIDsChangesNothing(t *testing.T) {
	for seed := range uint64(20) {
		frames, watched, seen := brawlFrames(seed, 40), played(t, &brawl{Curious: true}, seed, nil), map[string]bool{}
		for i := range frames {
			watched.Step(&frames[i])
			seen[hash(t, watched)] = true
		}
		if hash(t, played(t, &brawl{}, seed, frames)) != hash(t, watched) || len(seen) != len(frames) {
			t.Errorf("seed %d: watching changed the match, or two ticks had one hash", seed)
		}
	}
}

func TestDiffNamesAPlantedDifference(t *testing.T) {
	moved := open(t, room.Config{}, "a", "b")
	before := snapshot(t, moved.room)
	moved.do(func(ctx *room.Ctx) {
		ctx.Entities.Get("b").X, ctx.Player("a").Team = float32(math.Copysign(0, -1)), 2
	})
	found, err := room.Diff(before, snapshot(t, moved.room))
	shows(t, []any{found, err}, `[[{room.tick 1 2} {room.players["a"].team 0 2} {room.entities["b"].x 0 -0}] <nil>]`)

	scoring := func(red float64) []byte {
		return snapshot(t, played(t, &holding[map[string]float64]{Kept: map[string]float64{"red": red, "blue": 1}}, 0, nil))
	}
	found, err = room.Diff(scoring(0.5), scoring(math.NaN()))
	shows(t, []any{found, err}, "[[{state.kept.red 0.5 NaN}] <nil>]")
	if !bytes.Equal(scoring(math.NaN()), scoring(math.Float64frombits(0xfff8000000000001))) {
		t.Error("two NaNs were written differently")
	}
}

func TestARestoreKeepsMinusZeroNaNAndScratchSpace(t *testing.T) {
	saved := snapshot(t, played(t, &holding[[]float64]{Kept: []float64{math.Copysign(0, -1), math.NaN(), math.Inf(-1)}}, 0, nil))
	game, curious := &holding[[]float64]{}, &brawl{Curious: true}
	shows(t, []any{played(t, game, 0, nil).Restore(saved), game.Kept}, "[<nil> [-0 NaN -Inf]]")
	shows(t, []any{played(t, curious, 0, nil).Restore(snapshot(t, played(t, &brawl{}, 0, nil))), curious.Curious}, "[<nil> true]")
}

func TestStateThatTurnsUnrestorableIsNamed(t *testing.T) {
	game := &holding[map[string]any]{}
	r := played(t, game, 0, nil)
	game.Kept = map[string]any{"timer": t.Name}
	_, err := r.Hash()
	failsWith(t, err, "field state.kept[timer] is an interface that holds a func")
	_, err = room.New(game, room.Header{})
	failsWith(t, err, "field kept[timer] is an interface that holds a func")
}

func TestABadSnapshotIsRefusedAndLeavesTheRoomAsItWas(t *testing.T) {
	r := played(t, &brawl{}, 1, brawlFrames(1, 10))
	before := snapshot(t, r)
	forged := func(members string) []byte {
		var data room.Data
		if err := data.UnmarshalJSON([]byte(`{"state":{"scores":{"x":1}},"room":{"tick":5,` + members + `}}`)); err != nil {
			t.Fatal(err)
		}
		return data
	}
	lastTick, err := room.DataOf(map[string]any{"room": map[string]int{"tick": math.MaxInt}, "state": nil})
	if err != nil {
		t.Fatal(err)
	}
	later, err := room.DataOf(map[string]any{"format": 2, "room": map[string]int{}, "state": nil})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		bad  []byte
		says string
	}{
		{nil, "not a room's snapshot"},
		{later, "a later release wrote it"},
		{before[:len(before)-1], "cut off"},
		{forged(`"random":"x"`), "field random"},
		{forged(`"entities":[` + strings.Repeat(`{},`, 40) + `{}]`), "past this room's limits"},
		{forged(`"players":[{"id":"a","seat":1},{"id":"a","seat":2}]`), "listed twice"},
		{lastTick, "past this room's limits"},
		{forged(`"players":[{"id":"a","seat":5}]`), "out of range"},
		{forged(`"players":[{"id":"a","seat":1,"trail":[{"x":1e30}]}]`), "out of range"},
		{forged(`"entities":[{"id":"e"},{"id":"e"}]`), "listed twice"},
		{forged(`"entities":[{"id":"e","x":1e30}]`), "x is 1e+30"},
		{forged(`"entities":[{"id":"e","t0":6}]`), "out of range"},
		{forged(`"entities":[{"id":"e","t0":1,"g":1e30}]`), "out of range"},
		{forged(`"entities":[{"id":"e","past":[{"yaw":1e30}]}]`), "out of range"},
	} {
		if failsWith(t, r.Restore(c.bad), c.says); !bytes.Equal(snapshot(t, r), before) {
			t.Fatalf("%q changed the room", c.says)
		}
	}
}

func FuzzRestore(f *testing.F) {
	frames := brawlFrames(1, 12)
	for _, at := range []int{0, 2, 6} {
		f.Add(snapshot(f, played(f, &brawl{}, 1, frames[:at])))
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		r := played(t, &brawl{}, 1, nil)
		if r.Restore(saved) != nil {
			return
		}
		for i := range frames[6:] {
			faults := r.Step(&frames[6+i]).Faults
			if slices.ContainsFunc(faults, func(f room.Fault) bool { return strings.Contains(f.Message, "index out of range") }) {
				t.Fatal(faults)
			}
		}
		if err := played(t, &brawl{}, 2, nil).Restore(snapshot(t, r)); err != nil {
			t.Errorf("the room went on to a state that is refused: %v", err)
		}
	})
}
