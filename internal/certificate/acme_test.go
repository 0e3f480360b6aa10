package certificate_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/internal/certificate"
	"github.com/sametick/sametick/room"
)

const patience = time.Minute

// authority is Pebble, on loopback. Its name server gives 127.0.0.1 for every name.
type authority struct {
	*httptest.Server
	// roots are for the certificates that it issues.
	roots  *x509.CertPool
	orders atomic.Int64
}

func startAuthority(t *testing.T, challengePort int, validity time.Duration) *authority {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	names := listen(t)
	go func() { _ = dns.ActivateAndServe(names, nil, dns.HandlerFunc(answerLoopback)) }()
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	signer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: uint64(validity.Seconds())}})
	validator := va.New(quiet, challengePort, challengePort, false, names.Addr().String(), store)
	front := wfe.New(quiet, store, validator, signer, []string{"pebble.test"}, false, false, 0, 0)
	routes := front.Handler()
	a := &authority{roots: x509.NewCertPool()}
	a.roots.AddCert(signer.GetRootCert(0).Cert)
	a.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/order-plz" {
			a.orders.Add(1)
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(a.Close)
	return a
}

func answerLoopback(w dns.ResponseWriter, query *dns.Msg) {
	reply := new(dns.Msg).SetReply(query)
	if asked := query.Question[0]; asked.Qtype == dns.TypeA {
		reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: asked.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
	}
	_ = w.WriteMsg(reply)
}

func listen(t *testing.T) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l
}

func portOf(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

type field struct{}

func (*field) Config() room.Config { return room.Config{} }

// serving is a run of the command serve, whose streams are files.
type serving struct {
	out, log string
	stop     func() (status int)
}

func (a *authority) serve(t *testing.T, addr, folder string) serving {
	s := serving{out: filepath.Join(t.TempDir(), "out"), log: filepath.Join(t.TempDir(), "log")}
	trust := filepath.Join(t.TempDir(), "ca.pem")
	out, outErr := os.Create(s.out)
	logs, logErr := os.Create(s.log)
	err := os.WriteFile(trust, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.Certificate().Raw}), 0o600)
	if err := errors.Join(outErr, logErr, err); err != nil {
		t.Fatal(err)
	}
	options := cli.Options{Games: []cli.Game{{Name: "field", New: func() room.Game { return &field{} }}}, Stdout: out, Stderr: logs}
	ctx, cancel := context.WithCancel(t.Context())
	status := make(chan int)
	go func() {
		defer out.Close()
		defer logs.Close()
		status <- cli.Run(ctx, options, []string{
			"serve", "--json", "--addr", addr, "--webtransport-addr", "127.0.0.1:0", "--domain", "Localhost,play.test",
			"--acme-url", a.URL + wfe.DirectoryPath, "--acme-ca", trust, "--acme-dir", folder, "--acme-email", "ops@play.test",
		})
	}()
	s.stop = sync.OnceValue(func() int { cancel(); return <-status })
	t.Cleanup(func() {
		if s.stop(); t.Failed() {
			t.Log(read(s.log))
		}
	})
	return s
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// shown returns the serial number of a certificate that is good for the name.
func (a *authority) shown(addr, name string) (string, error) {
	conn, err := tls.Dial("tcp", addr, &tls.Config{RootCAs: a.roots, ServerName: name})
	if err != nil {
		return "", err
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0].SerialNumber.String(), nil
}

func TestServeGetsItsCertificatesAndKeepsThemForTheNextRun(t *testing.T) {
	free, folder := listen(t), t.TempDir()
	a, addr := startAuthority(t, portOf(free), 90*24*time.Hour), free.Addr().String()
	free.Close()
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: a.roots}}}
	for run := range 2 {
		s := a.serve(t, addr, folder)
		var listening struct{ URL string }
		until(t, "the greeting", func() bool { return json.Unmarshal([]byte(read(s.out)), &listening) == nil })
		for _, transport := range []client.Transport{client.WebSocket, client.WebTransport} {
			session, err := client.Connect(t.Context(), client.Options{URLs: []string{listening.URL}, HTTPClient: web, Transport: transport, Dialer: webtransport.Dialer()})
			if err != nil {
				t.Fatal(err)
			}
			session.Leave()
		}
		for name, want := range map[string]bool{"play.test": true, "other.test": false} {
			if _, err := a.shown(addr, name); (err == nil) != want {
				t.Errorf("asking for %s gave %v", name, err)
			}
		}
		if status := s.stop(); status != 0 || a.orders.Load() != 2 {
			t.Fatalf("after run %d, the status is %d, and there were %d orders for two domains", run, status, a.orders.Load())
		}
	}
}

func TestServeLogsAFailedChallengeAndNeverSaysThatItIsReady(t *testing.T) {
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	defer elsewhere.Close()
	s := startAuthority(t, portOf(elsewhere.Listener), time.Hour).serve(t, "127.0.0.1:0", t.TempDir())
	until(t, "the error", func() bool { return strings.Contains(read(s.log), `"level":"ERROR","msg":"ACME: will retry"`) })
	if status := s.stop(); status != 1 || strings.Contains(read(s.out), "listening") || !strings.Contains(read(s.log), "for the tls-alpn-01 challenge") {
		t.Errorf("the status is %d, after %s", status, read(s.out))
	}
}

func TestACertificateIsRenewedWhileItIsServed(t *testing.T) {
	l := listen(t)
	a := startAuthority(t, portOf(l), 4*time.Second)
	source := &certificate.ACME{
		Domains: []string{"play.test"}, URL: a.URL + wfe.DirectoryPath, Roots: x509.NewCertPool(), Folder: t.TempDir(), CheckEvery: 250 * time.Millisecond,
	}
	source.Roots.AddCert(a.Certificate())
	web := &http.Server{ErrorLog: log.New(io.Discard, "", 0)}
	go func() {
		_ = web.Serve(tls.NewListener(l, &tls.Config{GetCertificate: source.Get, NextProtos: []string{certificate.ChallengeProtocol}}))
	}()
	ctx, cancel := context.WithCancel(t.Context())
	kept := make(chan error)
	go func() { kept <- source.Keep(ctx, l.Addr().(*net.TCPAddr), slog.New(slog.DiscardHandler), func() {}) }()
	serials := map[string]bool{}
	until(t, "a second certificate", func() bool {
		if serial, err := a.shown(l.Addr().String(), "play.test"); err == nil {
			serials[serial] = true
		}
		return len(serials) == 2
	})
	if cancel(); <-kept != nil {
		t.Error("Keep failed")
	}
}
