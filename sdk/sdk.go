// Package sdk holds the browser SDK's TypeScript sources, so that a Go program
// can bundle a game's page with nothing else installed.
package sdk

import "embed"

// Sources has the entry of "sametick" at index.ts, and that of "sametick/sim" at sim/index.ts.
//
//go:embed *
var Sources embed.FS
