// Package bolts is the arena's game, written as a TypeScript module.
package bolts

import "embed"

// Module is the path of the room's module among Files.
const Module = "room.ts"

// Files are the module's sources.
//
//go:embed room.ts rules.ts
var Files embed.FS
