package roomtest_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

const (
	ms     = time.Millisecond
	second = time.Second

	speed = 6 // topdown's default, in units a second
	// halfStep is the most that the default precision moves a position.
	halfStep = 1.0 / 512
)

// settings are all of these, or in a brief run the first.
func settings[T any](all ...T) []T {
	if brief {
		return all[:1]
	}
	return all
}

// marathon is this long, or in a brief run a tenth of it.
func marathon(d time.Duration) time.Duration {
	if brief {
		return d / 10
	}
	return d
}

// steady is a perfect network with this round trip.
func steady(roundTrip time.Duration) roomtest.Network {
	return roomtest.Network{Latency: roundTrip / 2}
}

// rough is an ordinary bad network.
func rough(roundTrip time.Duration) roomtest.Network {
	return roomtest.Network{Latency: roundTrip / 2, Jitter: 20 * ms, Loss: 5, Duplicate: 5, Reorder: 5}
}

// terrible loses, doubles and reorders a quarter of the packets each.
func terrible() roomtest.Network {
	return roomtest.Network{Latency: 50 * ms, Jitter: 60 * ms, Loss: 25, Duplicate: 25, Reorder: 25}
}

// field is topdown without an edge within reach.
func field() room.Config {
	return room.Config{Preset: room.Preset{Name: "topdown", Params: map[string]float64{"arena": 1e4}}}
}

// play is a match of a game that gives each player a body, notes what reaches
// it, and does whatever else a test sets its hooks to.
type play struct {
	*roomtest.Match
	t      *testing.T
	config room.Config
	game   *scripted
	blank  room.Fields

	setup     func(*room.Config, room.Data) error
	onJoin    func(*room.Ctx, *room.Player)
	onInput   func(*room.Ctx, *room.Player, room.Input)
	onCommand func(*room.Ctx, *room.Player, string, room.Data)
	step      func(*room.Ctx)
	once      func(*room.Ctx)

	// By player:
	inputs   map[string][]appliedInput
	commands map[string][]int
	left     map[string]room.LeaveReason
}

type appliedInput struct {
	room.Input
	tick int
}

func start(t *testing.T, config room.Config, options roomtest.Options) *play {
	t.Helper()
	p := &play{t: t, config: config, inputs: map[string][]appliedInput{}, commands: map[string][]int{}, left: map[string]room.LeaveReason{}}
	p.blank, _, _ = config.Blank() // New reports a bad config
	p.game = &scripted{Play: p}
	p.Match = roomtest.New(t, p.game, options)
	return p
}

type scripted struct {
	Play    *play `json:"-"`
	Shared  *ledger
	Private map[string]*ledger
}

// ledger is shared or private data.
type ledger struct {
	First int
	Items []item
	Note  string
	Last  int
}

type item struct {
	ID, Count int
	Name      string
}

func (g *scripted) Setup(config *room.Config, options room.Data) error {
	if g.Play.setup == nil {
		return nil
	}
	return g.Play.setup(config, options)
}

func (g *scripted) OnAdmit(_ *room.Ctx, p *room.Player) (refusal string) {
	if p.Name == "banned" {
		return "you are banned"
	}
	return ""
}

func (g *scripted) Config() room.Config { return g.Play.config }

func (g *scripted) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID, HP: 100})
	if g.Play.onJoin != nil {
		g.Play.onJoin(ctx, p)
	}
}

func (g *scripted) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	g.Play.left[p.ID] = reason
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

func (g *scripted) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	g.Play.inputs[p.ID] = append(g.Play.inputs[p.ID], appliedInput{in, ctx.Tick})
	if g.Play.onInput != nil {
		g.Play.onInput(ctx, p, in)
	}
}

func (g *scripted) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	if name == "count" {
		g.Play.commands[p.ID] = append(g.Play.commands[p.ID], numberIn(data))
	}
	if g.Play.onCommand != nil {
		g.Play.onCommand(ctx, p, name, data)
	}
}

func (g *scripted) Step(ctx *room.Ctx) {
	if once := g.Play.once; once != nil {
		g.Play.once = nil
		once(ctx)
	}
	if g.Play.step != nil {
		g.Play.step(ctx)
	}
}

// do runs something in the game's next step, and returns its tick.
func (p *play) do(action func(*room.Ctx)) int {
	p.once = action
	p.RunUntil(second, func() bool { return p.once == nil })
	return p.Room().Tick()
}

func (p *play) joinOver(transport client.Transport) *roomtest.Client {
	p.t.Helper()
	return p.joinWith(client.Options{Transport: transport})
}

func (p *play) spectate() *roomtest.Client {
	p.t.Helper()
	return p.joinWith(client.Options{Name: "spectator", Spectate: true})
}

func (p *play) joinWith(options client.Options) *roomtest.Client {
	p.t.Helper()
	c, err := p.Connect(options)
	if err != nil {
		p.t.Fatal(err)
	}
	return c
}

// watch lets time pass, and looks after each of a client's frames.
func (p *play) watch(c *roomtest.Client, d time.Duration, look func()) {
	frames := c.Telemetry().Frames
	for end := p.Now() + d; p.Now() < end; {
		if p.Run(ms); c.Telemetry().Frames != frames {
			frames = c.Telemetry().Frames
			look()
		}
	}
}

