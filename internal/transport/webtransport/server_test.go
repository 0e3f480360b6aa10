package webtransport

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	"go.uber.org/goleak"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type rig struct {
	*transporttest.Host
	t      *testing.T
	server *server
	addr   string
}

func newRig(t *testing.T, offer Offer, terms transport.Terms) *rig {
	r := &rig{Host: transporttest.NewHost(t), t: t}
	terms.Loops, terms.Admit = transporttest.Loops, r.Admit
	if offer.Addr == "" {
		offer.Addr = "127.0.0.1:0"
	}
	endpoint, err := offer.Listen(terms)
	if err != nil {
		t.Fatal(err)
	}
	r.Server, r.server, r.addr = endpoint, endpoint.(*server), fmt.Sprint("127.0.0.1:", endpoint.Port())
	return r
}

func (r *rig) dial(ticket transport.Ticket) (transport.Pipe, error) {
	return Dialer{}.Dial(r.t.Context(), r.addr, r.server.Hashes(), nil, ticket)
}

// stranger does the handshake, and asks for no session.
func (r *rig) stranger() *quic.Conn {
	r.t.Helper()
	conn, err := quic.DialAddr(r.t.Context(), r.addr, clientTLS(r.server.Hashes(), nil), quicConfig())
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { hangUp(conn) })
	return conn
}

func TestContract(t *testing.T) {
	for _, portable := range []bool{false, true} {
		t.Run(fmt.Sprint("portable=", portable), func(t *testing.T) {
			transporttest.Contract(t, func(t *testing.T) (*transporttest.Host, transporttest.Dial) {
				r := newRig(t, Offer{}, transport.Terms{Portable: portable})
				return r.Host, r.dial
			})
		})
	}
}

func TestAWildcardBindAnswersBothFamilies(t *testing.T) {
	r := newRig(t, Offer{Addr: ":0"}, transport.Terms{})
	r.Exchange(r.Join(r.dial, 0))
	probe, err := net.ListenPacket("udp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6:", err)
	}
	_ = probe.Close()
	r.addr = fmt.Sprint("[::1]:", r.server.Port())
	r.Exchange(r.Join(r.dial, 1))
}

func TestARefusedOriginKeepsItsTicket(t *testing.T) {
	r := newRig(t, Offer{}, transport.Terms{Allows: func(r *http.Request) bool { return r.Header.Get("Origin") == "" }})
	peer := r.Invite(0)
	url := "https://" + r.addr + connectPath + transport.Query(peer.Ticket)
	if _, err := openSession(t.Context(), r.stranger(), url, http.Header{"Origin": {"https://other.example"}}); err == nil {
		t.Fatal("another origin's page got a session")
	}
	pipe, err := r.dial(peer.Ticket)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	peer.AwaitOpen()
	r.Exchange(peer, pipe)
}

func TestAClientTrustsOnlyTheNamedOrSignedCertificate(t *testing.T) {
	own := newRig(t, Offer{}, transport.Terms{})
	for _, hashes := range [][][]byte{nil, {make([]byte, sha256.Size)}} {
		if _, err := (Dialer{}).Dial(t.Context(), own.addr, hashes, nil, own.Invite(0).Ticket); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("with the hashes %x: %v; want a refused certificate", hashes, err)
		}
	}

	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	given := newRig(t, Offer{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &lender.TLS.Certificates[0], nil }}, transport.Terms{})
	if hashes := given.server.Hashes(); hashes != nil {
		t.Errorf("a server that was given a certificate names %x", hashes)
	}
	trust := lender.Client().Transport.(*http.Transport).TLSClientConfig
	given.Exchange(given.Join(func(ticket transport.Ticket) (transport.Pipe, error) {
		return Dialer{}.Dial(t.Context(), given.addr, nil, trust, ticket)
	}, 0))
}

func TestOwnCertificatesAreAlwaysFitForABrowserToPin(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	own := &ownCertificates{now: func() time.Time { return now }}
	for step := range 100 {
		granted := own.hashes()
		now = now.Add(13 * time.Hour)
		shown, err := own.get(nil)
		if err != nil {
			t.Fatal(err)
		}
		leaf, err := x509.ParseCertificate(shown.Certificate[0])
		if err != nil {
			t.Fatal(err)
		}
		hash := sha256.Sum256(leaf.Raw)
		if !slices.ContainsFunc(granted, func(h []byte) bool { return string(h) == string(hash[:]) }) {
			t.Fatalf("at %v the certificate is not one that the last grant named", now)
		}
		if leaf.PublicKey.(*ecdsa.PublicKey).Curve != elliptic.P256() || leaf.NotAfter.Sub(leaf.NotBefore) >= 14*day ||
			now.Sub(leaf.NotBefore) < day || leaf.NotAfter.Sub(now) < day || len(own.byTerm) > 2 {
			t.Fatalf("at %v it holds %d, and shows one valid from %v to %v", now, len(own.byTerm), leaf.NotBefore, leaf.NotAfter)
		}
		if step == 50 { // a server that nobody joins for a year
			now = now.Add(365 * day)
		}
	}
}

