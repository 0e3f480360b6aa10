// Prints the interface of the package in a folder, as lines for the record: each entry's exports, and every type that
// they reach. It reads the compiler's declarations, in which inferred types are spelled out.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SyntaxKind as Kind } from "typescript/ast";
import { API, SymbolFlags } from "typescript/sync";

const OPTIONS = { strict: true, allowImportingTsExtensions: true };

const root = resolve(process.argv[2]);
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith(".json"));
const out = mkdtempSync(join(tmpdir(), "sametick-interface-"));
const api = new API({ cwd: out });

function declare() {
  const tsc = fileURLToPath(new URL("bin/tsc", import.meta.resolve("typescript/package.json")));
  const flags = { ...OPTIONS, declaration: true, emitDeclarationOnly: true, removeComments: true, stripInternal: true };
  const args = Object.entries({ ...flags, noCheck: true, rootDir: join(root, "sdk"), outDir: out });
  const sources = entries.map((entry) => join(root, "sdk", entry, "index.ts"));
  execFileSync(process.execPath, [tsc, ...args.flatMap(([key, value]) => [`--${key}`, `${value}`]), ...sources], {
    cwd: out,
    stdio: ["ignore", 2, 2],
  });
  return entries.map((entry) => join(out, entry, "index.d.ts"));
}

const has = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind) ?? false;
const isOptional = (node) => Boolean(node.postfixToken ?? node.questionToken);
const hidden = (node) => has(node, Kind.PrivateKeyword) || node.name?.kind === Kind.PrivateIdentifier;

/** One entry's lines. `given` says that users write a value of the type, so that a new required member breaks them. */
class Entry {
  lines = new Set();
  #seen = new Set();
  #exported = new Map();

  constructor(name, checker, file) {
    this.name = name;
    this.checker = checker;
    this.#exports(checker.getSymbolAtLocation(file), "");
    for (const [symbol, name] of this.#exported) this.#symbol(symbol, name, false);
  }

  #add(name, text) {
    this.lines.add(`${this.name} ${name}${text ? `: ${text}` : ""}`);
  }

  #target(symbol) {
    return symbol.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  #exports(module, prefix) {
    for (const exported of this.checker.getExportsOfModule(module)) {
      const [symbol, name] = [this.#target(exported), prefix + exported.name];
      const node = exported.declarations[0].resolve();
      const typeOnly = node.isTypeOnly || node.parent?.parent?.isTypeOnly;
      this.#add(`${name} is exported`);
      if (symbol.flags & SymbolFlags.Value && !typeOnly) this.#add(`${name} is a value`);
      if (symbol.flags & SymbolFlags.ValueModule) this.#exports(symbol, `${name}.`);
      else if (this.#exported.has(symbol)) this.#add(name, `= ${this.#exported.get(symbol)}`);
      else this.#exported.set(symbol, name);
    }
  }

  #symbol(symbol, name, given) {
    if (this.#seen.has(`${symbol.id} ${given}`)) return;
    this.#seen.add(`${symbol.id} ${given}`);
    for (const handle of symbol.declarations) {
      const node = handle.resolve();
      if (node.kind === Kind.FunctionDeclaration) this.#signature(name, node, false);
      else if (node.kind === Kind.VariableDeclaration) this.#member(name, node, false);
      else if (node.kind === Kind.TypeAliasDeclaration) this.#alias(name, node, given);
      else if (node.members) this.#shape(name, symbol, node, given && node.kind !== Kind.ClassDeclaration);
    }
  }

  #generic(node, given) {
    return node.typeParameters ? `<${node.typeParameters.map((p) => this.#spell(p, given)).join(", ")}>` : "";
  }

