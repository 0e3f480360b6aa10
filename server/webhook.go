package server

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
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
	// maxPostAge is how far a post's time may be from its receiver's clock. It bounds a replay.
	maxPostAge = 5 * time.Minute
	// maxPost is in bytes. JSON spells out each key, so it can be many times a report's 64 KiB.
	maxPost = 8 << 20

	idHeader, timestampHeader, signatureHeader = "Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"
)

// webhook posts reports as the Standard Webhooks specification describes.
func webhook(address, secret string) (func(context.Context, Report) error, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the report URL must look like https://example.com/reports")
	}
	key, err := keyOf(secret)
	if err != nil {
		return nil, err
	}
	// A redirect would turn the POST into a GET, whose success would lose the report.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, report Report) error {
		request, err := signed(ctx, address, key, report)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return failure.Err // without the URL, which may hold a secret
		} else if err != nil {
			return err
		}
		_, _ = io.CopyN(io.Discard, response.Body, maxRequest)
		if _ = response.Body.Close(); response.StatusCode/100 != 2 {
			return fmt.Errorf("the endpoint answered %d", response.StatusCode)
		}
		return nil
	}, nil
}

func signed(ctx context.Context, address string, key []byte, report Report) (*http.Request, error) {
	body, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request.Close = true // reports are rare, and an idle connection would outlive the server
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(idHeader, report.ID)
	request.Header.Set(timestampHeader, timestamp)
	if len(key) > 0 {
		request.Header.Set(signatureHeader, signature(key, report.ID, timestamp, body))
	}
	return request, nil
}

func keyOf(secret string) ([]byte, error) {
	encoded, ok := strings.CutPrefix(secret, secretPrefix)
	if !ok {
		return []byte(secret), nil
	}
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(key) == 0 {
		return nil, fmt.Errorf("a report secret that starts with %s must go on in base64", secretPrefix)
	}
	return key, nil
}

func signature(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// VerifyReport is for the backend at a server's ReportURL. It reads a post's body,
// and returns the report if that was signed with the secret within five minutes of
// now. A report may come twice, so the caller takes each ID once.
func VerifyReport(post *http.Request, secret string) (Report, error) {
	key, err := keyOf(secret)
	if err != nil {
		return Report{}, err
	}
	timestamp, signatures := post.Header.Get(timestampHeader), strings.Fields(post.Header.Get(signatureHeader))
	switch seconds, err := strconv.ParseInt(timestamp, 10, 64); {
	case len(key) == 0:
		return Report{}, errors.New("the report secret is empty, so anyone could sign; give the server's")
	case len(signatures) == 0:
		return Report{}, errors.New("the post is not signed; give the server a report secret")
	case err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxPostAge:
		return Report{}, fmt.Errorf("%s is %.24q; it must be within %v of this machine's clock", timestampHeader, timestamp, maxPostAge)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, post.Body, maxPost))
	if err != nil {
		return Report{}, fmt.Errorf("the post must have a body of up to %d bytes: %w", maxPost, err)
	}
	wanted := []byte(signature(key, post.Header.Get(idHeader), timestamp, body))
	if !slices.ContainsFunc(signatures, func(given string) bool { return hmac.Equal([]byte(given), wanted) }) {
		return Report{}, errors.New("the signature is wrong: the post was altered, or its server has another secret")
	}
	var report Report
	if err := json.Unmarshal(body, &report); err != nil || report.ID == "" {
		return Report{}, errors.New("the post is signed, but its body is not a report")
	}
	return report, nil
}
