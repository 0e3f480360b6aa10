package webtransport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"maps"
	"sync"
	"time"
)

const (
	// term is how long one certificate is shown. It is valid for clockError more
	// at each end, and browsers pin none that is valid for over 14 days.
	term       = 5 * 24 * time.Hour
	clockError = 4 * 24 * time.Hour
)

// ownCertificates are self-signed, one for each term, and made when first needed.
// A connection is asked for none after its handshake, so a change drops nobody.
type ownCertificates struct {
	mu     sync.Mutex
	now    func() time.Time
	byTerm map[int64]*tls.Certificate // by the Unix time at which it starts
}

func (o *ownCertificates) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.at(o.now())
}

// hashes has the next term's too, since that may start between a grant and its handshake.
func (o *ownCertificates) hashes() (hashes [][]byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := o.now()
	for _, moment := range []time.Time{now, now.Add(term)} {
		if certificate, err := o.at(moment); err == nil { // otherwise its handshakes fail too, and clients fall back
			hash := sha256.Sum256(certificate.Certificate[0])
			hashes = append(hashes, hash[:])
		}
	}
	return hashes
}

// at needs the lock held.
func (o *ownCertificates) at(moment time.Time) (*tls.Certificate, error) {
	start := moment.Truncate(term)
	if certificate, ok := o.byTerm[start.Unix()]; ok {
		return certificate, nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "sametick"}, NotBefore: start.Add(-clockError), NotAfter: start.Add(term + clockError),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	if o.byTerm == nil {
		o.byTerm = map[int64]*tls.Certificate{}
	}
	maps.DeleteFunc(o.byTerm, func(old int64, _ *tls.Certificate) bool { return old < start.Add(-term).Unix() })
	o.byTerm[start.Unix()] = &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
	return o.byTerm[start.Unix()], nil
}
