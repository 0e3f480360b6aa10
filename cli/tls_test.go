package cli_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/server"
)

// newCertificate returns one for 127.0.0.1 and its key, in PEM, and a client that trusts no other.
func newCertificate(t *testing.T) (cert, key string, web *http.Client) {
	secret, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, secret.Public(), secret)
	encoded, err := x509.MarshalPKCS8PrivateKey(secret)
	if err := errors.Join(keyErr, signErr, err); err != nil {
		t.Fatal(err)
	}
	cert, key = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(cert))
	return cert, key, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func TestRenewedFilesAreServedAndDropNobody(t *testing.T) {
	t.Parallel()
	cert, key, trustsOld := newCertificate(t)
	certFile, keyFile := writeFile(t, "cert.pem", cert), writeFile(t, "key.pem", key)
	c, url := serve(t, cli.Options{}, "serve", "--tls-cert", certFile, "--tls-key", keyFile)
	join := func(web *http.Client, transport client.Transport) *client.Session {
		return connect(t, client.Options{URLs: []string{url}, HTTPClient: web, Transport: transport, Dialer: webtransport.Dialer()})
	}
	renew := func(file, text, logged string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c.until("the log", func() bool { return strings.Contains(c.log.String(), logged) })
	}
	cert, key, trustsNew := newCertificate(t)
	renew(certFile, cert, "the last good one stays")
	early := []*client.Session{join(trustsOld, client.WebSocket), join(trustsOld, client.WebTransport)}
	renew(keyFile, key, "was reloaded")
	join(trustsNew, client.WebTransport)
	for _, session := range early {
		c.until("the third player to be seen", func() bool { session.Frame(); return len(session.Players()) == 3 })
	}
}

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	t.Parallel()
	options := cli.Options{Authenticate: func(r *http.Request, _ string) (server.Identity, error) {
		address, _, err := net.SplitHostPort(r.RemoteAddr)
		return server.Identity{Name: address + " at " + r.Host}, err
	}}
	for trusted, believed := range map[string]bool{"10.0.0.0/8,127.0.0.1": true, "10.0.0.0/8": false} {
		_, address := serve(t, options, "serve", "--trusted-proxies", trusted, "--origins", "https://portal.test")
		inner, _ := url.Parse(address)
		front := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(inner)
			r.Out.Header.Set("X-Forwarded-For", "192.0.2.1")
			r.Out.Header.Set("X-Forwarded-Host", "play.test")
		}, Transport: &http.Transport{DisableKeepAlives: true}})
		t.Cleanup(front.Close)
		want := "127.0.0.1 at " + inner.Host
		if believed {
			want = "192.0.2.1 at play.test"
		}
		for _, transport := range []client.Transport{client.WebSocket, client.WebTransport} {
			session := connect(t, client.Options{URLs: []string{front.URL}, HTTPClient: front.Client(), Transport: transport, Dialer: webtransport.Dialer()})
			if got := session.Players()[0].Name; got != want {
				t.Errorf("trusting %s, the player is %s; want %s", trusted, got, want)
			}
		}
		status, _ := request(t, http.MethodPost, address+"/join", "{}", "Origin", "https://play.test", "X-Forwarded-Host", "play.test")
		if (status != http.StatusForbidden) != believed {
			t.Errorf("trusting %s, the server's own page got %d", trusted, status)
		}
	}
}

func TestServeRefusesTLSAndPortFlagsThatCannotWork(t *testing.T) {
	// Whatever a faulty check lets through finds only this authority.
	authority := httptest.NewTLSServer(http.NotFoundHandler())
	defer authority.Close()
	acme := fmt.Sprintf("--acme-url=%s --acme-dir=%s ", authority.URL, t.TempDir())
	for flags, want := range map[string]string{
		acme:                                "--domain; give that too",
		acme + "--domain=https://play.test": "no scheme",
		acme + "--domain=play.test,*.test":  `"*.test"`,
		acme + "--domain=127.0.0.1":         "must be a name",
		acme + "--domain=play.test --tls-cert=a --tls-key=b":                       "choose one",
		acme + "--domain=play.test --acme-url=http" + authority.URL[len("https"):]: "--acme-url is",
		"--trusted-proxies=localhost":                                              "--trusted-proxies",
		"--webtransport-addr=7351":                                                 "--webtransport-addr",
	} {
		start(t, cli.Options{}, strings.Fields("serve --addr=127.0.0.1:0 "+flags)...).wantFailure(2, want)
	}
	file := writeFile(t, "file", "")
	for flag, want := range map[string]string{"--acme-dir": "Name one with --acme-dir", "--acme-ca": "it holds none"} {
		start(t, cli.Options{}, append(strings.Fields("serve --addr=127.0.0.1:0 --domain=play.test "+acme), flag, file)...).wantFailure(1, want)
	}
}

func TestABusyWebTransportPortIsNamed(t *testing.T) {
	busy, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	addr := busy.LocalAddr().String()
	start(t, cli.Options{}, "serve", "--addr", "127.0.0.1:0", "--webtransport-addr", addr).wantFailure(1, addr, "--webtransport-addr")
}

func TestTheLogNamesTheWebTransportPortThatPlayersAreGiven(t *testing.T) {
	c, url := serve(t, cli.Options{}, "serve")
	_, answer := request(t, http.MethodPost, url+"/join", `{"protocol":1}`)
	var grant struct{ WebTransport struct{ Port int } }
	if err := json.Unmarshal([]byte(answer), &grant); err != nil || grant.WebTransport.Port == 0 {
		t.Fatalf("a join gave %s", answer)
	}
	want := fmt.Sprintf(`"webtransport":"127.0.0.1:%d"`, grant.WebTransport.Port)
	c.until(want, func() bool { return strings.Contains(c.log.String(), want) })
}
