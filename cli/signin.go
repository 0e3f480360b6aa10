package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/sametick/sametick/server/jwt"
)

// signInFlags say which tokens a server takes.
type signInFlags struct {
	JWTSecret   string `env:"SAMETICK_JWT_SECRET" name:"jwt-secret" placeholder:"SECRET" help:"Sign players in by JWTs signed with this, of 32 bytes or more."`
	JWKS        string `env:"SAMETICK_JWKS" name:"jwks" placeholder:"URL" help:"Sign players in by JWTs signed with a key at this address."`
	JWTAudience string `env:"SAMETICK_JWT_AUDIENCE" name:"jwt-audience" placeholder:"AUD" help:"What a token's aud must be. The default is sametick."`
	JWTIssuer   string `env:"SAMETICK_JWT_ISSUER" name:"jwt-issuer" placeholder:"ISS" help:"What a token's iss must be. The default is anything."`
	Guests      bool   `env:"SAMETICK_GUESTS" help:"Admit players with no token too, once tokens are set up."`
}

func (f signInFlags) options() jwt.Options {
	return jwt.Options{Secret: f.JWTSecret, JWKS: f.JWKS, Audience: f.JWTAudience, Issuer: f.JWTIssuer, Guests: f.Guests}
}

func (f signInFlags) takesTokens() bool { return f.JWTSecret != "" || f.JWKS != "" }

func (f signInFlags) check() error {
	if !f.takesTokens() {
		if f.JWTAudience != "" || f.JWTIssuer != "" {
			return errors.New("--jwt-audience and --jwt-issuer check tokens; give --jwt-secret or --jwks too")
		}
		return nil
	}
	if err := f.options().Check(); err != nil {
		return fmt.Errorf("--jwt-secret, --jwks: %w", err)
	}
	return nil
}

// apply makes the tokens' check the program's Authenticate, until the context ends.
func (f signInFlags) apply(ctx context.Context, p *program) (err error) {
	if !f.takesTokens() {
		return nil
	}
	if p.Authenticate != nil {
		return usagef("this program signs players in itself, in cli.Options.Authenticate; leave --jwt-secret and --jwks out")
	}
	options := f.options()
	options.Logger = p.log
	p.Authenticate, err = jwt.Authenticate(ctx, options)
	return err
}
