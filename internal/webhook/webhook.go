// Package webhook posts and verifies JSON as the Standard Webhooks specification
// describes. No error of it repeats a secret, or a URL, which may hold one.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// secretPrefix marks a secret that is written in base64.
	secretPrefix = "whsec_"
	// maxAge is how far a post's time may be from its receiver's clock. It bounds a replay.
	maxAge = 5 * time.Minute
	// maxPost is in bytes. JSON spells out each key, so it can be many times a report's 64 KiB.
	maxPost   = 8 << 20
	maxAnswer = 16 << 10

	idHeader, timestampHeader, signatureHeader = "Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"
)

// Names are what errors call the two settings: a command's flags, or a program's options.
type Names struct{ URL, Secret string }

var described = Names{URL: "the report URL", Secret: "a report secret"}

// Check says what is wrong with an address and a secret. Both may be left out.
func (n Names) Check(address, secret string) error {
	switch u, err := url.Parse(address); {
	case address == "" && secret != "":
		return fmt.Errorf("%s signs what goes to %s; give that too", n.Secret, n.URL)
	case address != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		return fmt.Errorf("%s must look like https://example.com/reports", n.URL)
	}
	_, err := n.keyOf(secret)
	return err
}

func (n Names) keyOf(secret string) ([]byte, error) {
	encoded, ok := strings.CutPrefix(secret, secretPrefix)
	if !ok {
		return []byte(secret), nil
	}
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(key) == 0 {
		return nil, fmt.Errorf("%s that starts with %s must go on in base64", n.Secret, secretPrefix)
	}
	return key, nil
}

// Sender posts to one address.
type Sender struct {
	address string
	key     []byte
	client  http.Client
}

// NewSender returns nil if there is no address. Without a secret, its posts are not signed.
func NewSender(address, secret string) (*Sender, error) {
	if err := described.Check(address, secret); err != nil || address == "" {
		return nil, err
	}
	key, err := described.keyOf(secret)
	// A redirect would turn the POST into a GET, whose success would lose the report.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Sender{address, key, http.Client{CheckRedirect: stay}}, err
}

// Post makes one attempt, which fails unless it is answered with 2xx.
func (s *Sender) Post(ctx context.Context, id string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request.Close = true // reports are rare, and an idle connection would outlive the server
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(idHeader, id)
	request.Header.Set(timestampHeader, timestamp)
	if len(s.key) > 0 {
		request.Header.Set(signatureHeader, signature(s.key, id, timestamp, body))
	}
	response, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	} else if err != nil {
		return err
	}
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer)
	if _ = response.Body.Close(); response.StatusCode/100 != 2 {
		return fmt.Errorf("the endpoint answered %d", response.StatusCode)
	}
	return nil
}

func signature(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// Verify returns a post's body, if that was signed with the secret within five minutes of now.
func Verify(post *http.Request, secret string) ([]byte, error) {
	key, err := described.keyOf(secret)
	if err != nil {
		return nil, err
	}
	timestamp, signatures := post.Header.Get(timestampHeader), strings.Fields(post.Header.Get(signatureHeader))
	switch seconds, err := strconv.ParseInt(timestamp, 10, 64); {
	case len(key) == 0:
		return nil, errors.New("the report secret is empty, so anyone could sign; give the server's")
	case len(signatures) == 0:
		return nil, errors.New("the post is not signed; give the server a report secret")
	case err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxAge:
		return nil, fmt.Errorf("%s is %.24q; it must be within %v of this machine's clock", timestampHeader, timestamp, maxAge)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, post.Body, maxPost))
	if err != nil {
		return nil, fmt.Errorf("the post must have a body of up to %d bytes: %w", maxPost, err)
	}
	wanted := []byte(signature(key, post.Header.Get(idHeader), timestamp, body))
	if !slices.ContainsFunc(signatures, func(given string) bool { return hmac.Equal([]byte(given), wanted) }) {
		return nil, errors.New("the signature is wrong: the post was altered, or its server has another secret")
	}
	return body, nil
}
