package recording

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sametick/sametick/internal/frames"
)

// Recording is what can be played of a file.
type Recording struct {
	Header
	// Ticks counts its frames.
	Ticks int
	// Whole says that it has its end. Without that or Damage, the file was cut off.
	Whole bool
	// Damage says what is wrong with the block after the last tick, if anything is.
	Damage error

	runs   []run
	hashes map[int]uint64 // by tick
}

// run is a block of frames, each after its length.
type run struct {
	first  int // tick
	frames []byte
}

var (
	errCut      = errors.New("the file ends too soon")
	errChecksum = errors.New("its checksum is wrong")
	errOrder    = errors.New("it does not follow the one before")
)

// CheckStart refuses a file by its first bytes, which spares reading the rest.
func CheckStart(start []byte) error {
	if n := min(len(start), len(magic)); string(start[:n]) != magic[:n] {
		return errors.New("it is not a recording; serve --record DIR writes them")
	}
	return nil
}

// Parse reads a file, which it goes on using. It fails only if there is no header to play from.
func Parse(file []byte) (*Recording, error) {
	if err := CheckStart(file); err != nil {
		return nil, err
	}
	rec := &Recording{hashes: map[int]uint64{}}
	kind, body, rest, err := nextBlock(file[min(len(file), len(magic)):])
	if err == nil && kind != kindHeader {
		err = errors.New("another block is in its place")
	}
	if err == nil {
		err = rec.readHeader(body)
	}
	if err != nil {
		return nil, fmt.Errorf("its header cannot be read: %w", err)
	}
	for len(rest) > 0 {
		at := len(file) - len(rest)
		if kind, body, rest, err = nextBlock(rest); rec.Whole {
			err = errors.New("it comes after the end")
		} else if err == nil {
			err = rec.add(kind, body)
		}
		if err != nil && !errors.Is(err, errCut) {
			rec.Damage = fmt.Errorf("the block at byte %d, after tick %d, is damaged: %w", at, rec.Ticks, err)
		}
		if err != nil {
			break
		}
	}
	return rec, nil
}

func nextBlock(file []byte) (kind byte, body, rest []byte, err error) {
	if len(file) < headSize {
		return 0, nil, nil, errCut
	}
	if !sealed(file[:headSize]) {
		return 0, nil, nil, failure(file[headSize-1:])
	}
	size := uint64(binary.LittleEndian.Uint32(file[1:])) + headSize + sumSize
	if size > uint64(len(file)) {
		return 0, nil, nil, errCut
	}
	if !sealed(file[headSize:size]) {
		return 0, nil, nil, failure(file[size-1:])
	}
	return file[0], file[headSize : size-sumSize], file[size:], nil
}

// failure judges a wrong checksum by the file from its last byte on. After a power
// cut, a file may have its length and only zeros for its last writes.
func failure(tail []byte) error {
	if len(tail) > 1 && len(bytes.TrimLeft(tail, "\x00")) == 0 {
		return errCut
	}
	return errChecksum
}

func (rec *Recording) readHeader(text []byte) error {
	// A later format may give the other keys new types.
	var versions struct{ Format, Frames int }
	if err := json.Unmarshal(text, &versions); err != nil {
		return err
	}
	if versions.Format != formatVersion || versions.Frames != frames.Version {
		return fmt.Errorf("it has format %d with frames of version %d, and this program reads %d and %d; use a newer one",
			versions.Format, versions.Frames, formatVersion, frames.Version)
	}
	if err := json.Unmarshal(text, &rec.Header); err != nil {
		return err
	}
	if rec.TickHz < 1 {
		return errors.New("it has no tickHz")
	}
	return nil
}

func (rec *Recording) add(kind byte, body []byte) error {
	if kind >= 'a' && kind <= 'z' {
		return nil
	}
	tick, n := binary.Uvarint(body)
	switch body = body[max(0, n):]; {
	case kind != kindFrames && kind != kindHash && kind != kindEnd:
		return fmt.Errorf("its kind, %q, is unknown", kind)
	case n > 0 && kind == kindFrames && tick == uint64(rec.Ticks)+1:
		return rec.addFrames(body)
	case n <= 0 || kind == kindFrames || tick != uint64(rec.Ticks):
		return errOrder
	case kind == kindEnd:
		rec.Whole = true
	case len(body) < 8:
		return errors.New("its hash is too short")
	default:
		rec.hashes[rec.Ticks] = binary.LittleEndian.Uint64(body)
	}
	return nil
}

// addFrames decodes each, so that playing them cannot fail.
func (rec *Recording) addFrames(body []byte) error {
	var decoder frames.Decoder
	count := 0
	for rest := body; len(rest) > 0 || count == 0; count++ {
		var encoded []byte
		encoded, rest = nextFrame(rest)
		if _, err := decoder.Decode(encoded); err != nil {
			return fmt.Errorf("tick %d: %w", rec.Ticks+count+1, err)
		}
	}
	rec.runs = append(rec.runs, run{rec.Ticks + 1, body})
	rec.Ticks += count
	return nil
}

// nextFrame returns nothing if the length is wrong.
func nextFrame(run []byte) (encoded, rest []byte) {
	size, n := binary.Uvarint(run)
	if n <= 0 || size > uint64(len(run)-n) {
		return nil, nil
	}
	return run[n : n+int(size)], run[n+int(size):]
}

// Checkable says whether this program hashes a state as the recording's did.
func (rec *Recording) Checkable() bool { return rec.State == stateVersion }

// Is says whether a game is the recorded one: by its hash, or by its name if either has none.
func (rec *Recording) Is(game Game) bool {
	if rec.Hash != "" && game.Hash != "" {
		return rec.Hash == game.Hash
	}
	return rec.Name == game.Name
}
