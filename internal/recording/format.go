// Package recording writes and replays a match: its header, its frames and a hash
// each second. docs/recording-format.md lays the file out. The package takes
// bytes and returns bytes; the disk is its caller's.
package recording

import (
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/sametick/sametick/room"
)

// Extension ends a recording's file name.
const Extension = ".strec"

// magic has a high bit and a CRLF, so that a copy in text mode fails at once.
const magic = "\x89STREC\r\n"

const (
	formatVersion = 1
	// stateVersion names the snapshot encoding and the digest behind the hashes. It must
	// rise when either changes, and older files must then be checked by the old ones.
	stateVersion = 1
)

// The kinds of block. A reader passes over one in lower case that it does not know.
const (
	kindHeader = 'H'
	kindFrames = 'F'
	kindHash   = 'S'
	kindEnd    = 'E'
)

const (
	headSize = 9 // a block's kind, its length and their checksum
	sumSize  = 4
)

// Game says which game a recording is of.
type Game struct {
	Name string `json:"game"`
	// Hash digests its code. It is empty for a game that has none.
	Hash string `json:"gameHash,omitempty"`
}

// Header opens a recording.
type Header struct {
	Format int `json:"format"`
	Frames int `json:"frames"`
	State  int `json:"state"`
	Game
	// GameVersion is the config's Version.
	GameVersion string    `json:"gameVersion,omitempty"`
	Room        string    `json:"room"`
	Code        string    `json:"code"`
	Seed        uint64    `json:"seed,string"`
	Options     []byte    `json:"options,omitempty"`
	Sync        room.Sync `json:"sync,omitempty"` // the header's, in place of the game's own
	TickHz      int       `json:"tickHz"`
	Started     time.Time `json:"started"`
}

func (h *Header) room() room.Header {
	return room.Header{ID: h.Room, Code: h.Code, Seed: h.Seed, Options: h.Options, Sync: h.Sync}
}

func appendBlock(file []byte, kind byte, body []byte) []byte {
	start := len(file)
	file = binary.LittleEndian.AppendUint32(append(file, kind), uint32(len(body)))
	file = binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
	return binary.LittleEndian.AppendUint32(append(file, body...), crc32.ChecksumIEEE(body))
}

// sealed says whether bytes end with the checksum of the rest.
func sealed(part []byte) bool {
	at := len(part) - sumSize
	return crc32.ChecksumIEEE(part[:at]) == binary.LittleEndian.Uint32(part[at:])
}
