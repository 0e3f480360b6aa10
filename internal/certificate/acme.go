package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/caddyserver/certmagic"
	"go.uber.org/zap"
)

// ChallengeProtocol must be among the server's tls.Config.NextProtos, for ACME.
const ChallengeProtocol = "acme-tls/1"

// arrivalPeriod is how often a server that has no certificate yet looks for it.
const arrivalPeriod = 50 * time.Millisecond

// ACME is a Source that proves its domains by TLS-ALPN-01, on the server's own port.
type ACME struct {
	// Domains are in lower case. The first is for a client that names none.
	Domains []string
	// URL is the authority's directory, and Roots, if set, are trusted for it.
	URL   string
	Roots *x509.CertPool
	Email string
	// Folder keeps the account, the certificates and their keys between runs.
	Folder string
	// CheckEvery is how often to look for a renewal that is due. The default is ten minutes.
	CheckEvery time.Duration

	config atomic.Pointer[certmagic.Config]
}

// Get also answers the authority's challenges. No handshake starts an order.
func (a *ACME) Get(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	config := a.config.Load()
	if config == nil {
		return nil, errors.New("there is no certificate yet")
	}
	return config.GetCertificate(hello)
}

// Keep tries again after a failure, ever more slowly, and logs each.
func (a *ACME) Keep(ctx context.Context, at *net.TCPAddr, log *slog.Logger, ready func()) error {
	logger := zap.New(zapToSlog{log})
	cache := certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert:   func(certmagic.Certificate) (*certmagic.Config, error) { return a.config.Load(), nil },
		RenewCheckInterval: a.CheckEvery, Logger: logger,
	})
	defer cache.Stop()
	config := certmagic.New(cache, certmagic.Config{
		Storage: &certmagic.FileStorage{Path: a.Folder}, DefaultServerName: a.Domains[0], Logger: logger,
	})
	// It finds this address taken, and so leaves the challenge to Get.
	issuer := certmagic.ACMEIssuer{
		CA: a.URL, TrustedRoots: a.Roots, Email: a.Email, Agreed: true, Logger: logger,
		DisableHTTPChallenge: true, AltTLSALPNPort: at.Port,
	}
	if !at.IP.IsUnspecified() {
		issuer.ListenHost = at.IP.String()
	}
	config.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(config, issuer)}
	a.config.Store(config)
	if err := config.ManageAsync(ctx, a.Domains); err != nil {
		return err
	}
	missing := func(domain string) bool { return len(cache.AllMatchingCertificates(domain)) == 0 }
	for slices.ContainsFunc(a.Domains, missing) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(arrivalPeriod):
		}
	}
	ready()
	<-ctx.Done()
	return nil
}
