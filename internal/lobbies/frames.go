package lobbies

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
)

// The kinds of frame, in a lobby that a player hosts.
const (
	kindPacket = iota
	kindBeat
	kindView
	kindLeave
)

const (
	keySize    = 32
	maxAddress = 64
	maxPort    = 1<<16 - 1
	// maxLeavers is how many of the last goodbyes a view tells of.
	maxLeavers = 8
	// A pass starts with its seat: a byte of slot, and an id.
	passSeat = 8
)

// envelope says which link a relay's packet belongs to. In both directions the seat is the guest's.
type envelope struct {
	epoch int
	seat  relay.Seat
	link  int
}

// beat tells the other end that this one is there. From the server it is all zeros.
type beat struct {
	seen int // the version of the newest view
	// port and key are where a host listens, if it does.
	port int
	key  string
}

// view is the lobby as its server has it, for one peer.
type view struct {
	version, epoch int
	host           int   // its id
	lastID         int   // the highest given so far
	ids            []int // by slot, or 0
	leavers        []int
	// route leads a guest to the host. A host has only the pass, and it is the secret that the others come from.
	route Route
}

// Route is how to reach a host directly.
type Route struct {
	Epoch int
	Addr  netip.AddrPort
	Key   string
	Pass  transport.Ticket
}

// frame is any of them. Each kind uses its own field.
type frame struct {
	kind int
	envelope
	packet []byte
	beat
	view view
}

// framer builds frames. Each is valid until the next.
type framer struct {
	w   wire.Writer
	buf []byte
}

func (f *framer) encode(m *frame) []byte {
	w := &f.w
	w.Truncate(0)
	w.Uint(m.kind)
	switch v := &m.view; m.kind {
	case kindPacket:
		w.Long(m.epoch)
		w.Long(m.seat.ID)
		w.Uint(m.seat.Slot)
		w.Long(m.link)
	case kindBeat:
		w.Long(m.seen)
		w.Uint(m.port)
		w.Text(m.key)
	case kindView:
		for _, n := range [...]int{v.version, v.epoch, v.host, v.lastID} {
			w.Long(n)
		}
		writeIDs(w, v.ids)
		writeIDs(w, v.leavers)
		addr, _ := v.route.Addr.MarshalText() // it never fails
		w.Text(string(addr))
		w.Text(v.route.Key)
		w.Text(string(v.route.Pass[:]))
	}
	f.buf = append(append(f.buf[:0], w.Bytes()...), m.packet...)
	return f.buf
}

func writeIDs(w *wire.Writer, ids []int) {
	w.Uint(len(ids))
	for _, id := range ids {
		w.Long(id)
	}
}

// decodeFrame reads a frame, whose packet stays in the buffer. A later release may add fields at its end.
func decodeFrame(buf []byte) (m frame, ok bool) {
	r := wire.NewReader(buf)
	switch m.kind = r.Uint(); m.kind {
	case kindPacket:
		m.envelope = envelope{r.Long(), relay.Seat{ID: r.Long(), Slot: r.Uint()}, r.Long()}
		m.packet = r.Rest()
		return m, r.OK() && m.seat.ID > 0 && m.seat.Slot < relay.MaxCapacity
	case kindBeat:
		m.beat = beat{r.Long(), r.Uint(), r.Text(keySize)}
		return m, r.OK() && m.port <= maxPort && (m.port == 0 || len(m.key) == keySize)
	case kindView:
		v := &m.view
		v.version, v.epoch, v.host, v.lastID = r.Long(), r.Long(), r.Long(), r.Long()
		v.ids, v.leavers = readIDs(&r, relay.MaxCapacity), readIDs(&r, maxLeavers)
		err := v.route.Addr.UnmarshalText([]byte(r.Text(maxAddress)))
		v.route.Epoch, v.route.Key = v.epoch, r.Text(keySize)
		pass := copy(v.route.Pass[:], r.Text(transport.TicketSize))
		return m, r.OK() && err == nil && pass == transport.TicketSize
	}
	return m, m.kind == kindLeave && r.OK()
}

func readIDs(r *wire.Reader, limit int) (ids []int) {
	count := r.Uint()
	if count > limit {
		r.Fail()
		return nil
	}
	for range count {
		ids = append(ids, r.Long())
	}
	return ids
}

// passOf admits one seat to the host that has the secret.
func passOf(secret transport.Ticket, seat relay.Seat) (pass transport.Ticket) {
	binary.BigEndian.PutUint64(pass[:], uint64(seat.ID))
	pass[0] = byte(seat.Slot)
	mac := hmac.New(sha256.New, secret[:])
	mac.Write(pass[:passSeat])
	copy(pass[passSeat:], mac.Sum(nil))
	return pass
}

func seatOf(secret, pass transport.Ticket) (seat relay.Seat, ok bool) {
	seat = relay.Seat{ID: int(binary.BigEndian.Uint64(pass[:]) << 8 >> 8), Slot: int(pass[0])}
	want := passOf(secret, seat)
	return seat, hmac.Equal(want[:], pass[:])
}
