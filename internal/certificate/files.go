// Package certificate keeps a server's TLS certificate current: from files that
// someone else renews, or from a certificate authority, by ACME.
package certificate

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// A Source gives each handshake its certificate.
type Source interface {
	// Get fits tls.Config.GetCertificate.
	Get(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// Keep renews the certificate until the context ends, for a server that answers
	// TLS at an address. It calls ready once, when there is one to show.
	Keep(ctx context.Context, at *net.TCPAddr, log *slog.Logger, ready func()) error
}

// readPeriod is how often the files are read. Their times would not do: a renewal
// may swap a symbolic link, or a whole folder.
const readPeriod = time.Second

type files struct {
	certPath, keyPath string
	cert, key         []byte // of current
	current           atomic.Pointer[tls.Certificate]
}

// FromFiles reads a chain and its key, in PEM.
func FromFiles(certPath, keyPath string) (Source, error) {
	f := &files{certPath: certPath, keyPath: keyPath}
	_, err := f.read()
	return f, err
}

// read keeps the current certificate unless the files hold a good one.
func (f *files) read() (changed bool, err error) {
	cert, certErr := os.ReadFile(f.certPath)
	key, keyErr := os.ReadFile(f.keyPath)
	if err := errors.Join(certErr, keyErr); err != nil {
		return false, err
	}
	if f.cert != nil && bytes.Equal(cert, f.cert) && bytes.Equal(key, f.key) {
		return false, nil
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return false, err
	}
	f.cert, f.key = cert, key
	f.current.Store(&pair)
	return true, nil
}

func (f *files) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.current.Load(), nil }

func (f *files) Keep(ctx context.Context, _ *net.TCPAddr, log *slog.Logger, ready func()) error {
	ready()
	ticker := time.NewTicker(readPeriod)
	defer ticker.Stop()
	for failures := 0; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		changed, err := f.read()
		if changed {
			log.Info("the certificate was reloaded", "file", f.certPath)
		}
		if failures++; err == nil {
			failures = 0
		} else if failures == 2 { // the first may have come between a renewal's two writes
			log.Error("the certificate's files cannot be used, so the last good one stays", "file", f.certPath, "error", err)
		}
	}
}
