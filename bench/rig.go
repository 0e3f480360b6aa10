package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The files in a rig's folder.
const (
	engineProgram   = "sametick"
	floorProgram    = "floor"
	bigRoomsProgram = "bigrooms"
	agesProgram     = "ages"
	certFile        = "cert.pem"
	keyFile         = "key.pem"
)

// A rig is what the cases run with.
type rig struct {
	root, folder string // the module's; a temporary one
	// peer is the path of the peer's script, or empty.
	peer             string
	warmUp, duration time.Duration
}

// newRig builds the programs, from the module that holds the working folder.
func newRig(ctx context.Context, peerFolder string, duration time.Duration) (*rig, error) {
	r := &rig{warmUp: warmUp, duration: duration}
	root, err := r.goTool(ctx, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	r.root = strings.TrimSpace(root)
	if r.peer, err = findPeer(peerFolder); err != nil {
		return nil, err
	}
	if r.folder, err = os.MkdirTemp("", "sametick-bench"); err != nil {
		return nil, err
	}
	_, err = r.goTool(ctx, "build", "-o", r.folder, "./cmd/sametick", "./bench/floor", "./bench/bigrooms", "./bench/ages")
	if err = errors.Join(err, r.writeCertificate()); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) close() error { return os.RemoveAll(r.folder) }

func (r *rig) goTool(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = r.root
	var log strings.Builder
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, log.String())
	}
	return string(out), nil
}

// writeCertificate borrows httptest's, which is good for 127.0.0.1.
func (r *rig) writeCertificate() error {
	const private = 0o600
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	return errors.Join(err,
		os.WriteFile(r.path(certFile), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), private),
		os.WriteFile(r.path(keyFile), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), private))
}
