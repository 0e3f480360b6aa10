package websocket

import (
	"encoding/binary"

	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
)

// The two bytes that start a frame (RFC 6455, section 5.2).
const (
	finalBit     = 0x80
	reservedBits = 0x70
	reservedAt   = 4
	opcodeBits   = 0x0f
	maskedBit    = 0x80
	lengthBits   = 0x7f
	// These lengths say that the true one follows, in 16 or 64 bits.
	length16 = 126
	length64 = 127
)

// Sizes in bytes.
const (
	shortHeaderSize = 2
	length16Size    = 2
	maskSize        = 4
	statusSize      = 2
	maxFrameSize    = shortHeaderSize + length16Size + maskSize + transport.MaxPacket
)

// frameSize is the length of the unmasked frame that holds a payload.
func frameSize(payload int) int {
	if payload < length16 {
		return shortHeaderSize + payload
	}
	return shortHeaderSize + length16Size + payload
}

// appendFrame appends a whole, unmasked message of at most MaxPacket bytes.
func appendFrame(frames []byte, op ws.OpCode, payload []byte) []byte {
	if len(payload) < length16 {
		frames = append(frames, finalBit|byte(op), byte(len(payload)))
	} else {
		frames = binary.BigEndian.AppendUint16(append(frames, finalBit|byte(op), length16), uint16(len(payload)))
	}
	return append(frames, payload...)
}

func closeFrame(status ws.StatusCode) []byte {
	return appendFrame(nil, ws.OpClose, ws.NewCloseFrameBody(status, ""))
}

// A decoder turns a client's frames into messages.
type decoder struct {
	fragmented bool
	fragments  []byte
}

// A message is a whole binary message or a control frame. Its op is
// OpContinuation when there is nothing to deliver yet.
type message struct {
	op      ws.OpCode
	payload []byte
}

// next decodes the frame that input starts with, in place. It uses no bytes if
// the frame is not all there. A fault is the status to close with.
func (d *decoder) next(input []byte) (m message, used int, fault ws.StatusCode) {
	header, size, fault := d.readHeader(input)
	if used = size + int(header.Length); size == 0 || used > len(input) {
		return message{}, 0, fault
	}
	payload := input[size:used]
	ws.Cipher(payload, header.Mask, 0)
	if header.OpCode == ws.OpClose && !validClose(payload) {
		return message{}, 0, ws.StatusProtocolError
	}
	if header.OpCode.IsControl() || header.Fin && !d.fragmented {
		return message{header.OpCode, payload}, used, 0
	}
	d.fragments, d.fragmented = append(d.fragments, payload...), !header.Fin
	if header.Fin {
		m = message{ws.OpBinary, d.fragments}
		d.fragments = d.fragments[:0]
	}
	return m, used, 0
}

// readHeader returns size 0 for a header that is cut off or at fault. It stands
// in for ws.ReadHeader, which needs a reader and allocates.
func (d *decoder) readHeader(input []byte) (h ws.Header, size int, fault ws.StatusCode) {
	if len(input) < shortHeaderSize {
		return h, 0, 0
	}
	h = ws.Header{
		Fin:    input[0]&finalBit != 0,
		Rsv:    input[0] & reservedBits >> reservedAt,
		OpCode: ws.OpCode(input[0] & opcodeBits),
		Masked: input[1]&maskedBit != 0,
		Length: int64(input[1] & lengthBits),
	}
	state := ws.StateServerSide
	if d.fragmented {
		state = state.Set(ws.StateFragmented)
	}
	size = shortHeaderSize
	switch {
	case ws.CheckHeader(h, state) != nil:
		return h, 0, ws.StatusProtocolError
	case h.OpCode == ws.OpText:
		return h, 0, ws.StatusUnsupportedData
	case h.Length == length64:
		return h, 0, ws.StatusMessageTooBig
	case h.Length == length16:
		if size += length16Size; len(input) < size {
			return h, 0, 0
		}
		h.Length = int64(binary.BigEndian.Uint16(input[shortHeaderSize:]))
	}
	if h.OpCode.IsData() && len(d.fragments)+int(h.Length) > transport.MaxPacket {
		return h, 0, ws.StatusMessageTooBig
	}
	if len(input) < size+maskSize {
		return h, 0, 0
	}
	h.Mask = [maskSize]byte(input[size:])
	return h, size + maskSize, 0
}

func validClose(payload []byte) bool {
	if len(payload) < statusSize {
		return len(payload) == 0
	}
	return ws.CheckCloseFrameData(ws.ParseCloseFrameData(payload)) == nil
}
