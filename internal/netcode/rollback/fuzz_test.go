package rollback

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	tickHz = 60
	period = time.Second / tickHz
)

type walk struct{ Commands int }

func (*walk) Config() room.Config {
	return room.Config{TickHz: tickHz, Sync: room.Rollback, Preset: room.Preset{Name: "topdown", Params: preset.Params{"arena": 1e4}}, Inputs: []string{"lean"}}
}

func (*walk) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Owner: p.ID})
	ctx.Emit("hello", nil)
}

func (g *walk) OnCommand(*room.Ctx, *room.Player, string, room.Data) { g.Commands++ }

// lane is one direction. It keeps the packets for the other end, and what they held.
type lane struct {
	packets, syncs, messages [][]byte
	tap                      *link.Link
}

func (l *lane) Send(packet []byte) {
	l.packets = append(l.packets, slices.Clone(packet))
	unacked := slices.Clone(packet)
	unacked[2], unacked[3] = 0, 0 // the tap has sent nothing
	_ = l.tap.Receive(0, unacked)
}

func (l *lane) Message(message []byte) { l.messages = append(l.messages, slices.Clone(message)) }
func (*lane) Fate(int, bool)           {}

func (l *lane) Sync(payload []byte) bool {
	l.syncs = append(l.syncs, slices.Clone(payload))
	return true
}

func (l *lane) deliver(now time.Duration, receive func(time.Duration, []byte)) {
	packets := l.packets
	l.packets = nil
	for _, packet := range packets {
		receive(now, packet)
	}
}

// duet is a host and one client, a tick apart.
type duet struct {
	now      time.Duration
	game     *walk
	room     *room.Room
	host     *Host
	peer     *Peer
	client   *Client
	up, down lane
	ending   netcode.Ending
}

func (*duet) Event(netcode.Event)           {}
func (*duet) Players([]netcode.Player)      {}
func (d *duet) Ended(ending netcode.Ending) { d.ending = ending }

func newDuet(t testing.TB) *duet {
	d := &duet{game: &walk{}}
	d.room, _ = room.New(d.game, room.Header{})
	for _, l := range []*lane{&d.up, &d.down} {
		l.tap = link.New(0, l, link.Options{Period: period, MaxMessage: maxMessage})
	}
	d.host, d.client = NewHost(d.room.Config(), room.Header{}, 0), NewClient(0, d, func() room.Game { return &walk{} }, true, 0)
	d.peer = d.host.Add(room.Join{ID: "p1"})
	d.peer.Attach(0, &d.down, true, true)
	d.client.Attach(0, &d.up, true)
	if d.play(4); !d.client.Ready() || d.ending.Code != "" {
		t.Fatalf("the client is not playing: %+v", d.ending)
	}
	return d
}

func (d *duet) play(ticks int, messages ...room.Message) {
	for range ticks {
		d.now += period
		d.up.deliver(d.now, d.peer.Receive)
		frame := d.host.Frame(d.now)
		frame.Messages, messages = messages, nil
		d.host.Publish(d.room, d.room.Step(frame))
		d.host.Flush(d.now)
		if d.down.deliver(d.now, d.client.Receive); d.client.Ready() && d.ending.Code == "" {
			d.client.Frame(d.now, preset.Input{MoveX: 1, Yaw: float32(d.now.Seconds())}, &[8]float32{0.5})
			d.client.Entities()
		}
	}
}

// eventful has had every kind of message.
func eventful(t testing.TB) *duet {
	d := newDuet(t)
	_, _ = d.client.Send(d.now, "wave", nil, nil)
	d.play(4, room.Message{Name: strings.Repeat("x", 2000)})
	d.game.Commands = 7
	d.play(20)
	d.client.Link.Queue([]byte{messageAsk})
	d.client.Leave(d.now)
	d.play(4)
	return d
}

