package jwt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/jwt"
)

func ExampleAuthenticate() {
	authenticate, err := jwt.Authenticate(context.Background(), jwt.Options{Secret: "thirty-two random bytes, or more"})
	if err != nil {
		log.Fatal(err)
	}
	options := server.Options{Authenticate: authenticate}

	_, err = options.Authenticate(nil, "")
	fmt.Println(err)
	// Output: this server admits no guests; sign in first
}
