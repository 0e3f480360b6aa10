package recording

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// fullBlock is the size at which frames do not wait for the second to end.
const fullBlock = 64 << 10

// Writer makes the bytes of one recording.
type Writer struct {
	tickHz  int
	tick    int
	encoder frames.Encoder
	block   []byte // the frames that are not yet sealed
	ready   []byte
}

// NewWriter starts the recording of a room that has just opened.
func NewWriter(game Game, header room.Header, config room.Config, started time.Time) (*Writer, error) {
	text, err := json.Marshal(Header{
		Format: formatVersion, Frames: frames.Version, State: stateVersion, Game: game, GameVersion: config.Version,
		Room: header.ID, Code: header.Code, Seed: header.Seed, Options: header.Options, Sync: header.Sync, TickHz: config.TickHz, Started: started.UTC(),
	})
	return &Writer{tickHz: config.TickHz, ready: appendBlock([]byte(magic), kindHeader, text)}, err
}

// Frame adds the next tick's frame. After an error the recording can only end.
func (w *Writer) Frame(f *room.Frame) error {
	encoded, err := w.encoder.Encode(f)
	if err != nil {
		return err
	}
	if w.tick++; len(w.block) == 0 {
		w.block = binary.AppendUvarint(w.block, uint64(w.tick))
	}
	w.block = append(binary.AppendUvarint(w.block, uint64(len(encoded))), encoded...)
	if len(w.block) >= fullBlock || w.tick%w.tickHz == 0 {
		w.seal()
	}
	return nil
}

// HashDue says whether the state after this tick is to be hashed: at the start,
// each second and at the end.
func HashDue(r *room.Room, closed bool) bool { return closed || r.Tick()%r.Config().TickHz == 0 }

// HashOf is the number that [room.Room.Hash] spells.
func HashOf(r *room.Room) (uint64, error) {
	snapshot, err := r.Snapshot()
	return value.Hash(snapshot), err
}

// Hash adds the hash of the state after the last frame.
func (w *Writer) Hash(hash uint64) {
	w.seal()
	w.ready = appendBlock(w.ready, kindHash, binary.LittleEndian.AppendUint64(binary.AppendUvarint(nil, uint64(w.tick)), hash))
}

// End marks the recording as whole.
func (w *Writer) End() {
	w.seal()
	w.ready = appendBlock(w.ready, kindEnd, binary.AppendUvarint(nil, uint64(w.tick)))
}

// Take returns the whole blocks that are new since the last call, for the caller to keep.
func (w *Writer) Take() (blocks []byte) {
	blocks, w.ready = w.ready, nil
	return blocks
}

// seal ends a block. The next stands alone, so that a seek can start there.
func (w *Writer) seal() {
	if len(w.block) == 0 {
		return
	}
	w.ready = appendBlock(w.ready, kindFrames, w.block)
	if w.block = w.block[:0]; cap(w.block) > 2*fullBlock {
		w.block = nil
	}
	w.encoder.Reset()
}
