/** A cell is text, or a button. Nothing here is ever read as markup. */
export type Cell = string | { label: string; press(): void };

export interface Row {
  key: string;
  cells: Cell[];
  chosen?: boolean;
  press?(): void;
}

/** Keeps each row's elements from one update to the next, so that a click, the focus and a selection survive. */
export class Table {
  readonly #body: HTMLTableSectionElement;
  readonly #rows = new Map<string, HTMLTableRowElement>();

  constructor(table: HTMLTableElement, headings: string[]) {
    const head = table.createTHead().insertRow();
    for (const heading of headings) head.appendChild(document.createElement("th")).textContent = heading;
    this.#body = table.createTBody();
  }

  show(rows: Row[]): void {
    const kept = new Set(rows.map((row) => row.key));
    for (const [key, element] of this.#rows) {
      if (kept.has(key)) continue;
      element.remove();
      this.#rows.delete(key);
    }
    rows.forEach((row, index) => {
      const element = this.#rows.get(row.key) ?? document.createElement("tr");
      this.#rows.set(row.key, element);
      const there = this.#body.rows[index] ?? null;
      if (there !== element) this.#body.insertBefore(element, there);
      element.classList.toggle("chosen", row.chosen === true);
      element.onclick = row.press ?? null;
      for (const [column, cell] of row.cells.entries()) fill(element.cells[column] ?? element.insertCell(), cell);
    });
  }
}

function fill(element: HTMLElement, cell: Cell): void {
  if (typeof cell === "string") {
    if (element.textContent !== cell) element.textContent = element.title = cell;
    return;
  }
  const button = element.querySelector("button") ?? element.appendChild(document.createElement("button"));
  if (button.textContent !== cell.label) button.textContent = cell.label;
  button.onclick = cell.press;
}