func TestARenewalDropsNobody(t *testing.T) {
	r := newRig(t, Offer{}, transport.Terms{})
	before := r.server.Hashes()
	peer, pipe := r.Join(r.dial, 0)
	r.server.own.mu.Lock()
	r.server.own.now = func() time.Time { return time.Now().Add(3 * term) }
	r.server.own.mu.Unlock()
	if _, err := (Dialer{}).Dial(t.Context(), r.addr, before, nil, r.Invite(0).Ticket); err == nil {
		t.Error("the server still shows a certificate of 15 days ago")
	}
	r.Exchange(r.Join(r.dial, 0))
	r.Exchange(peer, pipe)
}

// A client that has gone silent acknowledges nothing, so QUIC soon takes no more.
func TestASilentClientHoldsUpNoTick(t *testing.T) {
	r := newRig(t, Offer{}, transport.Terms{})
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	client := &quic.Transport{Conn: socket}
	to, _ := net.ResolveUDPAddr("udp", r.addr)
	connection, err := client.Dial(t.Context(), to, clientTLS(r.server.Hashes(), nil), quicConfig())
	if err != nil {
		t.Fatal(err)
	}
	silent := r.Invite(0)
	if _, err := openSession(t.Context(), connection, "https://"+r.addr+connectPath+transport.Query(silent.Ticket), nil); err != nil {
		t.Fatal(err)
	}
	silent.AwaitOpen()
	_, _ = socket.Close(), client.Close()

	full, stuck := 0, silent.Conn.(*conn)
	r.Until("the queue to stay full", func() bool {
		silent.Conn.Send(make([]byte, transport.MaxPacket))
		stuck.mu.Lock()
		defer stuck.mu.Unlock()
		if len(stuck.unsent) >= maxUnsent {
			full++
		}
		if len(stuck.unsent) > maxUnsent+lengthSize+transport.MaxPacket {
			t.Fatalf("%d bytes wait for it", len(stuck.unsent))
		}
		return full == 100
	})
	r.Exchange(r.Join(r.dial, 0))
}

func TestAFloodWaitsInABoundedQueue(t *testing.T) {
	var l loop
	flooding, quiet := &conn{}, &conn{}
	for range 10 * maxUnread {
		l.post(event{conn: flooding, packet: []byte{1}})
	}
	l.post(event{conn: quiet, packet: []byte{1}})
	l.post(event{conn: flooding})
	if len(l.inbox) != maxUnread+2 {
		t.Errorf("%d events wait; want the flood's share, the other's packet and the end", len(l.inbox))
	}
}

func TestJunkAndOversizedDatagramsAreCounted(t *testing.T) {
	r := newRig(t, Offer{}, transport.Terms{})
	peer, joined := r.Join(r.dial, 0)
	if err := joined.(*pipe).session.SendDatagram(make([]byte, transport.MaxPacket+1)); err != nil {
		t.Fatal(err)
	}
	junk, err := net.Dial("udp", r.addr)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = junk.Close() }()
	if _, err := junk.Write([]byte(strings.Repeat("junk", 20))); err != nil {
		t.Fatal(err)
	}
	r.Until("both to be counted", func() bool { return r.server.Dropped() == 2 })
	r.Exchange(peer, joined)
}

func TestStrangersAreFewAndBrief(t *testing.T) {
	t.Parallel()
	r := newRig(t, Offer{}, transport.Terms{})
	r.server.strangers.Add(fewStrangers) // so that each must prove its address
	peer, pipe := r.Join(r.dial, 0)
	stranger := r.stranger()
	r.server.strangers.Add(maxStrangers)
	if _, err := r.dial(r.Invite(0).Ticket); err == nil || !strings.Contains(err.Error(), "REFUSED") {
		t.Errorf("past the limit: %v; want a refusal", err)
	}
	r.server.strangers.Add(-fewStrangers - maxStrangers)
	ctx, cancel := context.WithTimeout(stranger.Context(), ticketPatience+transporttest.Patience)
	defer cancel()
	if <-ctx.Done(); stranger.Context().Err() == nil {
		t.Fatal("a connection without a ticket stayed")
	}
	r.Exchange(peer, pipe)
	r.Until("no stranger to be counted", func() bool { return r.server.strangers.Load() == 0 })
}
