package compat_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
)

const (
	beat    = 5 * time.Millisecond
	latency = 30 * time.Millisecond
)

// tape is a network in virtual time. A blank one carries and notes what its ends send. One that was
// stored gives each end what the release's other end sent, and drops what this build sends.
type tape struct {
	now     time.Duration
	playing bool
	packets []taped
	next    int
	ways    map[string]*way
}

type taped struct {
	at    time.Duration
	way   string
	bytes []byte
}

// way is one direction of a connection.
type way struct {
	tape    *tape
	name    string
	receive func(packet []byte)
	// back, if set, is the other direction of a bare link.
	back *way
	last []byte
}

func newTape(text []byte) *tape {
	k := &tape{playing: text != nil, ways: map[string]*way{}}
	for line := range strings.Lines(string(text)) {
		var p taped
		must(fmt.Sscanf(line, "%d %s %x", &p.at, &p.way, &p.bytes))
		p.at *= time.Millisecond
		k.packets = append(k.packets, p)
	}
	return k
}

func (k *tape) text() (text []byte) {
	for _, p := range k.packets {
		text = fmt.Appendf(text, "%d %s %x\n", p.at.Milliseconds(), p.way, p.bytes)
	}
	return text
}

func (k *tape) way(name string) *way {
	k.ways[name] = &way{tape: k, name: name}
	return k.ways[name]
}

func (w *way) Close() {}

func (w *way) Send(packet []byte) {
	if w.last = bytes.Clone(packet); !w.tape.playing {
		w.tape.packets = append(w.tape.packets, taped{w.tape.now + latency, w.name, w.last})
	}
}

func (k *tape) advance() {
	for k.now += beat; k.next < len(k.packets) && k.packets[k.next].at <= k.now; k.next++ {
		w, packet := k.ways[k.packets[k.next].way], bytes.Clone(k.packets[k.next].bytes)
		// This build may send fewer packets than the release did, and a link refuses an ack of one that it has not sent.
		if w.back != nil && w.back.last != nil {
			binary.LittleEndian.PutUint16(packet[2:], min(binary.LittleEndian.Uint16(packet[2:]), binary.LittleEndian.Uint16(w.back.last)))
		}
		w.receive(packet)
	}
}