  #alias(name, node, given) {
    const head = `type${this.#generic(node, given)}`;
    if (node.type.kind === Kind.TypeLiteral) {
      this.#add(name, head);
      this.#members(name, node.type.members, given);
    } else if (node.type.kind === Kind.UnionType) {
      this.#add(name, head);
      for (const choice of node.type.types) this.#add(`${name} may be ${this.#spell(choice, given)}`);
    } else {
      this.#add(name, `${head} = ${this.#spell(node.type, given)}`);
    }
  }

  /** A class or an interface. What it inherits from the SDK's other types counts as its own. */
  #shape(name, symbol, node, given) {
    const isClass = node.kind === Kind.ClassDeclaration;
    this.#add(name, `${isClass ? "class" : "interface"}${this.#generic(node, given)}`);
    const inherited = this.checker
      .getPropertiesOfType(this.checker.getDeclaredTypeOfSymbol(symbol))
      .flatMap((property) => property.declarations)
      .filter((handle) => handle.path.includes(basename(out)));
    // Users cannot construct a class that is exported only as a type.
    const constructed = this.lines.has(`${this.name} ${name} is a value`);
    const own = node.members.filter((member) => member.kind !== Kind.Constructor || constructed);
    this.#members(name, [...new Set([...own, ...inherited.map((handle) => handle.resolve())])], given);
    for (const base of node.heritageClauses?.filter((clause) => clause.token === Kind.ExtendsKeyword) ?? []) {
      for (const type of base.types) {
        if (!this.#own(type.expression ?? type.typeName)) this.#add(`${name} extends ${this.#spell(type, given)}`);
      }
    }
  }

  #members(owner, members, given) {
    const required = new Set();
    for (const node of members.filter((member) => !hidden(member))) {
      const key = node.name ? this.#spell(node.name) : node.kind === Kind.Constructor ? "constructor" : "()";
      const name = `${owner}.${has(node, Kind.StaticKeyword) ? "static " : ""}${key}`;
      if (node.name && !isOptional(node)) required.add(key);
      if (node.kind === Kind.IndexSignature) this.#add(`${owner} has ${this.#spell(node, given)}`);
      else if (node.kind === Kind.SetAccessor) this.#add(`${name} can be written`);
      else if (node.parameters && node.kind !== Kind.GetAccessor) this.#signature(name, node, given);
      else this.#member(name, node, given);
    }
    if (given) this.#add(`${owner} requires`, `{${[...required].sort().join(", ")}}`);
  }

  #member(name, node, given) {
    const fixed = node.kind === Kind.GetAccessor || has(node, Kind.ReadonlyKeyword);
    const head = `${fixed ? "readonly " : ""}${isOptional(node) ? "optional " : ""}`;
    if (node.type?.kind === Kind.TypeLiteral) {
      this.#add(name, `${head}object`);
      this.#members(name, node.type.members, given);
    } else {
      this.#add(name, head + this.#spell(node.type ?? node.initializer, given));
    }
  }

  /** An optional parameter has a line of its own, since one more breaks nobody. */
  #signature(name, node, given) {
    const needed = [];
    node.parameters.forEach((parameter, i) => {
      if (parameter.questionToken)
        this.#add(`${name} optional parameter ${i + 1}`, this.#spell(parameter.type, !given));
      else needed.push(this.#spell(parameter, given));
    });
    const optional = isOptional(node) ? "optional " : "";
    const result = node.type ? ` => ${this.#spell(node.type, given)}` : "";
    this.#add(name, `${optional}${this.#generic(node, !given)}(${needed.join(", ")})${result}`);
  }

  /** The declaration of the SDK's own that a name stands for, if any. */
  #own(name) {
    const found = name && this.checker.getSymbolAtLocation(name);
    const symbol = found && this.#target(found);
    const declared = SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Value;
    return symbol?.flags & declared && symbol.declarations[0]?.path.includes(basename(out)) ? symbol : undefined;
  }

  /** A node's text on one line, without the names of parameters. Each type that it names is recorded too. */
  #spell(node, given) {
    if (!node) return "";
    if (node.kind === Kind.Parameter) {
      const head = `${node.dotDotDotToken ? "..." : ""}${node.name.text === "this" ? "this " : ""}`;
      return `${head}${this.#spell(node.type, !given)}${node.questionToken ? "?" : ""}`;
    }
    const reference = node.typeName ?? node.exprName ?? node.qualifier;
    const symbol = this.#own(reference);
    if (symbol) {
      const name = this.#exported.get(symbol) ?? symbol.name;
      this.#symbol(symbol, name, given);
      const args = node.typeArguments?.map((argument) => this.#spell(argument, given)).join(", ");
      return `${node.exprName ? "typeof " : ""}${name}${args ? `<${args}>` : ""}`;
    }
    const source = node.getSourceFile().text;
    let [text, at] = ["", node.getStart()];
    node.forEachChild((child) => {
      text += source.slice(at, child.getStart()) + this.#spell(child, given);
      at = child.end;
    });
    return (text + source.slice(at, node.end)).replace(/\s+/g, " ");
  }
}

try {
  const files = declare();
  const program = api.createProgram(files, { ...OPTIONS, noEmit: true });
  const { checker } = program.getProject();
  const read = (entry, i) => new Entry(manifest.name + entry.slice(1), checker, program.getSourceFile(files[i]));
  console.log(entries.flatMap((entry, i) => [...read(entry, i).lines]).join("\n"));
} finally {
  api.close();
  rmSync(out, { recursive: true });
}
