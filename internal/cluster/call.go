package cluster

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/directory"
)

// A call is JSON sealed with AES-GCM under its receiver's key, and so is the answer, which is bound to the call's nonce.
const (
	maxCall   = 256 << 10
	maxAnswer = 16 << 20
	nonceSize = 12
	// maxSkew is how far a call's time may be from its receiver's.
	maxSkew     = time.Minute
	dialTimeout = time.Second
	lastChance  = 500 * time.Millisecond
	retryPeriod = 100 * time.Millisecond
)

// protocol is the version of the calls. A member or a kind of question that an older node can pass over needs no new one.
const protocol = 1

// ErrGone is a node that neither has a lease nor answers.
var ErrGone = errors.New("the node has gone")

type envelope struct {
	Protocol int
	Sent     time.Time
	Body     json.RawMessage
}

func newClient() *http.Client {
	const idlePerNode = 16
	return &http.Client{
		Transport:     &http.Transport{DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, MaxIdleConnsPerHost: idlePerNode, IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func sealer(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Call sends another node a question, and reads its answer. It waits no longer than
// the node's lease lasts, and only a moment for one that has none.
func (c *Cluster) Call(ctx context.Context, node directory.Node, question, answer any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if p, _ := c.peer(node.ID); p.gone() {
		defer time.AfterFunc(lastChance, cancel).Stop()
	} else {
		defer context.AfterFunc(p.lease, cancel)()
	}
	seal, err := sealer(node.Key)
	if err != nil {
		return err
	}
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	body, _ = json.Marshal(envelope{protocol, time.Now(), body}) // it is plain data
	sealed := seal.Seal(nil, nil, body, nil)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, node.URL+"/node", bytes.NewReader(sealed))
	if err != nil {
		return err
	}
	response, err := c.web.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer)); err != nil {
		return err
	}
	if body, err = seal.Open(nil, nil, body, sealed[:nonceSize]); err == nil && response.StatusCode == http.StatusConflict {
		return fmt.Errorf("%s refused a call: %s", node.URL, body)
	} else if err != nil {
		return fmt.Errorf("%s answered %q, and not as that node does; check its address and both clocks", node.URL, response.Status)
	}
	return json.Unmarshal(body, answer)
}

// Insist is Call for what only that node can answer. It tries again until the node's lease runs out.
func (c *Cluster) Insist(ctx context.Context, node directory.Node, question, answer any) error {
	for {
		p, _ := c.peer(node.ID)
		gone, err := p.gone(), c.Call(ctx, node, question, answer)
		if err != nil && gone {
			return ErrGone
		}
		if err == nil || c.isDown() {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryPeriod):
		}
	}
}

// Handler answers the calls of other nodes, and refuses all else.
func Handler[Question, Answer any](c *Cluster, answer func(context.Context, *Question) Answer) http.HandlerFunc {
	seal, _ := sealer(c.self.Key) // the key has a size of AES
	return func(w http.ResponseWriter, r *http.Request) {
		var call envelope
		var question Question
		sealed, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCall)) // a part of one does not open
		body, err := seal.Open(nil, nil, sealed, nil)
		if err != nil || json.Unmarshal(body, &call) != nil || time.Since(call.Sent).Abs() > maxSkew || !c.replays.first([nonceSize]byte(sealed)) ||
			call.Protocol == protocol && json.Unmarshal(call.Body, &question) != nil {
			http.Error(w, "only this server's other nodes may call it here", http.StatusForbidden)
			return
		}
		if call.Protocol != protocol {
			w.WriteHeader(http.StatusConflict)
			body = fmt.Appendf(nil, "the caller speaks protocol %d between nodes, and this node %d; update the older one", call.Protocol, protocol)
		} else if body, err = json.Marshal(answer(r.Context(), &question)); err != nil {
			http.Error(w, "the answer is not plain data", http.StatusInternalServerError)
			return
		}
		_, _ = w.Write(seal.Seal(nil, nil, body, sealed[:nonceSize])) // a node that has gone needs no answer
	}
}

// replays remembers each call's nonce for as long as its time could pass.
type replays struct {
	mu           sync.Mutex
	newer, older map[[nonceSize]byte]bool
	turned       time.Time
}

func (r *replays) first(nonce [nonceSize]byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.turned) > 2*maxSkew {
		r.newer, r.older, r.turned = map[[nonceSize]byte]bool{}, r.newer, time.Now()
	}
	seen := r.newer[nonce] || r.older[nonce]
	r.newer[nonce] = true
	return !seen
}