func TestTheFuzzSeedsHoldEveryMessage(t *testing.T) {
	d := eventful(t)
	for l, want := range map[*lane][]byte{&d.up: {1, 2, 3, 4, 5}, &d.down: {1, 2, 3, 4, 6}} {
		var kinds []byte
		for _, message := range l.messages {
			kinds = append(kinds, message[0])
		}
		if slices.Sort(kinds); !slices.Equal(slices.Compact(kinds), want) {
			t.Errorf("they have the kinds %v, and not %v", kinds, want)
		}
	}
}

func fuzzLane(f *testing.F, seeds func(*duet) [][]byte, give func(*duet, []byte)) {
	for _, seed := range seeds(eventful(f)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d := newDuet(t)
		give(d, data)
		d.play(3)
		for _, body := range d.room.Entities() {
			if most := 6*float32(d.room.Tick())/tickHz + 1e-4; !(body.X >= -most && body.X <= most) || d.host.Failure != nil {
				t.Fatalf("after %d ticks the body is at %v: %v", d.room.Tick(), body.X, d.host.Failure)
			}
		}
	})
}

func FuzzInputs(f *testing.F) {
	fuzzLane(f, func(d *duet) [][]byte { return d.up.syncs }, func(d *duet, data []byte) { (*peerLink)(d.peer).Sync(data) })
}

func FuzzClientMessages(f *testing.F) {
	fuzzLane(f, func(d *duet) [][]byte { return d.up.messages }, func(d *duet, data []byte) { (*peerLink)(d.peer).Message(data) })
}

func FuzzFrames(f *testing.F) {
	fuzzLane(f, func(d *duet) [][]byte { return d.down.syncs }, func(d *duet, data []byte) { (*clientLink)(d.client).Sync(data) })
}

func FuzzHostMessages(f *testing.F) {
	fuzzLane(f, func(d *duet) [][]byte { return d.down.messages }, func(d *duet, data []byte) {
		(*clientLink)(d.client).Message(data)
		// A welcome is only read as a link's first message, and a piece after a head.
		fresh := (*clientLink)(NewClient(0, d, d.client.newGame, true, 0))
		fresh.Message(data)
		fresh.Message(netcode.JSONMessage(messageSnapshot, snapshotHead{Number: 1, Tick: 1, Size: max(1, len(data)-1)}))
		fresh.Message(data)
	})
}

func TestAFloodMovesNoFasterAndQueuesNoFurther(t *testing.T) {
	d := newDuet(t)
	nan := netcode.WordsOf(preset.Input{MoveX: 1}, &[8]float32{})
	nan[1] = 0x7fc00000

	var w wire.Writer
	w.Long(0)
	w.Text("spam")
	command := append([]byte{netcode.MessageCommand}, w.Bytes()...)
	for tick := range 10 * tickHz {
		w.Truncate(0)
		(&up{received: 1, told: 1, first: 10 * tick, inputs: slices.Repeat([]words{nan}, 10)}).write(&w, 1)
		(*peerLink)(d.peer).Sync(w.Bytes())
		for range 10 {
			(*peerLink)(d.peer).Message(command)
		}
		d.play(1)
	}
	body, counts := d.room.Entities()[0], d.peer.Counts
	if body.X > 6*10.1 || body.Y != 0 || d.peer.inputs.queue.Len() > keepSeconds*tickHz || counts.InputsShed == 0 {
		t.Errorf("it is at %v, %v with %d inputs waiting, and %+v", body.X, body.Y, d.peer.inputs.queue.Len(), counts)
	}
	if d.game.Commands > 11*60 || d.game.Commands < 10*60 || counts.CommandsShed == 0 {
		t.Errorf("%d commands ran, with %+v", d.game.Commands, counts)
	}
}

func TestASteadyTickOfTheHostAllocatesNothingBetweenHashes(t *testing.T) {
	d := newDuet(t)
	d.play(keepSeconds*tickHz + 11)
	d.peer.Attach(d.now, discard{}, false, true)
	if n := testing.AllocsPerRun(10, func() {
		d.now += period
		d.host.Publish(d.room, d.room.Step(d.host.Frame(d.now)))
		d.host.Flush(d.now)
	}); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}

type discard struct{}

func (discard) Send([]byte) {}
