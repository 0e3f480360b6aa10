package relay

import (
	"errors"
	"fmt"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// Everyone addresses a message to all other members.
const Everyone = 0

// Why a message was not sent. Both pass, so it may be tried again.
var (
	ErrNoHost  = errors.New("the message was not sent, since there is no host just now")
	ErrTooFast = errors.New("the message was not sent, since too many came before it; the limit is 16 KiB a second")
)

// Status is how a peer stands with its host.
type Status int

// The statuses.
const (
	Offline   Status = iota // it has had no host, or its connection has ended
	Joining                 // it waits for the host's answer
	Connected               // it is a guest
	Searching               // its host has been silent for SearchAfter, and may yet come back
	Hosting
)

// Peer is one player in one lobby. It keeps their actor, their seat and the
// picture of the others from host to host.
type Peer struct {
	*node
	profile Profile
	secret  string

	own        *actor
	born       time.Duration
	captureAt  [2]time.Duration // by kind
	allowance  bucket           // for messages
	localSites []Vec

	epoch  int
	seat   Seat
	hostID int
	guest  *Guest
	host   *Host
}

// NewPeer returns a player who is offline. The secret is random bytes, up to
// MaxName of them, by which the host of a direct game knows them when they rejoin.
func NewPeer(now time.Duration, config Config, profile Profile, secret string) (*Peer, error) {
	n, err := newNode(config)
	if err = errors.Join(err, profile.check()); err != nil {
		return nil, err
	}
	if len(secret) > MaxName {
		return nil, fmt.Errorf("the secret is %d bytes long; the limit is %d", len(secret), MaxName)
	}
	p := &Peer{node: n, profile: profile, secret: secret, own: newActor(now, n.groups), born: now,
		captureAt: [2]time.Duration{now, now}, allowance: newBucket(now, messageRate, messageRate)}
	p.own.offset.mean = milliseconds(now)
	return p, nil
}

// Join makes the peer a guest, over a pipe of its own. The epoch counts the
// lobby's hosts, and is the same as before only to rejoin the same one.
func (p *Peer) Join(now time.Duration, epoch int, pipe Pipe) (*Guest, error) {
	if err := p.move(now, epoch); err != nil {
		return nil, err
	}
	p.guest = newGuest(now, p, pipe)
	return p.guest, nil
}

// Host makes the peer the host of an epoch. The seat is the one that a lobby's
// provider gave; without one, the peer keeps the seat that it has, or takes the first.
func (p *Peer) Host(now time.Duration, epoch int, seat Seat) (*Host, error) {
	if seat == (Seat{}) {
		seat = Seat{max(1, p.seat.ID), p.seat.Slot}
	}
	if !seat.valid() || seat.Slot >= p.config.Capacity {
		return nil, fmt.Errorf("the seat has id %d and slot %d; the id must be from 1 to 2^48, and the slot below the capacity of %d", seat.ID, seat.Slot, p.config.Capacity)
	}
	if err := p.move(now, epoch); err != nil {
		return nil, err
	}
	p.seat, p.hostID = seat, seat.ID
	p.host = newHost(now, p.node, epoch, &member{Member: Member{Seat: seat}, profile: p.profile, actor: p.own})
	return p.host, nil
}

// move drops the present role. Whoever was at its other end gets one try at a goodbye.
func (p *Peer) move(now time.Duration, epoch int) error {
	if epoch < p.epoch {
		return fmt.Errorf("the epoch is %d, and the lobby has reached %d; a former host cannot come back", epoch, p.epoch)
	}
	why := ending(ReasonMoved, "the lobby has another host")
	if p.guest != nil {
		// To say goodbye to a host that is being rejoined would show the others a leave.
		if epoch != p.epoch {
			p.guest.leave(now, why)
			p.guest.channel.flush(now)
		}
		p.guest.end(now, why)
		p.guest.channel.close()
	}
	if p.host != nil {
		p.host.abandon(now, why)
	}
	p.carry(now)
	p.epoch, p.guest, p.host = epoch, nil, nil
	return nil
}

// Leave says goodbye to the host, or to the guests. Go on until Done.
func (p *Peer) Leave(now time.Duration) {
	if p.guest != nil {
		p.guest.leave(now, ending(ReasonLeft, "the player left"))
	}
	if p.host != nil {
		p.host.Close(now)
	}
	for len(p.others) > 0 {
		p.forget(p.others[0].ID, ReasonLeft)
	}
}

// Remove gives up a member whom the lobby's provider says has gone. A guest leaves
// that to its host, unless only an earlier host has named them.
func (p *Peer) Remove(now time.Duration, id int, reason Reason) {
	if p.host != nil {
		p.host.Remove(now, id, reason)
	} else if i := p.indexOf(id); i >= 0 && p.others[i].carried {
		p.forget(id, reason)
	}
}

// Done says that every pipe has been closed, and that no more will be accepted.
func (p *Peer) Done() bool {
	return (p.guest == nil || p.guest.channel.closed) && (p.host == nil || p.host.Done())
}

// Status says how the peer stands, and why if its connection has ended.
func (p *Peer) Status(now time.Duration) (Status, *Ending) {
	switch g := p.guest; {
	case p.host != nil && p.host.ending == nil:
		return Hosting, nil
	case p.host != nil:
		return Offline, p.host.ending
	case g == nil:
		return Offline, nil
	case g.ending != nil:
		return Offline, g.ending
	case g.channel.link.Silence(now) >= SearchAfter:
		return Searching, nil
	case g.self == nil:
		return Joining, nil
	}
	return Connected, nil
}

// Seat is this player's, once they have had one.
func (p *Peer) Seat() Seat { return p.seat }

// Rename sets the name that the next host is told. The caller has checked it.
func (p *Peer) Rename(name string) { p.profile.Name = name }

// Self is this player, as this end would show another.
func (p *Peer) Self() Member { return p.dress(p.seat, p.profile) }

// HostID is the id of the last host that had this player, or 0 for a server.
func (p *Peer) HostID() int { return p.hostID }

// Publish offers the player's state. Call it with every step of the simulation,
// changed or not: it captures bodies at 20 Hz and anchors at 10 Hz. A state that
// is not finite or is out of range is counted, and changes nothing.
func (p *Peer) Publish(now time.Duration, state *State) error {
	if err := p.config.Layout.CheckState(state); err != nil {
		p.stats.Refused++
		return err
	}
	for kind, period := range [...]time.Duration{codec.Bodies: BodyPeriod, codec.Anchors: AnchorPeriod} {
		if now < p.captureAt[kind] {
			continue
		}
		p.captureAt[kind] = nextTurn(now, p.captureAt[kind]-period, period) + period
		for i := range p.own.streams {
			if s := &p.own.streams[i]; s.Kind == codec.Kind(kind) {
				words := p.words[:s.Words()]
				s.Quantise(state, words)
				s.store(max(s.newest, p.config.Start)+1, p.config.Start+int((now-p.born)/time.Millisecond), words)
			}
		}
	}
	return nil
}

// nextTurn returns the time that a turn taken now counts as. Lateness of up to
// half a period is made up, so the mean rate holds on any caller's beat.
func nextTurn(now, last, period time.Duration) time.Duration { return max(last+period, now-period/2) }

// Send queues a message for one member, or for Everyone else. Messages arrive
// once and in order, unless the host changes while they are on their way.
func (p *Peer) Send(now time.Duration, to int, data []byte) error {
	if err := checkMessage(to, data); err != nil {
		return err
	}
	if status, _ := p.Status(now); status == Offline || p.guest != nil && p.guest.self == nil {
		return ErrNoHost
	}
	if to != Everyone {
		if i := p.indexOf(to); i < 0 || p.others[i].carried {
			return fmt.Errorf("the message is for %d, and no other member with that id is connected", to)
		}
	}
	if p.guest != nil && p.guest.channel.link.Backlog() > maxUnsent || !p.allowance.allows(now, data) {
		return ErrTooFast
	}
	if p.host != nil {
		p.host.route(p.seat.ID, to, data)
	} else {
		p.guest.channel.queue(&message{kind: kindData, id: to, data: data})
	}
	return nil
}

// Flush sends what is due, in either role, and notices timeouts.
func (p *Peer) Flush(now time.Duration) {
	if p.host != nil {
		p.host.Flush(now)
		return
	}
	if p.giveUpCarried(now); p.guest != nil {
		p.guest.flush(now)
	}
}

// Stats returns the figures so far.
func (p *Peer) Stats() Stats {
	if p.host != nil {
		return p.host.Stats()
	}
	s := p.stats
	if s.Players = 1 + len(p.others); p.guest != nil {
		s.include(&p.guest.channel)
	}
	return s
}
