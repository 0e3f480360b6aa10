package udp

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/sametick/sametick/internal/transport"
)

// These datagrams are a release's, so they never change.
const (
	releasedHello   = "0101ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d5994cbb8db068b81b9d2fe0572bc07be0ea68e4746e4273a61183409e31386b28a"
	releasedWelcome = "02cc077cfcd79d391e8dfd2203d4e9738f2297ed5d7fc0d2554816664ea985421a5e472bc35e1dd07715fa5652dd8b6175673ec7bf"
	releasedUp      = "040100020000d77bd4cd3a9ff2f3666bf79a12c101c0e6a2"
	releasedDown    = "0400006fb67c1ef27640c2a5684eb0a3da14f285c8c390"
)

func TestTheReleasesDatagramsAreUnderstood(t *testing.T) {
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	unhex := func(text string) []byte {
		raw, err := hex.DecodeString(text)
		ok(err)
		return raw
	}
	key, err := cipherSuite().GenerateKeypair(bytes.NewReader(bytes.Repeat([]byte{1}, keySize)))
	ok(err)
	client := &initiator{config: noiseConfig(), ticket: transport.Ticket{1, 2, 3}}
	client.config.Initiator, client.config.PeerStatic, client.config.Random = true, key.Public, bytes.NewReader(bytes.Repeat([]byte{2}, keySize))
	ok(client.start())
	if r, read := readHello(key, unhex(releasedHello)); !read || r.ticket != client.ticket || !bytes.Equal(client.hello, unhex(releasedHello)) {
		t.Errorf("the stored hello gives the ticket %x, and today's is %x", r.ticket, client.hello)
	}
	s, id, err := client.finish(unhex(releasedWelcome))
	ok(err)
	if up := s.sealer.seal(make([]byte, 0, readSize), kindData, id[:], []byte("up")); id != makeID(1, 2) || !bytes.Equal(up, unhex(releasedUp)) {
		t.Errorf("connection %x sends %x", id, up)
	}
	if body, _, _ := s.opener.open(unhex(releasedDown), downHeaderSize); string(body) != "down" {
		t.Errorf("the stored datagram holds %q", body)
	}
}
