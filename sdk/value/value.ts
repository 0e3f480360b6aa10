// The canonical encoding of plain data. An event's data and a command's data are each one value.

// The first byte of a value.
export const TAG_NULL = 0;
export const TAG_FALSE = 1;
export const TAG_TRUE = 2;
export const TAG_UINT = 3;
export const TAG_NEG_INT = 4;
export const TAG_FLOAT32 = 5;
export const TAG_FLOAT64 = 6;
export const TAG_STRING = 7;
export const TAG_ARRAY = 8;
export const TAG_OBJECT = 9;
export const TAG_MAP = 10;
export const TAG_BYTES = 11;

/** How deep an event's or a command's data may nest. */
export const MESSAGE_DEPTH = 32;
/** And a snapshot. */
export const STATE_DEPTH = 1000;

/** Keeps the path through a cycle readable. */
export const MAX_PATH_SHOWN = 8;

/** How many bytes of numbered keys a value may stand for, for each of its own. It keeps the work on it linear. */
export const MAX_KEY_GROWTH = 64;
export const KEYS_TOO_LONG = "repeats keys that are too long; shorten them";
