import { BridgeError } from '../errors.js';
import { type Instruction, parseInstruction } from './instruction.js';

export interface Successor {
  readonly block: number;
  /** Out of 2³¹. */
  readonly probability: number;
}

export interface Block {
  readonly number: number;
  /** Its first line, with its attributes. */
  readonly label: string;
  successors: Successor[];
  liveIns: string[];
  readonly instructions: Instruction[];
}

export const CERTAIN = 2 ** 31;

/** One function's document. llc writes each top-level key at the margin and all else indented, which is all we need of YAML. */
export class FunctionText {
  /** By key, the text from its colon to the next key. */
  readonly sections = new Map<string, string>();

  /** `holdsArray` is by stack object. */
  constructor(
    document: string,
    readonly holdsArray: readonly boolean[],
  ) {
    const keys = [...document.matchAll(/^(\w+):/gm)];
    keys.forEach(({ index, 0: matched, 1: key }, position) => {
      this.sections.set(key, document.slice(index + matched.length, keys.at(position + 1)?.index));
    });
    const missing = ['name', 'registers', 'frameInfo', 'stack', 'body'].find((key) => !this.sections.has(key));
    if (missing !== undefined) throw new BridgeError(`a function of the machine IR has no \`${missing}\``);
  }

  get name(): string {
    return this.field('name').replace(/^(['"])(.*)\1$/, '$2');
  }

  field(key: string): string {
    return this.sections.get(key)?.trim() ?? '';
  }

  frameField(key: string): string {
    return new RegExp(`^  ${key}: +(.*)$`, 'm').exec(this.sections.get('frameInfo') ?? '')?.[1] ?? '';
  }

  /** The entries of a list such as `stack`, each with its dash and its line's end. */
  entries(key: string): string[] {
    return (this.sections.get(key) ?? '').split(/^(?= {2}- )/m).slice(1);
  }

  /** The class of each virtual register, by its number. */
  virtualClasses(): string[] {
    const classes: string[] = [];
    for (const [, id, name] of this.field('registers').matchAll(/id: (\d+), class:\s+(\w+)/g))
      classes[Number(id)] = name;
    return classes;
  }

  blocks(): Block[] {
    const blocks: Block[] = [];
    for (const raw of this.field('body').split('\n').slice(1)) {
      const line = raw.trim();
      const block = blocks.at(-1);
      if (line === '' || line.startsWith(';')) continue;
      if (line.startsWith('bb.')) {
        const number = Number.parseInt(line.slice(3), 10);
        blocks.push({ number, label: line, successors: [], liveIns: [], instructions: [] });
      } else if (block === undefined) throw new BridgeError(`in \`${this.name}\`, \`${line}\` is in no block`);
      else if (line.startsWith('successors:')) block.successors = parseSuccessors(line);
      else if (line.startsWith('liveins:')) block.liveIns = [...line.matchAll(/\$(\w+)/g)].map(([, name]) => name);
      else block.instructions.push(parseInstruction(line));
    }
    return blocks;
  }

  /** Prints it with some sections replaced. */
  print(changes: ReadonlyMap<string, string>): string {
    return [...this.sections].map(([key, text]) => `${key}:${changes.get(key) ?? text}`).join('');
  }
}

function parseSuccessors(line: string): Successor[] {
  const found = [...line.matchAll(/%bb\.(\d+)(?:\((0x\w+)\))?/g)];
  return found.map(([, block, probability = String(CERTAIN / found.length)]) => ({
    block: Number(block),
    probability: Number(probability),
  }));
}

/** A number that an entry of `stack` or `fixedStack` has under the key, or `NaN`. */
export function numberIn(entry: string, key: string): number {
  return Number(new RegExp(`[ {]${key}:\\s+(-?\\d+)`).exec(entry.replace(/name:\s+'(?:[^']|'')*'/, ''))?.[1]);
}
