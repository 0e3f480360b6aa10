package relay

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/wire"
)

// Member is another player in the lobby.
type Member struct {
	Seat
	// Name is any text that they chose. Escape it wherever it is shown or logged.
	Name string
	// Outfit and Rig are always from this end's own Config, so they are safe to load by.
	Outfit, Rig string
	// ForeignRig says that their rig is unknown here, so that their anchors are the idle pose.
	ForeignRig bool
}

// EventKind says what happened.
type EventKind int

// The kinds of event. A member who rejoins, or follows to a new host, before
// their Left has been told makes neither event.
const (
	Joined EventKind = iota
	Left
	Message
)

// Event is something that a member did.
type Event struct {
	Kind   EventKind
	Member Member
	Reason Reason // of Left
	Data   []byte // of Message
}

// member is a player during one connection to one host.
type member struct {
	Member
	profile Profile // as they gave it
	// generation tells their records from those of the slot's last holder.
	generation int
	actor      *actor
	// former is their actor from an earlier connection, drawn until this one has arrived.
	former *actor
	// carried says that only an earlier host has named them, and until when they are waited for.
	carried bool
	until   time.Duration
}

// node is what a peer or a server keeps, whoever hosts.
type node struct {
	config Config
	groups []codec.Group
	stats  Stats

	others         []*member
	events, handed []Event
	observe        func(Decoded)

	// Scratch space, shared by every connection.
	payload, lane  wire.Writer
	packet, padded [prefixSize + MaxPacket + headroom]byte
	words          [codec.MaxWords]int32
}

func newNode(config Config) (*node, error) {
	config, err := config.settled()
	if err != nil {
		return nil, err
	}
	return &node{config: config, groups: config.Layout.Groups()}, nil
}

// Events returns what has happened since the last call. It is valid until the next.
func (n *node) Events() []Event {
	clear(n.handed)
	n.events, n.handed = n.handed[:0], n.events
	return n.handed
}

// Members appends the other players, in the order in which they were met.
func (n *node) Members(members []Member) []Member {
	for _, m := range n.others {
		members = append(members, m.Member)
	}
	return members
}

// known returns our own copy of an identifier, or the one that stands in for it.
func known(ours []string, theirs string) (string, bool) {
	if i := slices.Index(ours, theirs); i >= 0 {
		return ours[i], true
	}
	if len(ours) == 0 {
		return "", theirs == ""
	}
	return ours[0], theirs == ""
}

func (n *node) dress(seat Seat, profile Profile) Member {
	outfit, _ := known(n.config.Outfits, profile.Outfit)
	rig, ok := known(n.config.Rigs, profile.Rig)
	return Member{seat, profile.Name, outfit, rig, !ok}
}

func (n *node) indexOf(id int) int {
	return slices.IndexFunc(n.others, func(m *member) bool { return m.ID == id })
}

// meet adds a member, or renews one who has connected again.
func (n *node) meet(now time.Duration, seat Seat, generation int, profile Profile) *member {
	m := &member{Member: n.dress(seat, profile), profile: profile, generation: generation, actor: newActor(now, n.groups)}
	if i := n.indexOf(seat.ID); i >= 0 {
		m.former, n.others[i] = n.others[i].shown(), m
		return m
	}
	n.others = append(n.others, m)
	n.events = append(n.events, Event{Kind: Joined, Member: m.Member})
	return m
}

// expect waits for a member who has gone ahead to the next host.
func (n *node) expect(now time.Duration, id int) {
	if i := n.indexOf(id); i >= 0 {
		n.others[i].carried, n.others[i].until = true, now+Timeout
	}
}

func (n *node) forget(id int, reason Reason) {
	if i := n.indexOf(id); i >= 0 {
		n.events = append(n.events, Event{Kind: Left, Member: n.others[i].Member, Reason: reason})
		n.others = slices.Delete(n.others, i, i+1)
	}
}

func (n *node) hear(from int, data []byte) {
	if i := n.indexOf(from); i >= 0 {
		n.events = append(n.events, Event{Kind: Message, Member: n.others[i].Member, Data: slices.Clone(data)})
	}
}

// carry keeps the members for a while without a host, since most will meet again at the next.
func (n *node) carry(now time.Duration) {
	for _, m := range n.others {
		if !m.carried {
			m.carried, m.until = true, now+Timeout
		}
	}
}

func (n *node) giveUpCarried(now time.Duration) {
	for i := len(n.others) - 1; i >= 0; i-- {
		if m := n.others[i]; m.carried && now >= m.until {
			n.forget(m.ID, ReasonTimeout)
		}
	}
}

// shown returns the actor to draw.
func (m *member) shown() *actor {
	if m.former != nil && !m.actor.whole() {
		return m.former
	}
	m.former = nil
	return m.actor
}
