package compat_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const wall = 3

// yard is the game of the tapes, so its rules never change.
type yard struct {
	Shared struct{ Said string }
	Lean   float32
	Fired  bool
	Left   room.LeaveReason
}

func (*yard) Config() room.Config {
	return room.Config{TickHz: 30, Preset: room.Preset{Name: "topdown", Params: map[string]float64{"arena": wall}},
		Fields: []room.Field{{Name: "mana"}}, Inputs: []string{"lean"}}
}

func (*yard) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID}).SetFloat("mana", 2.5)
	ctx.Entities.Spawn("sign", room.Fields{Kind: "sign", HP: 7, Flags: 9, Data: strings.Repeat("é", 400)})
	ctx.Entities.Spawn("doomed", room.Fields{Kind: "doomed"})
}

func (y *yard) OnInput(ctx *room.Ctx, _ *room.Player, in room.Input) {
	if y.Lean = max(y.Lean, in.Axes[0]); in.Held(4) && !y.Fired {
		y.Fired = true
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", Velocity: room.Vec3{X: 1}})
	}
}

func (y *yard) OnCommand(ctx *room.Ctx, _ *room.Player, name string, data room.Data) {
	y.Shared.Said = name + string(must(json.Marshal(data)))
	ctx.Emit("said", data)
	ctx.Entities.Remove(ctx.Entities.Get("doomed"))
}

func (*yard) Step(ctx *room.Ctx) {
	if sign := ctx.Entities.Get("sign"); sign != nil {
		sign.Y = min(sign.Y+0.25, 8)
	}
}

func (y *yard) OnLeave(_ *room.Ctx, _ *room.Player, reason room.LeaveReason) { y.Left = reason }

func (k *tape) Now() time.Duration                          { return k.now }
func (*tape) Left(int, string, string, netcode.Diagnostics) {}
func (*tape) Released(int, *seats.Refusal)                  {}

func dialled(k *tape, sync room.Sync) (c *session.Session, up, down *way) {
	up, down = k.way("up"), k.way("down")
	up.back, down.back = down, up
	c = session.New(0, seats.Request{}, session.Setup{NewGame: func() room.Game { return &yard{} }}, 0)
	down.receive = func(packet []byte) { c.Deliver(k.now, up, packet) }
	c.Opened(0, seats.Grant{Sync: sync}, up, true)
	return c, up, down
}

// playRoom has Ann walk to the wall, fire, say something and leave. It checks what each end made of that.
func playRoom(t testing.TB, k *tape, sync room.Sync) {
	game := &yard{}
	server := must(match.New[int](k, game, room.Header{ID: "room", Code: "CODE", Seed: 5, Sync: sync}, 0))
	c, up, down := dialled(k, sync)
	up.receive = server.Open(0, room.Join{Name: "Ann"}, down, match.Link{Fresh: true, Lossy: true}).Receive
	var events []netcode.Event
	var seen []string
	for tickAt := time.Duration(0); k.now < 3*time.Second; k.advance() {
		if k.now >= tickAt && server.Begin(k.now) {
			tickAt += time.Second / 30
			server.Step()
			server.Finish(k.now)
		}
		if c.Flush(k.now); c.Ready() && c.Status != session.Closed && k.now%(4*beat) == 0 {
			c.Frame(k.now, preset.Input{MoveX: 1, Buttons: 4}, &[8]float32{0.5})
			events = c.TakeEvents(events)
		}
		switch k.now {
		case time.Second:
			if _, err := c.Send(k.now, "say", must(room.DataOf([]any{"hi", 1.5})), nil); err != nil {
				t.Fatal(err)
			}
		case 2500 * time.Millisecond:
			entities, _ := c.Entities()
			for _, e := range entities {
				seen = append(seen, fmt.Sprint(e.Kind, " ", e.Owner, " ", math.Round(float64(e.Y)), " ", e.HP, " ", e.Flags, " ", len(e.Data)))
				if e.Kind == "player" {
					seen = append(seen, fmt.Sprint("at ", e.X, " with ", e.Float("mana")))
				}
			}
			seen = append(seen, string(must(json.Marshal(c.Shared))), c.Roster[0].Name)
			c.Leave(k.now)
		}
	}
	for _, event := range events {
		if event.Type == "said" && event.News != netcode.Guessed {
			seen = append(seen, "heard "+string(must(json.Marshal(event.Data))))
		}
	}
	slices.Sort(seen)
	want := []string{"Ann", "at 3 with 2.5", "bolt  0 0 0 0", `heard ["hi",1.5]`, "player p1 0 0 0 0", "sign  8 7 9 800", `{"said":"say[\"hi\",1.5]"}`}
	if !slices.Equal(seen, want) || c.Ending == nil || c.Ending.Code != "left" || c.Telemetry.BadPackets+c.Telemetry.Mismatches > 0 {
		t.Errorf("the client saw %q, want %q; it ended with %v, and counted %+v", seen, want, c.Ending, c.Telemetry)
	}
	if game.Shared.Said != `say["hi",1.5]` || game.Lean != 0.5 || !game.Fired || game.Left != room.Left || server.BadPackets()+len(server.TakeMismatches()) > 0 {
		t.Errorf("the server's game is %+v, after %d bad packets", game, server.BadPackets())
	}
}

func TestEachEndOfARoomUnderstandsTheReleasesOtherEnd(t *testing.T) {
	for _, sync := range []room.Sync{room.Authority, room.Rollback} {
		t.Run(string(sync), func(t *testing.T) {
			playRoom(t, newTape(stored(t, "tapes/"+string(sync)+".txt", func() []byte {
				blank := newTape(nil)
				playRoom(t, blank, sync)
				return blank.text()
			})), sync)
		})
	}
}

type witness struct {
	testing.TB
	said string
}

func (w *witness) Errorf(format string, _ ...any) { w.said += format }

func TestATapeThatAnEndReadsOtherwiseIsNoticed(t *testing.T) {
	for way, want := range map[string]string{"up": "the server's game is", "down": "the client saw"} {
		k, w := newTape(stored(t, "tapes/authority.txt", nil)), &witness{TB: t}
		for i, p := range k.packets {
			if p.way == way {
				k.packets[i].bytes = bytes.ReplaceAll(p.bytes, []byte("hi"), []byte("ho"))
			}
		}
		if playRoom(w, k, room.Authority); !strings.HasPrefix(w.said, want) {
			t.Errorf("other bytes %s give %q", way, w.said)
		}
	}
}

func TestAClientPassesOverALaterReleasesMessagesAndMembers(t *testing.T) {
	for _, sync := range []room.Sync{room.Authority, room.Rollback} {
		c, _, down := dialled(newTape(nil), sync)
		later := link.New(0, nil, link.Options{Period: time.Second / 30})
		later.Queue([]byte("\x01" + `{"player":"p1","tickHz":30,"weather":["rain"]}`))
		later.Queue([]byte("\xc8of a later kind"))
		later.Queue([]byte("\x06" + `{"code":"flooded","message":"","depth":3}`))
		packet, _ := later.Send(time.Second, make([]byte, 0, 1200), nil)
		if down.receive(packet); c.Ending == nil || c.Ending.Code != "flooded" {
			t.Errorf("under %s the session ended with %v", sync, c.Ending)
		}
	}
}