// stored is the server's entity of an id.
func (p *play) stored(id string) *room.EntityState { return find(p.Room().Entities(), id) }

func drawn(c *roomtest.Client, id string) *client.Entity { return find(c.Entities(), id) }

func find(entities []client.Entity, id string) *client.Entity {
	if i := slices.IndexFunc(entities, func(e client.Entity) bool { return e.ID == id }); i >= 0 {
		return &entities[i]
	}
	return nil
}

// wantInStep compares a client's picture with a room at rest: positions to
// within a tolerance, and all that is never quantised exactly.
func (p *play) wantInStep(c *roomtest.Client, tolerance float64) {
	p.t.Helper()
	p.wantPicture(c, p.Room().Entities(), tolerance)
}

// wantPicture is wantInStep for some of the room's entities.
func (p *play) wantPicture(c *roomtest.Client, stored []room.EntityState, tolerance float64) {
	p.t.Helper()
	picture := map[string]client.Entity{}
	for _, e := range c.Entities() {
		picture[e.ID] = e
	}
	if len(c.Entities()) != len(stored) {
		p.t.Fatalf("%s draws %d entities, and the room has %d", c.ID(), len(c.Entities()), len(stored))
	}
	for _, want := range stored {
		got := picture[want.ID]
		if want.T0 > 0 { // it is drawn in flight, which leaves its level velocity alone
			got.X, got.Y, got.Z, got.VZ = want.X, want.Y, want.Z, want.VZ
		}
		if near(got.X, want.X, tolerance) && near(got.Y, want.Y, tolerance) {
			got.X, got.Y = want.X, want.Y
		}
		if got = p.comparable(got); got != p.comparable(want) {
			p.t.Fatalf("%s draws\n%+v\nand the room has\n%+v", c.ID(), picture[want.ID], want)
		}
	}
}

// comparable copies an entity onto the test's own blank, since each end has a
// schema of its own, and leaves out what clients are never told.
func (p *play) comparable(e room.EntityState) room.EntityState {
	if e.VisibleTo = room.Everyone(); len(p.config.Fields) == 0 || e.ID == "" {
		return e
	}
	from, to := &e.Fields, p.blank
	for _, f := range reflect.VisibleFields(reflect.TypeFor[room.Fields]()) {
		if f.IsExported() {
			reflect.ValueOf(&to).Elem().FieldByIndex(f.Index).Set(reflect.ValueOf(from).Elem().FieldByIndex(f.Index))
		}
	}
	for _, f := range p.config.Fields {
		if f.Type == room.I32 {
			to.SetInt(f.Name, from.Int(f.Name))
		} else {
			to.SetFloat(f.Name, from.Float(f.Name))
		}
	}
	e.Fields = to
	return e
}

func near[T float32 | float64](got, want T, tolerance float64) bool {
	return math.Abs(float64(got)-float64(want)) <= tolerance
}

// numbered is the data of "count" events and commands, which run 1, 2, 3.
type numbered struct {
	N       int
	Padding string
}

func numberIn(data room.Data) int {
	var n numbered
	if err := data.Decode(&n); err != nil {
		panic(err)
	}
	return n.N
}

// countEvents makes each step emit the next number, until the hook is replaced.
func (p *play) countEvents() (emitted *int) {
	emitted = new(int)
	p.step = func(ctx *room.Ctx) {
		*emitted++
		ctx.Emit("count", numbered{N: *emitted})
	}
	return emitted
}

func hearCounts(c *roomtest.Client) (heard *[]int) {
	heard = new([]int)
	c.On("count", func(e client.Event) { *heard = append(*heard, numberIn(e.Data)) })
	return heard
}

// countCommands lets time pass while each client sends the next number ten times a second.
func (p *play) countCommands(sent *int, d time.Duration, clients ...*roomtest.Client) {
	p.t.Helper()
	for end := p.Now() + d; p.Now() < end; p.Run(100 * ms) {
		*sent++
		for _, c := range clients {
			if err := c.Send("count", numbered{N: *sent}); err != nil {
				p.t.Fatal(err)
			}
		}
	}
}

func wantCounts(t *testing.T, what string, got []int, last int) {
	t.Helper()
	for i, n := range got {
		if n != i+1 {
			t.Fatalf("%s: number %d came in place %d", what, n, i+1)
		}
	}
	if len(got) != last || last == 0 {
		t.Fatalf("%s: %d of %d came", what, len(got), last)
	}
}

// wander steers in a new direction about twice a second.
func wander(s *client.Session, random func() float64) {
	if random() < 1.0/30 || s.Input.MoveX == 0 {
		sin, cos := math.Sincos(random() * 2 * math.Pi)
		s.Input.MoveX, s.Input.MoveY = float32(cos), float32(sin)
	}
}

// inputDelay is how many inputs the client has made that the game has not yet had.
func (p *play) inputDelay(c *roomtest.Client) int {
	applied := p.inputs[c.ID()]
	return c.Telemetry().InputsSent - applied[len(applied)-1].Seq
}

func codeOf(c *roomtest.Client) string {
	if err, ok := c.Err().(*client.Error); ok { //nolint:errorlint // Err promises this very type
		return err.Code
	}
	return ""
}
