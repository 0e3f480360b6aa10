package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
)

const (
	// udpPatience is how long UDP or WebTransport is tried before WebSocket, when either will do.
	udpPatience = 1500 * time.Millisecond
	// hastyPatience is how long an answer may take, while another server is left to ask.
	hastyPatience = 2 * time.Second
	maxAnswer     = 64 << 10
)

// joiner does the join step and dials. One attempt at a time uses it.
type joiner struct {
	urls      []*url.URL // of the join step; once a seat is held, only those that can resume it
	transport Transport
	dialer    transport.Dialer // of WebTransport, or nil
	http      *http.Client
}

func newJoiner(o Options) (joiner, error) {
	j := joiner{transport: o.Transport, http: cmp.Or(o.HTTPClient, http.DefaultClient)}
	if o.Transport != "" && o.Transport != UDP && o.Transport != WebSocket && o.Transport != WebTransport {
		return j, fmt.Errorf("connect: unknown transport %q; choose from %s, %s, %s", o.Transport, UDP, WebSocket, WebTransport)
	}
	if j.dialer, _ = o.Dialer.(transport.Dialer); j.dialer == nil && (o.Transport == WebTransport || o.Dialer != nil) {
		return j, errors.New("connect: WebTransport needs Options.Dialer, from package client/webtransport")
	}
	if runtime.GOOS == "js" && j.transport == "" {
		j.transport = WebSocket
	}
	if len(o.URLs) == 0 {
		o.URLs = []string{DefaultURL}
	}
	for _, address := range o.URLs {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return j, fmt.Errorf("connect: %q is not a server's address; it must look like %s", address, DefaultURL)
		}
		j.urls = append(j.urls, parsed.JoinPath("join"))
	}
	return j, nil
}

// connect returns a connection to the first server that answers. Its error is a
// *seats.Refusal if one said no.
func (j *joiner) connect(ctx context.Context, request seats.Request) (grant seats.Grant, pipe transport.Pipe, lossy bool, err error) {
	// A resume is tried again as a whole, so it asks nobody twice.
	address, err := j.inTurn(ctx, request.Resume == "", func(ctx context.Context, address *url.URL) (err error) {
		grant, err = j.join(ctx, address, request)
		return err
	})
	if err != nil {
		return grant, nil, false, err
	}
	j.urls = []*url.URL{address}
	for _, node := range grant.Nodes {
		if other, err := url.Parse(node); err == nil && node != address.String() {
			j.urls = append(j.urls, other)
		}
	}
	attempt, cancel := context.WithTimeout(ctx, session.AttemptTimeout)
	defer cancel()
	pipe, lossy, err = j.dial(attempt, address, request, &grant)
	return grant, pipe, lossy, err
}

// inTurn asks until a server answers, or refuses for good. One that is slow is passed over while
// others are left. With again set, it has the whole time once those have failed.
func (j *joiner) inTurn(ctx context.Context, again bool, ask func(context.Context, *url.URL) error) (address *url.URL, err error) {
	queue := slices.Clone(j.urls)
	for i := 0; i < len(queue); i++ {
		patience, hasty := session.AttemptTimeout, i < len(j.urls)-1
		if address = queue[i]; hasty {
			patience = hastyPatience
		}
		asking, cancel := context.WithTimeout(ctx, patience)
		if err = ask(asking, address); again && hasty && asking.Err() != nil {
			queue = append(queue, address)
		}
		cancel()
		if refusal, ok := errors.AsType[*seats.Refusal](err); err == nil || ok && refusal.Code != seats.CodeUnavailable {
			break
		}
	}
	return address, err
}

func (j *joiner) join(ctx context.Context, address *url.URL, request seats.Request) (grant seats.Grant, err error) {
	err = j.post(ctx, address, request, maxAnswer, &grant, func() bool { return grant.Ticket != "" })
	return grant, err
}

// post reads an answer of up to limit bytes, which complete tells from any other server's.
func (j *joiner) post(ctx context.Context, address *url.URL, request any, limit int64, result any, complete func() bool) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Close = true // one request a connection; an idle one would only hold the server's memory
	response, err := j.http.Do(post)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer := json.NewDecoder(io.LimitReader(response.Body, limit))
	var refusal seats.Refusal
	switch {
	case response.StatusCode == http.StatusOK && answer.Decode(result) == nil && complete():
		return nil
	case response.StatusCode != http.StatusOK && answer.Decode(&refusal) == nil && refusal.Code != "":
		return &refusal
	}
	return fmt.Errorf("%s answered %q, and not as a Sametick server does", address, response.Status)
}

func (j *joiner) dial(ctx context.Context, address *url.URL, request seats.Request, grant *seats.Grant) (pipe transport.Pipe, lossy bool, err error) {
	ticket, err := seats.ParseTicket(grant.Ticket)
	if err != nil {
		return nil, false, err
	}
	if j.transport != WebSocket {
		patient := ctx
		if j.transport == "" {
			var cancel context.CancelFunc
			patient, cancel = context.WithTimeout(ctx, udpPatience)
			defer cancel()
		}
		if pipe, err = j.dialDatagrams(patient, address.Hostname(), grant, ticket); err == nil || j.transport != "" {
			return pipe, true, err
		}
		if !errors.Is(err, errNotOffered) {
			// The handshake may have spent the ticket, so the same seat is asked for another.
			request.Resume, request.Link = grant.Resume, grant.Link
			if *grant, err = j.join(ctx, address, request); err != nil {
				return nil, false, err
			}
			grant.UDP, grant.WebTransport = nil, nil
			return j.dial(ctx, address, request, grant)
		}
	}
	target, err := address.Parse(grant.WebSocket)
	if err == nil {
		target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
		pipe, err = websocket.Dial(ctx, target.String(), ticket, j.http)
	}
	return pipe, false, err
}

// transportOf names the one that dial takes for a connection that is lossy, or is not.
func (j *joiner) transportOf(lossy bool) Transport {
	switch {
	case !lossy:
		return WebSocket
	case j.dialer == nil || j.transport == UDP:
		return UDP
	}
	return WebTransport
}

var errNotOffered = errors.New("the server does not offer")

// dialDatagrams dials UDP, or WebTransport in its place.
func (j *joiner) dialDatagrams(ctx context.Context, host string, grant *seats.Grant, ticket transport.Ticket) (transport.Pipe, error) {
	if j.transportOf(true) == UDP {
		if grant.UDP == nil {
			return nil, fmt.Errorf("%w UDP", errNotOffered)
		}
		return udp.Dial(ctx, net.JoinHostPort(cmp.Or(grant.UDP.Host, host), strconv.Itoa(grant.UDP.Port)), grant.UDP.Key, ticket)
	}
	offer := grant.WebTransport
	if offer == nil {
		return nil, fmt.Errorf("%w WebTransport", errNotOffered)
	}
	var trust *tls.Config
	if web, ok := j.http.Transport.(*http.Transport); ok {
		trust = web.TLSClientConfig
	}
	return j.dialer.Dial(ctx, net.JoinHostPort(cmp.Or(offer.Host, host), strconv.Itoa(offer.Port)), offer.Hashes, trust, ticket)
}
