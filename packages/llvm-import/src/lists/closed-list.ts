/**
 * Each name that LLVM IR may hold is in one of three lists: honoured, known to change no behaviour, or refused. One that
 * is in none is refused too, unless the user vouches for it.
 */
import type { Position } from '@placement/ir';
import type { Scanner } from '../syntax/scanner.js';

/** Entries have a comma and a blank between them. One is a `name`, a `name=value`, or the start of a name and `*`. */
interface Lists {
  readonly honoured?: string;
  readonly harmless: string;
  /** By what the refusal goes on to say. */
  readonly refused: Readonly<Record<string, string>>;
}

export type Verdict = { readonly kind: 'honoured' | 'harmless' } | { readonly kind: 'refused'; readonly why: string };

export class ClosedList {
  /** Made at the first look-up, to keep an import cheap. */
  private entries: Map<string, Verdict> | undefined = undefined;
  private readonly stems: [string, Verdict][] = [];

  constructor(
    private readonly noun: string,
    private readonly lists: Lists,
  ) {}

  /** The entry that says most about it decides. */
  verdictOf(name: string, value = ''): Verdict | undefined {
    const entries = (this.entries ??= this.index());
    return (
      (value === '' ? undefined : entries.get(`${name}=${value}`)) ??
      entries.get(name) ??
      this.stems.find(([stem]) => name.startsWith(stem))?.[1]
    );
  }

  /** The reason to refuse it, if there is one. `ignored` holds the names that the user vouches for. */
  objectionTo(name: string, value: string, ignored: ReadonlySet<string>): string | undefined {
    const verdict = this.verdictOf(name, value);
    if (verdict === undefined ? ignored.has(name) : verdict.kind !== 'refused') return undefined;
    const subject = `the ${this.noun} \`${name}\`${value === '' ? '' : ` (${JSON.stringify(value)})`} is not supported`;
    if (verdict?.kind === 'refused') {
      return `${subject}${ignored.has(name) ? ', and matters too much to be ignored' : ''}: ${verdict.why}`;
    }
    const option = `--ignore-attribute ${/^[\w.+-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}`;
    return `${subject}: it is unknown to this release; if it changes no behaviour, pass \`${option}\` (\`ignoreAttributes\` of \`importLlvm\`)`;
  }

  /** Throws if it is to be refused. */
  admit(scanner: Scanner, name: string, value = '', position: Position = scanner.start): void {
    const objection = this.objectionTo(name, value, scanner.ignored);
    if (objection !== undefined) throw scanner.error(objection, position);
  }

  private index(): Map<string, Verdict> {
    const entries = new Map<string, Verdict>();
    const add = (list: string, verdict: Verdict): void => {
      for (const entry of list.trim().split(/,\s+/)) {
        if (entry.endsWith('*')) this.stems.push([entry.slice(0, -1), verdict]);
        else if (entry !== '') entries.set(entry, verdict);
      }
    };
    add(this.lists.honoured ?? '', { kind: 'honoured' });
    add(this.lists.harmless, { kind: 'harmless' });
    for (const [why, list] of Object.entries(this.lists.refused)) add(list, { kind: 'refused', why });
    return entries;
  }
}
