package authority

import (
	"slices"
	"testing"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// tap is the far end of a link, which keeps both lanes' contents.
type tap struct{ syncs, messages mailbox }

func (t *tap) Message(message []byte) { t.messages.Send(message) }
func (*tap) Fate(int, bool)           {}

func (t *tap) Sync(payload []byte) bool {
	t.syncs.Send(payload)
	return true
}

// duet is a real client playing on a rig's host, with all that each has said.
type duet struct {
	*rig
	client   *Client
	up       mailbox
	said     tap // by the client
	answered tap
	ending   netcode.Ending
}

func (*duet) Event(netcode.Event)           {}
func (*duet) Players([]netcode.Player)      {}
func (d *duet) Ended(ending netcode.Ending) { d.ending = ending }

func newDuet(t testing.TB) *duet {
	d := &duet{rig: newRig(t, &gallery{Churn: 1, Extras: true})}
	d.client = NewClient(0, d, 0)
	d.client.Attach(0, &d.up, true)
	d.play(8)
	if !d.client.Ready() || d.ending.Code != "" {
		t.Fatalf("the client is not playing: %+v", d.ending)
	}
	return d
}

func (d *duet) play(ticks int) {
	for range ticks {
		d.step()
		// A long message spans packets, and so cannot be overheard.
		for _, message := range d.peer.Link.Undelivered() {
			if message[0] == messageState {
				d.answered.messages.Send(message)
			}
		}
		for _, packet := range d.down.take() {
			overhear(&d.answered, packet)
			d.client.Receive(d.now, packet)
		}
		if d.client.Ready() {
			_, _ = d.client.Predict(room.Launch{Kind: "bolt"})
			d.client.Frame(d.now, preset.Input{MoveX: 1, Yaw: float32(d.now.Seconds()), Buttons: fire}, noAxes)
			data, _ := room.DataOf(map[string]any{"a": []any{1.5, "b"}})
			if _, err := d.client.Send(d.now, "cast", data, []room.Launch{{Kind: "bolt"}}); err != nil {
				d.t.Fatal(err)
			}
		}
		for _, packet := range d.up.take() {
			overhear(&d.said, packet)
			d.peer.Receive(d.now, packet)
		}
	}
}

// overhear reads one packet with a link of its own, which is set to expect it.
func overhear(t *tap, packet []byte) {
	const ack, flags, hasBitmap, hasSegments = 2, 4, 0x80, 0x40
	packet = slices.Clone(packet)
	packet[0], packet[1], packet[ack], packet[ack+1] = 1, 0, 0, 0
	if segment := flags + 1; packet[flags]&hasSegments != 0 {
		if packet[flags]&hasBitmap != 0 {
			segment += 4
		}
		packet[segment], packet[segment+1] = 0, 0
	}
	_ = link.New(0, t, link.Options{MaxMessage: maxMessage}).Receive(0, packet)
}

// fuzzLane seeds a target with what a real match had on a lane, gives each
// input to a match that is under way, and plays on.
func fuzzLane(f *testing.F, lane func(*duet) mailbox, give func(*duet, []byte), more ...[]byte) {
	d := newDuet(f)
	if d.play(3); len(lane(d)) == 0 {
		f.Fatal("nothing was overheard")
	}
	for _, seed := range append(lane(d), more...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d := newDuet(t)
		give(d, data)
		d.play(3)
		if x := d.body().X; !(x >= -6 && x <= 6*float32(d.room.Tick())/tickHz+1e-4) {
			t.Fatalf("after %d ticks the body is at %v", d.room.Tick(), x)
		}
	})
}

func FuzzInputs(f *testing.F) {
	fuzzLane(f, func(d *duet) mailbox { return d.said.syncs }, func(d *duet, data []byte) { (*peerLink)(d.peer).Sync(data) })
}

func FuzzCommands(f *testing.F) {
	fuzzLane(f, func(d *duet) mailbox { return d.said.messages }, func(d *duet, data []byte) { (*peerLink)(d.peer).Message(data) },
		[]byte{messageLeave})
}

func FuzzState(f *testing.F) {
	fuzzLane(f, func(d *duet) mailbox { return d.answered.syncs }, func(d *duet, data []byte) { (*clientLink)(d.client).Sync(data) })
}

func FuzzMessages(f *testing.F) {
	fuzzLane(f, func(d *duet) mailbox { return d.answered.messages }, func(d *duet, data []byte) {
		(*clientLink)(d.client).Message(data)
		// A welcome is only read as a link's first message.
		fresh := NewClient(0, d, 0)
		fresh.Attach(0, &mailbox{}, true)
		(*clientLink)(fresh).Message(data)
		for _, state := range d.answered.syncs {
			if (*clientLink)(fresh).Sync(state) {
				fresh.Frame(d.now, preset.Input{MoveX: 1}, noAxes)
			}
		}
	}, netcode.JSONMessage(messageGone, "p1"), netcode.JSONMessage(messageClose, netcode.Ending{Code: "left", Message: "bye"}))
}

func TestTheFuzzSeedsHoldEveryMessageAndRecord(t *testing.T) {
	d := newDuet(t)
	d.play(3)
	for _, kind := range []byte{messageWelcome, messagePlayer, messageEvent, messageState, messageRules, messageReady, messageShared, messagePrivate, messageVerdict} {
		if !slices.ContainsFunc(d.answered.messages, func(m []byte) bool { return m[0] == kind }) {
			t.Errorf("no seed is a message of kind %d", kind)
		}
	}
	var frozen bool
	ops, withFields := map[int]bool{}, map[int]bool{}
	for _, payload := range d.answered.syncs {
		r, s := wire.NewReader(payload), state{}
		s.readHeader(&r, d.room.Tick())
		s.readRecords(&r, &d.client.mirror)
		frozen = frozen || s.stance.frozen
		for _, u := range s.updates {
			ops[u.op], withFields[u.op] = true, withFields[u.op] || u.customMask == 0b11
		}
	}
	if !frozen || !ops[opRemove] || !withFields[opFull] || !withFields[opDelta] {
		t.Errorf("the seeds have a stance: %v; the records %v; and added fields in %v", frozen, ops, withFields)
	}
}
