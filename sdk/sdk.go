// Package sdk holds the browser SDK's TypeScript sources, so that a Go program
// can bundle a game's page with nothing else installed.
package sdk

import "embed"

// Sources has the entry of "sametick" at index.ts, and each other, such as "sametick/sim", in its folder.
//
//go:embed *
var Sources embed.FS
