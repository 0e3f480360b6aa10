package room_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

func TestSharedDataPastItsLimitIsPutBackAndTheRoomPlaysOn(t *testing.T) {
	g := openTourney(t, 0, "a")
	before := bytes.Clone(g.room.Shared())
	for range 5 {
		out := g.attempt(func(*room.Ctx) { g.Shared.Notes = append(g.Shared.Notes, strings.Repeat("n", 64<<10)) })
		if len(out.Faults) != 1 || out.Closed || len(g.Shared.Notes) != 2 || !bytes.Equal(g.room.Shared(), before) {
			t.Fatalf("it left %d notes, with %v", len(g.Shared.Notes), out.Faults)
		}
		failsWith(t, out.Faults[0], "Shared was put back as it was")
	}
}

func TestPrivateDataGoesWithItsPlayer(t *testing.T) {
	g := openTourney(t, 0, "a", "b")
	out := g.do(func(*room.Ctx) { g.Private["a"], g.Private["b"] = 1, 2 })
	var own int
	shows(t, []any{g.room.Private(out.Players[1]).Decode(&own), own}, "[<nil> 2]")
	g.play(room.Frame{Leaves: []room.Leave{{Player: "b"}}})
	shows(t, g.Private, "map[a:1]")
}

func TestAReportOrMetadataPastALimitIsRefusedByName(t *testing.T) {
	s := open(t, room.Config{})
	out := s.do(func(ctx *room.Ctx) {
		_ = s.refuses(ctx, "report result", func() { ctx.Report("result", strings.Repeat("r", 64<<10)) })
		_ = s.refuses(ctx, "1 to 64 bytes", func() { ctx.Report("", nil) })
		_ = s.refuses(ctx, "metadata", func() { ctx.SetMetadata(strings.Repeat("m", 4<<10)) })
		for range 256 {
			ctx.Report("point", nil)
		}
		shows(t, errors.Is(s.refuses(ctx, "256 reports", func() { ctx.Report("point", nil) }), room.ErrLimit), "true")
	})
	shows(t, []int{len(out.Reports), out.Reports[0].Number, out.Reports[255].Number}, "[256 1 256]")
}

// doorman is a stage whose OnAdmit a test sets.
type doorman struct {
	stage
	Asked int
	Admit func(*room.Ctx, *room.Player) string `json:"-"`
}

func (g *doorman) OnAdmit(ctx *room.Ctx, p *room.Player) string { return g.Admit(ctx, p) }

func TestOnAdmitChangesNothing(t *testing.T) {
	after := func(second room.Frame) []byte {
		g := &doorman{stage: stage{scene{t: t}}}
		g.Admit = func(ctx *room.Ctx, p *room.Player) string {
			if p.ID == "a" {
				return ""
			}
			g.Asked++
			ctx.Entities.Get("a").X, ctx.Player("a").Team = float32(ctx.Random()), 3
			for _, call := range []func(){
				func() { ctx.Entities.Spawn("e", room.Fields{}) }, func() { ctx.Emit("hello", nil) }, func() { ctx.Lock(true) },
				func() { ctx.Report("r", nil) }, func() { ctx.Kick(ctx.Player("a")) }, func() { ctx.Restart(nil) }, ctx.Close,
			} {
				failsWith(t, ctx.Try(call), "OnAdmit changes nothing")
			}
			return "not tonight"
		}
		g.room = played(t, g, 0, []room.Frame{{Joins: joins("a")}})
		if out := g.play(second); len(second.Joins) > 0 {
			shows(t, out.Leaves, "[{b refused not tonight}]")
		}
		return snapshot(t, g.room)
	}
	differences, err := room.Diff(after(room.Frame{Joins: joins("b")}), after(room.Frame{}))
	shows(t, []any{differences, err}, "[[] <nil>]")
}

type hand struct {
	Cards int
	deck  []int
}

type dealer struct {
	stage
	Shared struct{ Hands []*hand }
}

type banker struct {
	stage
	Private map[string]hand
}

func TestAnUnexportedFieldIsRefusedWhereverItWouldLeaveTheRoom(t *testing.T) {
	_, err := room.New(&dealer{}, room.Header{})
	failsWith(t, err, "dealer.Shared: field hands.deck is unexported, and yet would be sent")
	_, err = room.New(&banker{}, room.Header{})
	failsWith(t, err, "banker.Private: field deck is unexported")

	s, dealt := open(t, room.Config{}, "a"), hand{1, []int{7}}
	s.do(func(ctx *room.Ctx) {
		for _, call := range []func(){
			func() { ctx.Emit("dealt", dealt) }, func() { ctx.EmitTo("dealt", []any{&dealt}, ctx.Players...) },
			func() { ctx.SetMetadata(dealt) }, func() { ctx.Report("dealt", dealt) },
		} {
			_ = s.refuses(ctx, "deck is unexported", call)
		}
		ctx.Emit("died", ctx.Entities.Get("a").State())
	})
}

func TestALockRefusesThoseWhoAreAlreadyAtTheDoor(t *testing.T) {
	s := open(t, room.Config{})
	s.join = func(ctx *room.Ctx, _ *room.Player) { ctx.Lock(len(ctx.Players) == 2) }
	out := s.play(room.Frame{Joins: append(joins("a", "b", "c"), room.Join{ID: "d", Spectator: true})})
	shows(t, []any{len(out.Players), out.Leaves}, "[2 [{c refused the room is locked}]]")
}
