package recording

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// tally is the game of the stored recording, so it must never change. Every part of a frame reaches its state.
type tally struct {
	Heard []string
	Sum   float64
	// slip is added at tick 25.
	Slip float64 `json:"-"`
}

func newTally() room.Game { return &tally{} }

func (*tally) Config() room.Config {
	return room.Config{TickHz: 10, Preset: room.Preset{Name: "topdown"}, Inputs: []string{"lean"}, LagComp: room.LagComp{Buttons: 1}}
}

func (g *tally) Init(ctx *room.Ctx) { g.hear(ctx.Room.ID, ctx.Room.Code, spell(ctx.Options)) }

func (g *tally) hear(words ...string) { g.Heard = append(g.Heard, strings.Join(words, " ")) }

func spell(d room.Data) string {
	text, _ := d.MarshalJSON()
	return string(text)
}

func (g *tally) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Owner: p.ID, X: float32(ctx.Between(0, 9))})
	g.hear(p.UID, p.Name, spell(p.Data))
}

func (g *tally) OnLeave(_ *room.Ctx, p *room.Player, why room.LeaveReason) { g.hear(p.ID, string(why)) }

func (g *tally) OnInput(_ *room.Ctx, _ *room.Player, in room.Input) {
	for _, n := range []float32{in.MoveZ, in.Pitch, in.Axes[0], in.View.Share, in.View.Own, float32(in.Buttons), float32(in.Seq + in.View.From + in.View.To)} {
		g.Sum += float64(n)
	}
}

func (g *tally) OnCommand(_ *room.Ctx, _ *room.Player, name string, d room.Data) {
	g.hear(name, spell(d))
}
func (g *tally) OnMessage(_ *room.Ctx, name string, d room.Data) { g.hear(name, spell(d)) }

func (g *tally) Step(ctx *room.Ctx) {
	if ctx.Tick == 25 {
		g.Sum += g.Slip
	}
}

