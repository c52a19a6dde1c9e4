import { BridgeError } from '../errors.js';
import { arrayObjects, TYPE_NAME, typesWithArrays } from './arrays.js';
import { FunctionText } from './function-text.js';
import { withoutOddNames } from './odd-names.js';

/** A hint about an access to memory that the module lacks. llc prints its address, and can't read that back. */
const UNNUMBERED_HINT = /, !(?:range|noalias(?:\.addrspace)?|alias\.scope|tbaa) <0x[\da-f]+>/g;
const CALL = / call .*?([@%](?:"[^"]*"|[\w.$-]+))\((.*)/g;

/** What the LLVM IR at the head of the file says of one function. */
export interface Definition {
  /** LLVM's own words between `define` and the name, the calling convention among them. */
  readonly prefix: string;
  /** Its name, as an operand spells it. */
  readonly symbol: string;
  readonly attributes: string;
  /** Where in the IR its first line and its closing line start. */
  readonly start: number;
  readonly end: number;
}

/** A file of machine IR: the module's LLVM IR, and then a document for each function that it defines. */
export class ModuleText {
  private readonly ir: string;
  readonly functions: FunctionText[];
  /** In the order of `functions`. */
  readonly definitions: Definition[] = [];
  /** Functions with their `@`, and groups of attributes with their `#`. */
  private readonly returningTwice = new Set<string>();
  readonly setsStackAlignment: boolean;
  private inlinedAts: Map<string, string> | undefined = undefined;
  private variableNames: Map<string, string> | undefined = undefined;

  constructor(text: string) {
    const [ir, ...documents] = text.replaceAll('\r\n', '\n').split(/^---\n/m);
    if (!ir.startsWith('--- |')) throw new BridgeError('this is no machine IR: it does not start with `--- |`');
    if (!(documents.at(-1) ?? ir).trimEnd().endsWith('\n...')) throw new BridgeError('the machine IR is cut short');
    this.ir = ir;
    this.setsStackAlignment = ir.includes('!"override-stack-alignment"');
    const groups = new Map([...ir.matchAll(/^ {2}attributes (#\d+) = (.*)$/gm)].map(([, id, group]) => [id, group]));
    for (const [id, group] of groups) if (group.includes(' returns_twice ')) this.returningTwice.add(id);
    for (const header of ir.matchAll(/^ {2}(define|declare) ((?:[^@"\n]|"[^"]*")*)(@"[^"]*"|@[^(]+)(.*)$/gm)) {
      const [, kind, words, symbol, rest] = header;
      const prefix = words.replace(TYPE_NAME, '');
      const id = / (#\d+)/.exec(rest.replace(/"[^"]*"/g, ''))?.[1];
      const attributes = groups.get(id ?? '') ?? '';
      if (this.returningTwice.has(id ?? '')) this.returningTwice.add(symbol);
      if (kind === 'declare' || prefix.includes('available_externally')) continue;
      this.definitions.push({
        prefix,
        symbol,
        attributes,
        start: header.index,
        end: ir.indexOf('\n  }\n', header.index) + 1,
      });
    }
    if (this.definitions.length !== documents.length) {
      const counts = `${this.definitions.length} functions, but has the instructions of ${documents.length}`;
      throw new BridgeError(`the machine IR defines ${counts}`);
    }
    const withArrays = typesWithArrays(ir);
    this.functions = this.definitions.map(({ start, end }, index) => {
      const body = ir.slice(start, end);
      const document = documents[index].replace(/^\.\.\.\s*$/m, '').replace(UNNUMBERED_HINT, '');
      return new FunctionText(withoutOddNames(document, body), arrayObjects(body, withArrays));
    });
  }

  get triple(): string {
    return /^ {2}target triple = "(.*)"/m.exec(this.ir)?.[1] ?? '';
  }

  /** The callee of each call in the function that may return twice. */
  calleesReturningTwice({ start, end }: Definition): string[] {
    return [...this.ir.slice(start, end).matchAll(CALL)].flatMap(([, callee, rest]) =>
      [callee, ...(rest.match(/#\d+/g) ?? [])].some((one) => this.returningTwice.has(one)) ? [callee] : [],
    );
  }

  /** The IR, with some text added at the end of each definition. */
  irWith(additions: readonly string[]): string {
    const ends = this.definitions.map(({ end }) => end);
    return [...additions, ''].map((addition, index) => this.ir.slice(ends[index - 1], ends[index]) + addition).join('');
  }

  /** Of a variable such as `!7`, in the source. */
  variableName(variable: string): string {
    this.variableNames ??= new Map(
      [...this.ir.matchAll(/^ {2}(!\d+) = !DILocalVariable\(name: "([^"]*)"/gm)].map(([, id, name]) => [id, name]),
    );
    return this.variableNames.get(variable) ?? '';
  }

  /** Tells apart the inlined copies of one variable. The location is `!7`, or a `!DILocation` in full. */
  inlinedAt(location: string): string {
    if (location.startsWith('!DILocation')) return /inlinedAt: (.*)\)$/.exec(location)?.[1] ?? '';
    this.inlinedAts ??= new Map(
      [...this.ir.matchAll(/^ {2}(!\d+) = .*!DILocation\(.*inlinedAt: (!\d+)/gm)].map(([, id, at]) => [id, at]),
    );
    return this.inlinedAts.get(location) ?? '';
  }
}
