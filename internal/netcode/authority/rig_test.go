package authority

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	tickHz = 30
	period = time.Second / tickHz
	fire   = 1
)

// gallery is a game with something of everything that crosses the network.
type gallery struct {
	MaxMs int
	// Churn is how many entities are replaced each tick.
	Churn int
	// Extras adds fields, an axis, and data that changes each tick.
	Extras bool
	Shared struct {
		Title string
		Tick  int
	}
	Private map[string]int
}

func (g *gallery) Config() room.Config {
	config := room.Config{
		Preset:  room.Preset{Name: "topdown", Params: preset.Params{"arena": 1e4}},
		LagComp: room.LagComp{Buttons: fire, MaxMs: g.MaxMs},
	}
	if g.Extras {
		config.Fields, config.Inputs = []room.Field{{Name: "glow", Blend: true}, {Name: "ammo", Type: room.I32, OwnerOnly: true}}, []string{"lean"}
	}
	return config
}

func (*gallery) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
	ctx.Entities.Spawn("sign", room.Fields{Kind: "sign", Data: strings.Repeat("x", 900)})
}

func (*gallery) OnInput(ctx *room.Ctx, _ *room.Player, in room.Input) {
	if in.Held(fire) {
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", Velocity: room.Aim(in.Yaw, 0), G: 1})
		ctx.Emit("shot", in.Seq)
	}
}

func (*gallery) OnCommand(ctx *room.Ctx, _ *room.Player, name string, _ room.Data) {
	if name == "cast" {
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt"})
	}
}

func (g *gallery) Step(ctx *room.Ctx) {
	for i := 0; g.Extras && i < len(ctx.Players); i++ {
		p := ctx.Players[i]
		body := ctx.Entities.BodyOf(p)
		body.SetFloat("glow", float32(ctx.Tick)/8)
		body.SetInt("ammo", -ctx.Tick)
		g.Shared.Title, g.Shared.Tick, g.Private[p.ID], p.Frozen = "a shooting gallery", ctx.Tick, ctx.Tick, ctx.Tick%4 == 0
	}
	for bolt := range ctx.Entities.All("bolt") {
		if ctx.Tick-bolt.T0() > 2 {
			ctx.Entities.Remove(bolt)
		}
	}
	for i := range g.Churn {
		id := strconv.Itoa(i)
		ctx.Entities.Remove(ctx.Entities.Get(id))
		ctx.Entities.Spawn(id, room.Fields{Kind: "spark"})
	}
}

// mailbox is a connection that keeps what is sent on it.
type mailbox [][]byte

func (m *mailbox) Send(packet []byte) { *m = append(*m, slices.Clone(packet)) }

func (m *mailbox) take() (packets [][]byte) {
	packets, *m = *m, nil
	return packets
}

// rig is a host with one seat. Its client is a bare link, which sends whatever a test writes.
type rig struct {
	t    testing.TB
	now  time.Duration
	room *room.Room
	host *Host
	peer *Peer
	down mailbox

	link  *link.Link
	deaf  bool // the client acknowledges no state
	seq   int
	words netcode.InputWords

	refusals []int // the ticks of those that it heard
}

func newRig(t testing.TB, game *gallery) *rig {
	r := &rig{t: t}
	var err error
	if r.room, err = room.New(game, room.Header{}); err != nil {
		t.Fatal(err)
	}
	r.host, r.link = NewHost(r.room.Config(), room.Header{}, 0), link.New(0, r, link.Options{Period: period, MaxMessage: maxMessage})
	r.peer = r.host.Add(room.Join{ID: netcode.PlayerID(1)})
	r.peer.Attach(0, &r.down, true, false)
	return r
}

func (r *rig) Message(message []byte) {
	body := wire.NewReader(message[1:])
	if tick := body.Long(); message[0] == messageEvent && body.Text(64) == "$refused" {
		r.refusals = append(r.refusals, tick)
	}
}

func (*rig) Fate(int, bool)     {}
func (r *rig) Sync([]byte) bool { return !r.deaf }

// step runs a tick, and returns the player's turn in it.
func (r *rig) step() (turn room.Turn) {
	r.now += period
	frame := r.host.Frame(r.now)
	out := r.room.Step(frame)
	if len(out.Faults) > 0 {
		r.t.Fatal(out.Faults[0])
	}
	r.host.Publish(r.room, out)
	r.host.Flush(r.now)
	if len(frame.Turns) > 0 {
		turn = frame.Turns[0]
	}
	return turn
}

// tick is step, after which the bare link gets what was sent and answers at once.
func (r *rig) tick() room.Turn {
	turn := r.step()
	for _, packet := range r.down.take() {
		if err := r.link.Receive(r.now, packet); err != nil {
			r.t.Fatal(err)
		}
	}
	r.sendSync(nil)
	return turn
}

func (r *rig) sendSync(payload []byte) {
	packet, _ := r.link.Send(r.now, make([]byte, transport.MaxPacket), payload)
	r.peer.Receive(r.now, packet)
}

func (r *rig) sendMessage(message []byte) {
	for r.link.Queue(message); r.link.Due(r.now); {
		r.sendSync(nil)
	}
}

// input writes the next input as it is, uncleaned.
func (r *rig) input(in preset.Input, view room.View) []byte {
	var w wire.Writer
	words := netcode.WordsOf(in, noAxes)
	r.seq++
	w.Low(r.seq, seqBits)
	w.Uint(0)
	netcode.WriteInput(&w, &words, &r.words, 0)
	writeView(&w, view)
	r.words = words
	return w.Bytes()
}

func command(after int, view room.View, name string, data any) []byte {
	encoded, err := room.DataOf(data)
	if err != nil {
		panic(err)
	}
	var w wire.Writer
	w.Low(messageCommand, 8)
	w.Long(after)
	w.Bool(false)
	writeView(&w, view)
	w.Text(name)
	return append(w.Bytes(), encoded...)
}

func (r *rig) body() room.EntityState {
	entities := r.room.Entities()
	return entities[slices.IndexFunc(entities, func(e room.EntityState) bool { return e.Owner != "" })]
}

var noAxes = new([8]float32)
