package relay

import (
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/wire"
)

// The kinds of message on the reliable lane. The start of a hello, and all of a
// goodbye, are the same in every version, so that a mismatch can be named.
const (
	kindHello = iota
	kindGoodbye
	kindWelcome
	kindJoined
	kindLeft
	kindData
)

const (
	generationBits = 4
	maxText        = 2 << 10
	maxLaneMessage = MaxMessage + 16

	// A player may send messageRate bytes of messages a second, and as many at
	// once. Each counts messageCost more than its length.
	messageRate = 16 << 10
	messageCost = 64
	// maxUnsent is the backlog at which a guest refuses to send more.
	maxUnsent = 64 << 10
	// floodBurst is what a host takes at once. It covers all that an honest
	// guest can send while nothing gets through.
	floodBurst = messageRate * int(Timeout/time.Second+6)
	// maxBacklog is the backlog at which a host gives a guest up.
	maxBacklog = 1 << 20
)

// message is any of them. Each kind uses the fields that encode names.
type message struct {
	kind                   int
	protocol               int
	game, mapName, physics string
	layout                 Layout
	secret                 string
	profile                Profile
	seat                   Seat
	generation             int
	id                     int // the host, who left, or the other end of data
	ending                 Ending
	data                   []byte
}

func (m *message) encode(w *wire.Writer) []byte {
	w.Truncate(0)
	w.Uint(m.kind)
	switch m.kind {
	case kindHello:
		w.Uint(m.protocol)
		w.Text(m.game)
		w.Text(m.mapName)
		w.Text(m.physics)
		w.Uint(m.layout.Bodies)
		w.Uint(m.layout.Anchors)
		w.Text(m.secret)
		m.writeProfile(w)
	case kindGoodbye:
		w.Uint(int(m.ending.Reason))
		w.Text(m.ending.Text)
	case kindWelcome:
		m.writeSeat(w)
		w.Long(m.id)
	case kindJoined:
		m.writeSeat(w)
		m.writeProfile(w)
	case kindLeft:
		w.Long(m.id)
		w.Uint(int(m.ending.Reason))
	case kindData:
		w.Long(m.id)
		w.Bits(0, -w.Len()&7)
		for _, b := range m.data {
			w.Bits(uint64(b), 8)
		}
	}
	return w.Bytes()
}

func (m *message) writeSeat(w *wire.Writer) {
	w.Long(m.seat.ID)
	w.Uint(m.seat.Slot)
	w.Low(m.generation, generationBits)
}

func (m *message) writeProfile(w *wire.Writer) {
	w.Text(m.profile.Name)
	w.Text(m.profile.Outfit)
	w.Text(m.profile.Rig)
}

// decodeMessage reads a message, whose data stays in the buffer. Of a hello in
// another protocol it reads only the version. A later release may add kinds, and
// fields at a message's end, so neither is an error.
func decodeMessage(buf []byte) (m message, ok bool) {
	r := wire.NewReader(buf)
	switch m.kind = r.Uint(); m.kind {
	case kindHello:
		if m.protocol = r.Uint(); m.protocol != Protocol {
			return m, r.OK()
		}
		m.game, m.mapName, m.physics = readText(&r, MaxDefinition), readText(&r, MaxDefinition), readText(&r, MaxDefinition)
		m.layout, m.secret = Layout{Bodies: r.Uint(), Anchors: r.Uint()}, r.Text(MaxName)
		m.readProfile(&r)
	case kindGoodbye:
		m.ending = Ending{Reason(r.Uint()), readText(&r, maxText)}
	case kindWelcome:
		m.readSeat(&r)
		m.id = r.Long()
	case kindJoined:
		m.readSeat(&r)
		m.readProfile(&r)
	case kindLeft:
		m.id, m.ending.Reason = r.Long(), Reason(r.Uint())
	case kindData:
		m.id = r.Long()
		m.data = r.Rest()
		return m, r.OK() && m.id <= MaxID && len(m.data) <= MaxMessage
	}
	return m, r.OK()
}

func (m *message) readSeat(r *wire.Reader) {
	m.seat, m.generation = Seat{r.Long(), r.Uint()}, r.Low(generationBits)
	if !m.seat.valid() {
		r.Fail()
	}
}

func (m *message) readProfile(r *wire.Reader) {
	m.profile = Profile{readText(r, MaxName), readText(r, MaxName), readText(r, MaxName)}
}

func readText(r *wire.Reader, limit int) string {
	text := r.Text(limit)
	if !utf8.ValidString(text) {
		r.Fail()
	}
	return text
}

func checkMessage(to int, data []byte) error {
	if len(data) > MaxMessage {
		return fmt.Errorf("the message is %d bytes long; the limit is %d", len(data), MaxMessage)
	}
	if to < Everyone || to > MaxID {
		return fmt.Errorf("the message is for %d; that must be a member's id, or 0 for everyone", to)
	}
	return nil
}

// bucket is a token bucket of bytes, which may run into debt.
type bucket struct {
	rate, burst, tokens float64
	filledAt            time.Duration
}

func newBucket(now time.Duration, rate, burst int) bucket {
	return bucket{float64(rate), float64(burst), float64(burst), now}
}

func (b *bucket) available(now time.Duration) int {
	if now > b.filledAt {
		b.tokens, b.filledAt = min(b.burst, b.tokens+b.rate*(now-b.filledAt).Seconds()), now
	}
	return int(b.tokens)
}

func (b *bucket) spend(bytes int) { b.tokens -= float64(bytes) }

// allows spends what a message costs, if that much is there.
func (b *bucket) allows(now time.Duration, data []byte) bool {
	cost := len(data) + messageCost
	if b.available(now) < cost {
		return false
	}
	b.spend(cost)
	return true
}