func frameAt(tick, last int) *room.Frame {
	data, _ := room.DataOf(map[string]int{"n": tick})
	part := float32(tick%8) / 8
	in := room.Input{Seq: tick, MoveX: part, MoveY: -1, MoveZ: part, Yaw: part, Pitch: -part, Buttons: uint32(tick % 3), Axes: [8]float32{part}}
	if tick > 3 && in.Held(1) {
		in.View = room.View{From: tick - 3, To: tick - 1, Share: part, Own: 0.5}
	}
	f := &room.Frame{Close: tick == last, Turns: []room.Turn{{Player: "p1", Inputs: []room.Input{in}}, {Player: "p2", Away: tick%20 > 15}}}
	switch tick {
	case 1:
		f.Joins = []room.Join{{ID: "p1", UID: "u1", Name: "Zoë", Data: data}, {ID: "p2", Guest: true}, {ID: "p3", Spectator: true}}
	case 12:
		f.Messages, f.Turns[1].Commands = []room.Message{{Name: "gift", Data: data}}, []room.Command{{Name: "buy", Data: data, Skipped: 2}}
	case 33:
		f.Leaves, f.Turns = []room.Leave{{Player: "p1", Reason: room.Dropped, Message: "gone"}}, f.Turns[1:]
	}
	return f
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// record also returns the hash of each tick.
func record(ticks int) (file []byte, hashes []uint64) {
	header := room.Header{ID: "id", Code: "CODE", Seed: 1<<63 + 5, Options: must(room.DataOf([]string{"duel"}))}
	r := must(room.New(newTally(), header))
	w := must(NewWriter(Game{"tally", "abc"}, header, r.Config(), time.Unix(1e9, 0)))
	for closed := false; ; {
		if hashes = append(hashes, must(HashOf(r))); HashDue(r, closed) {
			w.Hash(hashes[r.Tick()])
		}
		if closed {
			w.End()
			return w.Take(), hashes
		}
		f := frameAt(r.Tick()+1, ticks)
		closed = r.Step(f).Closed
		must(0, w.Frame(f))
	}
}

func check(rec *Recording, newGame func() room.Game) (Verdict, *room.Room) {
	replay := must(rec.Play(newGame))
	return replay.Check(func(*room.Outcome) bool { return true }), replay.Room
}

// If this fails, files that people have kept no longer replay. Never write the file again: see docs/recording-format.md.
func TestTheStoredRecordingStillReplays(t *testing.T) {
	rec := must(Parse(must(os.ReadFile("testdata/format1.strec"))))
	game := &tally{}
	verdict, r := check(rec, func() room.Game { return game })
	if verdict != (Verdict{Checked: 6, Agreed: 45}) || r.Tick() != 45 || !rec.Whole || rec.Damage != nil {
		t.Errorf("got %+v at tick %d; whole %v, damage %v", verdict, r.Tick(), rec.Whole, rec.Damage)
	}
	want := []string{`id CODE ["duel"]`, `u1 Zoë {"n":1}`, "  null", `gift {"n":12}`, `buy {"n":12}`, "p1 dropped", "p2 closing"}
	if !slices.Equal(game.Heard, want) || rec.Seed != 1<<63+5 || rec.Game != (Game{"tally", "abc"}) {
		t.Errorf("the game heard %q, want %q; the header is %+v", game.Heard, want, rec.Header)
	}
}

func TestAGameThatDiffersIsCaughtAtTheNextHash(t *testing.T) {
	file, _ := record(45)
	verdict, r := check(must(Parse(file)), func() room.Game { return &tally{Slip: 1} })
	if verdict.Mismatch == nil || verdict.Agreed != 20 || r.Tick() != 30 {
		t.Errorf("got %+v at tick %d; want a mismatch at 30, after 20", verdict, r.Tick())
	}
}

// blockEnds are the offsets after each block, from the header on.
func blockEnds(file []byte) (ends []int) {
	for at := len(magic); at < len(file); ends = append(ends, at) {
		at += 13 + int(binary.LittleEndian.Uint32(file[at+1:]))
	}
	return ends
}

// ticksBefore is how many ticks of record(45) lie in whole blocks before an offset.
func ticksBefore(ends []int, offset int) int {
	blocks, _ := slices.BinarySearch(ends, offset+1)
	return min(45, (blocks-1)/2*10) // the header and a hash, then frames and a hash in turn
}

func TestAFileCutAnywherePlaysUpToTheCut(t *testing.T) {
	file, _ := record(45)
	ends := blockEnds(file)
	for size := range len(file) {
		for _, zeros := range []int{0, 4096} {
			rec, err := Parse(slices.Concat(file[:size], make([]byte, zeros)))
			if size < ends[0] {
				if err == nil {
					t.Fatalf("%d bytes, with no whole header, were read", size)
				}
				continue
			}
			if err != nil || rec.Whole || rec.Damage != nil || rec.Ticks != ticksBefore(ends, size) {
				t.Fatalf("%d bytes and %d zeros gave %+v, %v; want a cut after tick %d", size, zeros, rec, err, ticksBefore(ends, size))
			}
			if !slices.Contains(ends, size) {
				continue
			}
			if verdict, r := check(rec, newTally); verdict.Mismatch != nil || r.Tick() != rec.Ticks {
				t.Fatalf("%d bytes played to tick %d of %d: %+v", size, r.Tick(), rec.Ticks, verdict)
			}
		}
	}
}

func TestDamageToAnyByteIsNamed(t *testing.T) {
	file, _ := record(45)
	ends := blockEnds(file)
	for at := range file {
		damaged := bytes.Clone(file)
		damaged[at] ^= 0x10
		rec, err := Parse(damaged)
		if at < ends[0] && err == nil || at >= ends[0] && (err != nil || rec.Damage == nil || rec.Ticks != ticksBefore(ends, at)) {
			t.Fatalf("damage at byte %d gave %+v, %v", at, rec, err)
		}
	}
	for name, blocks := range map[string][]byte{
		"does not follow": slices.Concat(file[:ends[3]], file[ends[5]:]),
		"after the end":   slices.Concat(file, file),
		"is unknown":      appendBlock(bytes.Clone(file[:ends[1]]), 'X', nil),
		"cannot be read":  appendBlock(bytes.Clone(file[:ends[1]]), kindFrames, []byte{1, 1, 0x02}),
	} {
		if damage := must(Parse(blocks)).Damage; damage == nil || !strings.Contains(damage.Error(), name) {
			t.Errorf("got %v, want %q", damage, name)
		}
	}
}

func TestLaterVersionsArePlayedOrNamed(t *testing.T) {
	file, _ := record(45)
	end := blockEnds(file)[0]
	with := func(old, changed string) []byte {
		header := bytes.Replace(file[len(magic)+headSize:end-sumSize], []byte(old), []byte(changed), 1)
		return slices.Concat(appendBlock(appendBlock([]byte(magic), kindHeader, header), 'x', []byte("a note")), file[end:])
	}
	if verdict, _ := check(must(Parse(with(`{`, `{"later":[1],`))), newTally); verdict.Checked != 6 {
		t.Errorf("with a new key and an optional block: %+v", verdict)
	}
	if verdict, r := check(must(Parse(with(`"state":1`, `"state":2`))), newTally); verdict != (Verdict{Agreed: -1}) || r.Tick() != 45 {
		t.Errorf("with other hashes: %+v at tick %d; want it played unchecked", verdict, r.Tick())
	}
	for _, key := range []string{`"format":`, `"frames":`} {
		if _, err := Parse(with(key+"1", key+"2")); err == nil || !strings.Contains(err.Error(), "use a newer one") {
			t.Errorf("with %s2: %v", key, err)
		}
	}
}

func TestASeekGivesTheStateOfItsTickAndPlaysOn(t *testing.T) {
	file, hashes := record(250)
	replay := must(must(Parse(file)).Play(newTally))
	for _, tick := range []int{37, 249, 200, 0, 105, 104, 10} {
		must(0, replay.Seek(tick))
		if got := must(HashOf(replay.Room)); got != hashes[tick] {
			t.Errorf("tick %d differs after a seek", tick)
		}
		if replay.Step(); must(HashOf(replay.Room)) != hashes[tick+1] || !slices.ContainsFunc(backstage.Of(replay.Room).Changes(), func(c backstage.Change) bool { return c.New }) {
			t.Errorf("the tick after %d differs, or shows no entity as new", tick)
		}
	}
	if len(replay.marks.list) != 2 {
		t.Errorf("it kept %d snapshots of 25 s, want 2", len(replay.marks.list))
	}
}

func FuzzParse(f *testing.F) {
	file, _ := record(15)
	ends := blockEnds(file)
	f.Add(file, byte(kindEnd), []byte{15})
	f.Add(file[:ends[1]], byte(kindFrames), file[ends[1]+headSize:ends[2]-sumSize])
	f.Add([]byte(magic), byte(kindHeader), file[len(magic)+headSize:ends[0]-sumSize])
	// The last block is sealed here, or the checksums would turn nearly every input away.
	f.Fuzz(func(t *testing.T, start []byte, kind byte, body []byte) {
		rec, err := Parse(appendBlock(bytes.Clone(start), kind, body))
		if err != nil {
			return
		}
		if replay, err := rec.Play(newTally); err == nil {
			for replay.Step() != nil {
			}
			if replay.Room.Tick() > rec.Ticks {
				t.Errorf("it played %d ticks of %d", replay.Room.Tick(), rec.Ticks)
			}
		}
	})
}
