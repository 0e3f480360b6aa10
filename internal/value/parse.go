package value

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Parse reads one value that nests at most depth deep. No bytes at all are null.
func Parse(encoded []byte, depth int) (Node, error) {
	if len(encoded) == 0 {
		return Node{}, nil
	}
	p := parser{rest: encoded}
	node := p.value(depth)
	if len(p.rest) > 0 {
		p.fail(errors.New("bytes follow the value"))
	}
	if p.repeated > maxKeyGrowth*len(encoded) {
		p.fail(errors.New("the value " + keysTooLong))
	}
	return node, p.err
}

type parser struct {
	rest []byte
	keys []string
	err  error

	repeated int // bytes of the keys read as numbers
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = nil
}

func (p *parser) take(n uint64) []byte {
	if n > uint64(len(p.rest)) {
		p.fail(errors.New("the value is cut off"))
		return make([]byte, 8)
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) varint() uint64 {
	n, size := binary.Uvarint(p.rest)
	if size <= 0 {
		p.fail(errors.New("the value has a bad number"))
		return 0
	}
	p.rest = p.rest[size:]
	return n
}

func (p *parser) value(depth int) Node {
	n := Node{tag: tag(p.take(1)[0])}
	switch n.tag {
	case tagNull, tagFalse, tagTrue:
	case tagUint, tagNegInt:
		if n.bits = p.varint(); n.tag == tagNegInt && n.bits > math.MaxInt64 {
			p.fail(errors.New("the value has a bad number"))
		}
	case tagFloat32:
		n.bits = math.Float64bits(float64(math.Float32frombits(binary.LittleEndian.Uint32(p.take(4)))))
	case tagFloat64:
		n.bits = binary.LittleEndian.Uint64(p.take(8))
	case tagString, tagBytes:
		n.text = string(p.take(p.varint()))
	case tagArray, tagObject, tagMap:
		if depth == 0 {
			p.fail(errors.New("the value is nested too deep"))
		}
		for left := p.varint(); left > 0 && p.err == nil; left-- {
			switch n.tag {
			case tagObject:
				n.keys = append(n.keys, p.key())
			case tagMap:
				n.items = append(n.items, p.value(depth-1))
			}
			n.items = append(n.items, p.value(depth-1))
		}
	default:
		p.fail(fmt.Errorf("the value has the unknown tag %d", n.tag))
	}
	return n
}

func (p *parser) key() string {
	code := p.varint()
	if code&1 == 0 {
		p.keys = append(p.keys, string(p.take(code>>1)))
		return p.keys[len(p.keys)-1]
	}
	if code>>1 >= uint64(len(p.keys)) {
		p.fail(errors.New("the value uses a key before spelling it"))
		return ""
	}
	p.repeated += len(p.keys[code>>1])
	return p.keys[code>>1]
}
