package relay

import (
	"encoding/base64"
	"strings"
	"testing"
)

func FuzzInvitation(f *testing.F) {
	f.Add("sametick://[::1]:7000/" + strings.Repeat("A", 64))
	f.Add("sametick://host:0/")
	f.Fuzz(func(t *testing.T, text string) {
		addr, key, ticket, err := parseInvitation(text)
		if err != nil {
			return
		}
		again := invitationScheme + addr + "/" + base64.RawURLEncoding.EncodeToString(append(key, ticket[:]...))
		if addr2, _, ticket2, err := parseInvitation(again); err != nil || addr2 != addr || ticket2 != ticket || len(key) != keySize {
			t.Errorf("%q reads as %q, and that gives %v", text, again, err)
		}
	})
}
