package authority

import (
	"bytes"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/splice"
	"github.com/sametick/sametick/room"
)

// maxDocument is the longest shared or private data, in bytes.
const maxDocument = 64 << 10

// document is the shared data as of some version.
type document struct {
	bytes   []byte
	version int
}

// documents sends the shared and private data down the reliable lane, as patches.
type documents struct {
	shared document
	differ splice.Differ
	// While patchFrom is not -1, message brings that
	// version of the shared data up to date, for all the peers who have it.
	message   []byte
	patchFrom int
	own       []byte // a private one
}

func (d *documents) publish(shared room.Data) {
	if d.patchFrom = -1; !bytes.Equal(shared, d.shared.bytes) {
		d.shared = document{append(d.shared.bytes[:0], shared...), d.shared.version + 1}
	}
}

// behind says whether a document must wait: the lane is behind, and still holds
// its last patch, which ends at a mark. The changes that pile up meanwhile become
// one patch. Each document may always have one on the lane, so neither starves.
func behind(l *link.Link, mark int) bool {
	return l.Backlog() >= netcode.LaneBacklog && mark > l.Delivered()
}

func (d *documents) sendShared(p *Peer, force bool) {
	has := &p.feed.shared
	if has.version == d.shared.version || !force && behind(p.Link, p.feed.sharedMark) {
		return
	}
	if d.patchFrom != has.version {
		d.message, d.patchFrom = d.differ.Append(append(d.message[:0], messageShared), has.bytes, d.shared.bytes), has.version
	}
	p.feed.sharedMark = p.Link.Queue(d.message)
	*has = document{append(has.bytes[:0], d.shared.bytes...), d.shared.version}
}

func (d *documents) sendPrivate(p *Peer, private room.Data, force bool) {
	has := &p.feed.private
	if bytes.Equal(*has, private) || !force && behind(p.Link, p.feed.privateMark) {
		return
	}
	d.own = d.differ.Append(append(d.own[:0], messagePrivate), *has, private)
	p.feed.privateMark = p.Link.Queue(d.own)
	*has = append((*has)[:0], private...)
}
