/**
 * Says whether a mutant is wrong, and shares no code with the last check. It runs finished lines from the entry, on
 * registers and bytes, and records only what the rest of a program could see. A row that it can't work out gives a
 * hash of its inputs, and so does a condition: the seed picks the path.
 */
import { isSlot, NONE, slotAt } from '@placement/contracts';
import {
  Access,
  type Argument,
  Base,
  type CheckSubject,
  Exit,
  Flags,
  Kind,
  type Line,
  Meaning,
  type Opcode,
  type Parameter,
  Stepping,
} from '@placement/machine-ir';
import { LABEL, STACK_MAP } from '@placement/machine-ir/internal';

export interface Run {
  readonly seen: string[];
  /** The index of each line that ran, in order. */
  readonly path: number[];
}

const TOP = 2n ** 46n;
const cut = (value: bigint, bytes: number): bigint => BigInt.asUintN(8 * (bytes || 8), value);

function hash(...parts: (bigint | number | string)[]): bigint {
  let [low, high] = [17, 29];
  for (const part of parts) {
    const text = `${part},`;
    for (let at = 0; at < text.length; at++) {
      low = Math.imul(low ^ text.charCodeAt(at), 0x01000193) ^ (high >>> 11);
      high = Math.imul(high + low, 0x5bd1e995) ^ (low >>> 17);
    }
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

/** Whether some run shows a difference. A run that is cut short proves nothing by what it lacks. */
export function differs(right: Run, mutant: Run): boolean {
  const shared = Math.min(right.seen.length, mutant.seen.length);
  return right.seen.slice(0, shared).some((event, at) => event !== mutant.seen[at]);
}

export function execute(subject: CheckSubject, seed: number, fuel: number): Run {
  return new Executor(subject, seed).run(fuel);
}

class Executor {
  private readonly seen: string[] = [];
  private readonly registers = new Map<number, bigint>();
  private readonly bytes = new Map<number, number>();
  private flags = 0n;
  private calls = 0;
  /** Since the latest call: the registers that its instruction loads, and the outgoing arguments. */
  private readonly loaded = new Map<number, number>();
  private readonly outgoing = new Map<bigint, bigint>();

  constructor(
    private readonly subject: CheckSubject,
    private readonly seed: number,
  ) {}

  run(fuel: number): Run {
    const { lines } = this.subject.finished;
    const path: number[] = [];
    let at = 0;
    while (at !== NONE && path.length < fuel) {
      if (at === lines.length || this.isDeadEnd(lines[at])) {
        this.seen.push('stops');
        break;
      }
      path.push(at);
      const label = this.runLine(lines[at]);
      if (lines[at].opcode.meaning === Meaning.Exit) break;
      at = label === NONE ? at + 1 : lines.findIndex(({ opcode, args }) => opcode === LABEL && args[0].id === label);
    }
    return { seen: this.seen, path };
  }

  /** Nothing is promised of what follows `unreachable`. */
  private isDeadEnd({ opcode, args, origin }: Line): boolean {
    const { problem, exits, lines } = this.subject.selected;
    const block = opcode === LABEL ? args[0].id : origin === NONE ? NONE : problem.flow.blockOf(origin);
    if (exits[block] !== Exit.Away || problem.firstEdge(block) < problem.endEdge(block)) return false;
    let last = lines[problem.terminatorOf(block)];
    while (last?.next !== undefined) last = last.next;
    return last?.opcode.meaning !== Meaning.Exit;
  }

  /** Gives the label that it goes to, or `NONE`. */
  private runLine(line: Line): number {
    const { opcode, args, origin } = line;
    const { meaning, parameters } = opcode;
    const input = (at: number): bigint => this.valueOf(args[at], parameters[at]);
    const output = (at: number, value: bigint): void => this.assign(args[at], parameters[at], value, origin);
    const step = (when: Stepping): void => {
      for (const { stepping, id, offset } of args) if (stepping === when) this.set(id, this.get(id) + BigInt(offset));
    };
    if (opcode === STACK_MAP) this.seen.push(`maps ${args.map((slot) => this.load(this.addressOf(slot), 8)).join()}`);
    if (meaning === Meaning.Label || meaning === Meaning.Directive) return NONE;
    step(Stepping.Before);
    const inputs = args.map((argument, at) => {
      const isIgnored = parameters[at].access === Access.Writes || argument.kind === Kind.Label;
      return isIgnored ? 0n : input(at);
    });
    const outcome = (row = opcode): bigint =>
      hash(this.seed, row.formOf.spelling, opcode.flags & Flags.Read ? this.flags : 0, ...inputs);
    const [, left, right] = inputs;

    if (meaning === Meaning.Jump && args.at(-1)?.kind === Kind.Label) return args[args.length - 1].id;
    if (meaning === Meaning.Branch) {
      const opposite = opcode.formOf.opposite?.() ?? opcode.formOf;
      const isInverted = opposite.spelling < opcode.formOf.spelling;
      const holds = (outcome(isInverted ? opposite : opcode) >> 40n) % 2n === 1n;
      return holds !== isInverted ? args[args.length - 1].id : NONE;
    }
    const computed = this.computedTargets(line);
    if (computed.length > 0) return computed[Number(outcome() % BigInt(computed.length))];

    if (meaning === Meaning.Move) output(0, extended(opcode, left, parameters[1].view.size));
    else if (meaning === Meaning.Address) output(0, left);
    else if (meaning === Meaning.Zero) output(0, 0n);
    else if (meaning === Meaning.Add) output(0, left + right);
    else if (meaning === Meaning.Subtract) output(0, left - right);
    else if (meaning === Meaning.And) output(0, left & right);
    else if (meaning === Meaning.Insert) output(0, (left & ~(0xffffn << inputs[3])) | (right << inputs[3]));
    else if (meaning === Meaning.LoadPair || meaning === Meaning.StorePair) this.runPair(line, inputs);
    else if (meaning === Meaning.Call || meaning === Meaning.Exit) this.transfer(line, outcome());
    else parameters.forEach(({ access }, at) => access >= Access.Writes && output(at, hash(outcome(), at)));
    if (opcode.flags & Flags.Written) this.flags = outcome();
    step(Stepping.After);
    return NONE;
  }

  private computedTargets({ opcode, origin }: Line): readonly number[] {
    const { selected, finished } = this.subject;
    const { problem } = selected;
    const block = origin === NONE ? NONE : problem.flow.blockOf(origin);
    if (selected.exits[block] !== Exit.Away || problem.terminatorOf(block) !== origin) return [];
    let last = selected.lines[origin];
    while (last?.next !== undefined) last = last.next;
    if (last?.opcode !== opcode || problem.firstEdge(block) === problem.endEdge(block)) return [];
    const table = selected.jumpTables.findIndex(({ edges }) => problem.flow.sourceOf(edges[0]) === block);
    return table === NONE ? [...finished.landings.values()] : finished.jumpTables[table].labels;
  }

  private runPair({ opcode, args, origin }: Line, inputs: bigint[]): void {
    const { meaning, parameters } = opcode;
    const memory = meaning === Meaning.LoadPair ? 2 : 0;
    const size = parameters[memory].view.size / 2;
    const address = this.addressOf(args[memory]);
    for (const half of [0, 1]) {
      const at = address + BigInt(half * size);
      if (meaning === Meaning.StorePair) this.store(at, size, inputs[half + 1]);
      else this.assign(args[half], parameters[half], extended(opcode, this.load(at, size), size), origin);
    }
  }

  private transfer({ opcode, origin }: Line, outcome: bigint): void {
    const { machine, instructionSet, selected, allocation, finished } = this.subject;
    const { problem } = selected;
    const cargo = [...this.loaded]
      .sort()
      .filter(([, by]) => by === origin)
      .map(([register]) => this.get(register));
    for (let operand = problem.firstOperand(origin); operand < problem.endOperand(origin); operand++) {
      const location = allocation.locationOf(operand);
      const size = problem.sizeOf(problem.valueOf(operand));
      if (problem.isDef(operand) || location === NONE) continue;
      if (!isSlot(location)) cargo.push(cut(this.get(location), size));
      else
        cargo.push(
          this.load(this.get(finished.frame.base) + BigInt(finished.frame.slotOffsets[slotAt(location)]), size),
        );
    }
    const pointer = this.get(instructionSet.stackPointer);
    this.seen.push(`${opcode.name} ${outcome} ${cargo.join()} ${[...this.outgoing].sort().join()} ${pointer % 16n}`);
    this.loaded.clear();
    this.outgoing.clear();
    if (opcode.meaning === Meaning.Exit) {
      const { link, alsoPreserved } = instructionSet;
      const saved = machine.registers.map(({ savedSize }, id) => (savedSize === 0 ? 0n : cut(this.get(id), savedSize)));
      const address = link === NONE ? this.load(pointer, 8) : this.get(link);
      this.seen.push(`leaves ${pointer} ${address} ${saved.join()} ${alsoPreserved.map((id) => this.get(id)).join()}`);
      return;
    }
    this.flags = BigInt(++this.calls);
    machine.registers.forEach(({ savedSize }, id) => {
      const isKept = id === instructionSet.stackPointer || instructionSet.alsoPreserved.includes(id);
      if (savedSize === 0 && (!isKept || id === instructionSet.link)) this.registers.delete(id);
    });
    for (const address of this.bytes.keys())
      if (isInStack(BigInt(address)) && address < pointer) this.bytes.delete(address);
  }

  private get(register: number): bigint {
    const { machine, instructionSet } = this.subject;
    if (register === instructionSet.zero) return 0n;
    const known = this.registers.get(register);
    if (known !== undefined) return known;
    if (register === instructionSet.stackPointer) return instructionSet.link === NONE ? TOP - 8n : TOP;
    const isKept = machine.registers.at(register)?.savedSize || instructionSet.alsoPreserved.includes(register);
    const value = hash(this.seed, register, isKept && register !== instructionSet.link ? 0 : this.calls);
    return machine.classes[machine.registers.at(register)?.classId ?? 0].size > 8
      ? value | (hash(value) << 64n)
      : value;
  }

  private set(register: number, value: bigint, size = 8): void {
    this.registers.set(register, cut(value, size));
  }

  private addressOf({ base, id, offset, index, mode, symbol, stepping }: Argument): bigint {
    const scaled = (value: bigint) => (mode === this.subject.instructionSet.plainIndexMode ? value : hash(value, mode));
    const start = (base === Base.Register ? this.get(id) : 0n) + (symbol === '' ? 0n : hash(symbol, mode));
    return cut(
      start + (index === NONE ? 0n : scaled(this.get(index))) + BigInt(stepping === Stepping.Never ? offset : 0),
      8,
    );
  }

  private valueOf(argument: Argument, { access, view }: Parameter): bigint {
    if (argument.kind === Kind.Register) return cut(this.get(argument.id), view.size);
    if (argument.kind === Kind.Immediate) return argument.wide ?? BigInt(argument.offset);
    const address = this.addressOf(argument);
    return argument.kind === Kind.Memory && access !== Access.None ? this.load(address, view.size) : address;
  }

  private assign(argument: Argument, { view }: Parameter, value: bigint, origin: number): void {
    if (argument.kind !== Kind.Register) return this.store(this.addressOf(argument), view.size, value);
    this.set(argument.id, value, view.size);
    if (this.subject.machine.registers.at(argument.id)?.allocatable) this.loaded.set(argument.id, origin);
  }

  private load(address: bigint, size: number): bigint {
    const pointer = this.get(this.subject.instructionSet.stackPointer);
    // A signal handler has run.
    const isLost =
      isInStack(address) && isInStack(pointer) && address < pointer - BigInt(this.subject.instructionSet.redZone);
    const first = Number(cut(address, 6));
    let value = 0n;
    for (let at = first + size - 1; at >= first; at--) {
      const unwritten = Math.imul((at % 65_521) + this.seed, 0x9e3779b1) >>> 24;
      value = (value << 8n) | BigInt((isLost ? undefined : this.bytes.get(at)) ?? unwritten);
    }
    return value;
  }

  private store(address: bigint, size: number, value: bigint): void {
    const height = address - this.get(this.subject.instructionSet.stackPointer);
    if (height >= 0 && height < this.subject.selected.frame.outgoingSize) this.outgoing.set(height, cut(value, size));
    else if (!isInStack(address)) this.seen.push(`stores ${address} ${cut(value, size)}`);
    const first = Number(cut(address, 6));
    for (let at = 0; at < size; at++) this.bytes.set(first + at, Number((value >> BigInt(8 * at)) & 0xffn));
  }
}

function isInStack(address: bigint): boolean {
  return address < TOP && address > TOP - 2n ** 32n;
}

function extended({ extendsSign }: Opcode, value: bigint, size: number): bigint {
  return extendsSign ? BigInt.asIntN(8 * size, value) : value;
}
