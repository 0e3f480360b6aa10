package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sametick/sametick/internal/certificate"
)

const (
	letsEncrypt = "https://acme-v02.api.letsencrypt.org/directory"
	httpsPort   = 443
)

// domainName ends in no number, as an IP address would.
var domainName = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`)

// tlsFlags say where serve gets its certificate.
type tlsFlags struct {
	TLSCert   string   `env:"SAMETICK_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"A certificate chain in PEM, to serve HTTPS. It is read again when it changes."`
	TLSKey    string   `env:"SAMETICK_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"The certificate's private key, in PEM."`
	Domain    []string `env:"SAMETICK_DOMAIN" placeholder:"NAME" help:"Get and renew a certificate for this domain by ACME, which accepts the authority's terms. Its port 443 must lead here."`
	ACMEEmail string   `env:"SAMETICK_ACME_EMAIL" name:"acme-email" placeholder:"ADDRESS" help:"A contact for the authority."`
	ACMEDir   string   `env:"SAMETICK_ACME_DIR" name:"acme-dir" placeholder:"DIR" help:"Keeps the account and the certificates. The default is sametick/acme in the user's configuration folder."`
	ACMEURL   string   `env:"SAMETICK_ACME_URL" name:"acme-url" placeholder:"URL" help:"The authority's directory. The default is Let's Encrypt's."`
	ACMECA    string   `env:"SAMETICK_ACME_CA" name:"acme-ca" placeholder:"FILE" help:"Trust the certificates in this PEM file for --acme-url, in place of the system's."`
}

func (f *tlsFlags) check() error {
	switch u, err := url.Parse(f.ACMEURL); {
	case (f.TLSCert == "") != (f.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together; give both or neither")
	case f.TLSCert != "" && len(f.Domain) > 0:
		return errors.New("--domain gets a certificate, and --tls-cert gives one; choose one of them")
	case len(f.Domain) == 0 && f.ACMEEmail+f.ACMEDir+f.ACMEURL+f.ACMECA != "":
		return errors.New("the --acme flags are for the certificate of --domain; give that too")
	case f.ACMEURL != "" && (err != nil || u.Host == "" || u.Scheme != "https"):
		return fmt.Errorf("--acme-url is %.80q; it must look like https://ca.example.com/directory", f.ACMEURL)
	}
	for i, text := range f.Domain {
		if f.Domain[i] = strings.ToLower(strings.TrimSpace(text)); !domainName.MatchString(f.Domain[i]) {
			return fmt.Errorf("--domain is %.80q; it must be a name in ASCII such as play.example.com, with no scheme, port or wildcard", text)
		}
	}
	return nil
}

// source returns nil for plain HTTP.
func (f *tlsFlags) source() (certificate.Source, error) {
	if f.TLSCert != "" {
		source, err := certificate.FromFiles(f.TLSCert, f.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert %q and --tls-key %q must be a certificate and its key, in PEM: %w", f.TLSCert, f.TLSKey, err)
		}
		return source, nil
	}
	if len(f.Domain) == 0 {
		return nil, nil
	}
	source := &certificate.ACME{Domains: f.Domain, URL: cmp.Or(f.ACMEURL, letsEncrypt), Email: f.ACMEEmail, Folder: f.ACMEDir}
	var err error
	if source.Folder == "" {
		source.Folder, err = os.UserConfigDir()
		source.Folder = filepath.Join(source.Folder, "sametick", "acme")
	}
	if err == nil {
		const private = 0o700
		err = os.MkdirAll(source.Folder, private)
	}
	if err != nil {
		return nil, fmt.Errorf("there is no folder for the certificates: %w\nName one with --acme-dir", err)
	}
	if f.ACMECA != "" {
		source.Roots, err = readRoots("--acme-ca", f.ACMECA)
	}
	return source, err
}

// config returns nil for plain HTTP.
func (f *tlsFlags) config(source certificate.Source) *tls.Config {
	if source == nil {
		return nil
	}
	// A WebSocket begins as an HTTP/1.1 upgrade.
	config := &tls.Config{GetCertificate: source.Get, NextProtos: []string{"http/1.1"}}
	if len(f.Domain) > 0 {
		config.NextProtos = append(config.NextProtos, certificate.ChallengeProtocol)
	}
	return config
}

// keep has a host wait for its certificate, and renew it while it runs. Call wait after the run.
func (f *tlsFlags) keep(source certificate.Source, h *host) (wait func()) {
	if source == nil {
		return func() {}
	}
	at := h.listener.Addr().(*net.TCPAddr)
	if len(f.Domain) > 0 {
		h.url = strings.TrimSuffix("https://"+net.JoinHostPort(f.Domain[0], strconv.Itoa(at.Port)), ":"+strconv.Itoa(httpsPort))
	}
	var keeping sync.WaitGroup
	h.prepare = func(ctx context.Context) error {
		ready, ended := make(chan struct{}), make(chan error, 1)
		keeping.Go(func() { ended <- source.Keep(ctx, at, h.log, func() { close(ready) }) })
		select {
		case <-ready:
			return nil
		case err := <-ended:
			return cmp.Or(err, errors.New("stopped before there was a certificate; the log says what held it up"))
		}
	}
	return keeping.Wait
}

func readRoots(flag, path string) (*x509.CertPool, error) {
	roots := x509.NewCertPool()
	text, err := os.ReadFile(path)
	if err == nil && !roots.AppendCertsFromPEM(text) {
		err = errors.New("it holds none")
	}
	if err != nil {
		return nil, fmt.Errorf("%s %q must be a file of certificates in PEM: %w", flag, path, err)
	}
	return roots, nil
}
