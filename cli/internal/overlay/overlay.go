// Package overlay holds the sources of the panel that `dev` adds to a game's
// page. It shows the connection's figures, sets the simulated network, and follows saves.
package overlay

import "embed"

// Sources has the panel's entry at main.ts.
//
//go:embed *
var Sources embed.FS
