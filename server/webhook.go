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
	"strconv"
	"strings"
	"time"
)

// secretPrefix marks a secret that is written in base64.
const secretPrefix = "whsec_"

// webhook posts reports as the Standard Webhooks specification describes.
func webhook(address, secret string) (func(context.Context, Report) error, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the report URL must look like https://example.com/reports")
	}
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, secretPrefix); ok {
		var err error
		if key, err = base64.StdEncoding.DecodeString(encoded); err != nil || len(key) == 0 {
			return nil, fmt.Errorf("a report secret that starts with %s must go on in base64", secretPrefix)
		}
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
	request.Header.Set("Webhook-Id", report.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	if len(key) > 0 {
		mac := hmac.New(sha256.New, key)
		mac.Write(append([]byte(report.ID+"."+timestamp+"."), body...))
		request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	return request, nil
}
