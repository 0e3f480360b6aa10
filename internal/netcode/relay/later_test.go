package relay

import (
	"testing"
	"time"

	"github.com/sametick/sametick/internal/wire"
)

func TestALaterReleasesMessagesAndFieldsArePassedOver(t *testing.T) {
	k := newPark(t, Config{})
	ann := k.join("ann")
	ann.guest.channel.link.Queue([]byte{0b11100, 0xff}) // kind 6
	ann.guest.channel.Message([]byte{0b11100, 0xff})
	k.run(time.Second)
	if status, _ := ann.Status(k.clock(ann)); status != Connected {
		t.Fatal("a message of a later kind ended the connection")
	}
	goodbye := message{kind: kindGoodbye, ending: Ending{ReasonRevoked, "out"}}
	ann.guest.channel.Message(append(goodbye.encode(new(wire.Writer)), 0xff, 0xff))
	if _, why := ann.Status(k.clock(ann)); why == nil || *why != goodbye.ending {
		t.Errorf("a goodbye with a later field gives %v", why)
	}
}
