// The network overlay that `sametick dev` adds to a game's page.
export {};
