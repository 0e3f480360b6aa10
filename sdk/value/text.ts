// A script's strings as Go sees them: UTF-8, in which half a surrogate pair takes three bytes like any other code point.

const CONTINUATION = 0x80;
const HALF_PAIRS = /\p{Surrogate}+/gu;

function sizeOfPoint(point: number): number {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

export function byteLength(text: string): number {
  let size = 0;
  for (let i = 0; i < text.length; i++) {
    const bytes = sizeOfPoint(text.codePointAt(i) as number);
    size += bytes;
    if (bytes === 4) i++;
  }
  return size;
}

/** Writes a string where there is room for it, and returns the offset after it. */
export function writeText(text: string, into: Uint8Array, from: number): number {
  let at = from;
  for (let i = 0; i < text.length; i++) {
    const point = text.codePointAt(i) as number;
    const size = sizeOfPoint(point);
    into[at++] = size === 1 ? point : (0xff00 >> size) | (point >> (6 * (size - 1)));
    for (let shift = 6 * (size - 2); shift >= 0; shift -= 6) into[at++] = CONTINUATION | ((point >> shift) & 0x3f);
    if (size === 4) i++;
  }
  return at;
}

/** Reads what `writeText` wrote. What is no code point reads as U+FFFD. */
export function readText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const first = bytes[at++] as number;
    const size = first < CONTINUATION ? 1 : Math.clz32(~first << 24);
    let point = size === 1 ? first : first & (0xff >> (size + 1));
    let read = 1;
    for (; read < size && (bytes[at] ?? 0) >> 6 === 2; read++) point = (point << 6) | ((bytes[at++] as number) & 0x3f);
    const sound = read === size && sizeOfPoint(point) === size && point <= 0x10ffff;
    text += sound ? String.fromCodePoint(point) : "\ufffd";
  }
  return text;
}

/** Puts U+FFFD for each run of half pairs. */
export function mend(text: string): string {
  return text.replace(HALF_PAIRS, "\ufffd");
}

/** Cuts text to about so many bytes. */
export function clip(text: string, limit: number): string {
  let kept = "";
  let size = 0;
  for (const character of text) {
    size += byteLength(character);
    if (size > limit) return `${kept.replace(HALF_PAIRS, "")}…`;
    kept += character;
  }
  return kept.replace(HALF_PAIRS, "");
}

/** Orders strings by their bytes, which `<` does not past U+FFFF. */
export function compareText(a: string, b: string): number {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const order = (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}
