package server

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/sametick/sametick/room"
)

// script is a module's code, as clients fetch it.
type script struct{ code, hash string }

// publish offers the code of a room that has just opened, if its clients need it, and returns its hash.
func (o *offer) publish(config room.Config) (hash string) {
	if config.Sync != room.Rollback || o.Code == nil {
		return ""
	}
	code, last := o.Code(), o.script.Load()
	if last == nil || last.code != code {
		sum := sha256.Sum256([]byte(code))
		last = &script{code, hex.EncodeToString(sum[:])}
		o.script.Store(last)
	}
	return last.hash
}

// serveScript answers by hash, so an answer is good for ever.
func (s *Server) serveScript(w http.ResponseWriter, r *http.Request) {
	for _, game := range s.games {
		if served := game.script.Load(); served != nil && served.hash == r.PathValue("hash") {
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			w.Header().Set("ETag", `"`+served.hash+`"`)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(served.code))
			return
		}
	}
	http.Error(w, "no room under rollback runs that code", http.StatusNotFound)
}
