package transport

import (
	"encoding/base64"
	"net/url"
)

const (
	ticketParameter = "ticket"
	// BadTicket is the text of the refusal of a request whose ticket does not admit it.
	BadTicket = "the ticket is unknown, used or expired; join again for a new one"
)

// Query is the end of a URL that carries a ticket.
func Query(ticket Ticket) string {
	return "?" + ticketParameter + "=" + base64.RawURLEncoding.EncodeToString(ticket[:])
}

// FromQuery redeems the ticket that a URL carries.
func (admit Admit) FromQuery(u *url.URL) (loop int, open func(Conn) Receiver, ok bool) {
	ticket, err := base64.RawURLEncoding.DecodeString(u.Query().Get(ticketParameter))
	if err != nil || len(ticket) != TicketSize {
		return 0, nil, false
	}
	return admit(Ticket(ticket))
}
