import { ANY_LANE } from '../instructions.js';
import type {
  Address,
  Assembly,
  AssemblyJump,
  Call,
  Clause,
  Instruction,
  Invoke,
  Phi,
  Terminator,
} from '../instructions.js';
import { INTRINSICS, isTypeFamily } from '../intrinsics.js';
import type { FunctionDefinition } from '../module.js';
import type { BlockId, LocalId, Operand } from '../operands.js';
import type { Signature } from '../signature.js';
import { quoteText, spellName } from './lexicon.js';
import { printAssembly } from './print-assembly.js';
import { printConstant, printConvention, printOffset, printPassed, printPassing } from './print-constants.js';
import { DebugLinePrinter } from './print-debug.js';

/** Prints one function's parameters and blocks. Locals without a name are numbered as they first appear. */
export class BodyPrinter {
  private readonly numbers = new Map<LocalId, number>();
  /** The locals whose type a reader has met by now. */
  private readonly typed = new Set<LocalId>();

  constructor(
    private readonly definition: FunctionDefinition,
    private readonly prototypes: ReadonlyMap<string, Signature>,
  ) {}

  parameters(): string[] {
    const { parameters, locals, signature } = this.definition;
    return parameters.map((id, index) => {
      const passing = printPassing(signature.parameters[index].passing);
      return `${locals[id].mutable ? 'var ' : ''}${this.result(id)}${passing}`;
    });
  }

  /** Call it after `parameters`. */
  lines(): string[] {
    const { locals, blocks, debug } = this.definition;
    const lines: string[] = [];
    locals.forEach((local, id) => {
      if (local.mutable && !this.typed.has(id)) lines.push(`  var ${this.result(id)}`);
    });
    const debugLines = debug && new DebugLinePrinter(debug, (operand) => this.withType(operand), lines);
    debugLines?.printHead();
    blocks.forEach((block, id) => {
      lines.push(`${this.label(id)}:`);
      for (const phi of block.phis) {
        debugLines?.printLocation(phi.position);
        lines.push(`  ${this.assignment(phi)}`);
      }
      block.instructions.forEach((instruction, index) => {
        debugLines?.printBindings(id, index);
        debugLines?.printLocation(instruction.position);
        lines.push(`  ${this.instruction(instruction)}`);
      });
      debugLines?.printBindings(id, block.instructions.length);
      debugLines?.printLocation(block.terminator.position);
      lines.push(`  ${this.terminator(block.terminator)}`);
    });
    return lines;
  }

  private instruction(instruction: Instruction): string {
    switch (instruction.kind) {
      case 'store': {
        const { access, unaligned, address, value } = instruction;
        return `store ${accessWords(access, unaligned)}${this.plain(address)}, ${this.withType(value)}`;
      }
      case 'fence':
        return `fence ${instruction.ordering}`;
      case 'call':
        return this.call(instruction);
      case 'intrinsic': {
        // The results may not tell the operands' type, as those of `lrint` and of a reduction do not.
        const { parameters, results } = INTRINSICS[instruction.name];
        const needsType = parameters.some(isTypeFamily) && !results.some(isTypeFamily);
        const operands = instruction.arguments.map((operand, index) =>
          needsType && index === 0 ? this.withType(operand) : this.plain(operand),
        );
        return `${this.results(instruction)}${instruction.name} ${operands.join(', ')}`.trimEnd();
      }
      case 'targetIntrinsic': {
        const operands = instruction.arguments.map((operand) => this.withType(operand));
        return `${this.results(instruction)}target_intrinsic ${quoteText(instruction.name)}(${operands.join(', ')})`;
      }
      case 'assembly':
        return this.assembly(instruction);
      case 'writeRegister':
        return `write_register ${quoteText(instruction.register)}, ${this.withType(instruction.value)}`;
      case 'landingPad': {
        const clauses = [...(instruction.cleanup ? ['cleanup'] : []), ...instruction.clauses.map(printClause)];
        return `${this.results(instruction)}landing_pad ${clauses.join(', ')}`;
      }
      default:
        return this.assignment(instruction);
    }
  }

  private assignment(step: Extract<Instruction | Phi, { result: LocalId }>): string {
    return `${this.result(step.result)} = ${this.expression(step)}`;
  }

  private expression(step: Extract<Instruction | Phi, { result: LocalId }>): string {
    switch (step.kind) {
      case 'phi': {
        const entries = step.blocks.map((block, index) => `${this.label(block)}: ${this.plain(step.values[index])}`);
        return `phi [${entries.join(', ')}]`;
      }
      case 'copy':
        return `copy ${this.plain(step.value)}`;
      case 'binary':
        return `${step.operator} ${this.plainList([step.left, step.right])}`;
      case 'compare':
        return `${step.predicate} ${this.withType(step.left)}, ${this.plain(step.right)}`;
      case 'select':
        return `select ${this.plainList([step.condition, step.whenTrue, step.whenFalse])}`;
      case 'shuffle':
        return `shuffle ${this.withType(step.left)}, ${this.plain(step.right)}, ${printLanes(step.lanes)}`;
      case 'vector': {
        const { operation, type, lanes } = step.form;
        const operands = this.plainList(step.arguments);
        return `vector ${operation} ${type} ${operands}${lanes.length === 0 ? '' : `, ${printLanes(lanes)}`}`;
      }
      case 'convert':
        return `${step.conversion} ${this.withType(step.value)}`;
      case 'address':
        return this.address(step);
      case 'load':
        return `load ${accessWords(step.access, step.unaligned)}${step.aligned ? 'aligned ' : ''}${this.plain(step.address)}`;
      case 'reserve':
        return `reserve ${step.size} align ${step.align}${step.nearCanary ? ` near_canary ${step.nearCanary}` : ''}`;
      case 'readRegister':
        return `read_register ${quoteText(step.register)}`;
      case 'alloca':
        return `alloca ${this.plain(step.size)} align ${step.align}`;
      case 'atomicUpdate':
        return `atomic ${step.operator} ${accessWords(step.ordering, step.unaligned)}${this.plainList([step.address, step.value])}`;
      case 'compareExchange':
        return `compare_exchange ${accessWords(step.ordering, step.unaligned)}${this.plainList([step.address, step.expected, step.replacement])}`;
    }
  }

  private address({ base, index, scale, offset }: Address): string {
    const hasOwnOffset = typeof base !== 'number' && base.kind === 'symbol' && base.offset !== 0;
    const start = hasOwnOffset ? `(${this.plain(base)})` : this.plain(base);
    const term = index === undefined ? '' : ` ${scale < 0 ? '-' : '+'} ${this.plain(index)} * ${Math.abs(scale)}`;
    return `address ${start}${term}${printOffset(offset)}`;
  }

  private assembly(step: Assembly | AssemblyJump): string {
    const results = this.results(step);
    return (
      results +
      printAssembly(
        step.code,
        step.arguments.map((operand) => this.withType(operand)),
      )
    );
  }

  private call(call: Call | Invoke): string {
    const { signature, callee } = call;
    const prototype = typeof callee !== 'number' && callee.kind === 'symbol' && this.prototypes.get(callee.symbol);
    const follows = prototype && !signature.variadic && describe(prototype) === describe(signature);
    const results = call.results.map(
      (id, index) => `${this.result(id)}${follows ? '' : printPassing(signature.results[index].passing)}`,
    );
    const form = follows ? '' : `${signature.variadic ? 'variadic' : 'fixed'}${printConvention(signature)} `;
    const tail = call.kind === 'invoke' ? '' : call.mustTail ? 'must_tail ' : call.tail ? 'tail ' : '';
    const words = `${tail}${call.returnsTwice ? 'returns_twice ' : ''}`;
    const head = `${call.kind} ${words}${call.safepoint ? 'safepoint ' : ''}${call.untracked ? 'untracked ' : ''}${form}${this.plain(callee)}`;
    const operands = call.arguments.map((operand, index) =>
      follows ? this.plain(operand) : `${this.withType(operand)}${printPassing(signature.parameters[index].passing)}`,
    );
    return `${assigned(results)}${head}(${operands.join(', ')})`;
  }

  private terminator(terminator: Terminator): string {
    switch (terminator.kind) {
      case 'jump':
        return `jump ${this.label(terminator.target)}`;
      case 'branch': {
        const { condition, whenTrue, whenFalse, probability } = terminator;
        const likelihood = probability === undefined ? '' : ` probability ${probability}`;
        return `branch ${this.plain(condition)}, ${this.label(whenTrue)}, ${this.label(whenFalse)}${likelihood}`;
      }
      case 'switch': {
        const cases = terminator.cases.map(({ value, target }) => `${value}: ${this.label(target)}`);
        const otherwise = this.label(terminator.otherwise);
        return `switch ${this.withType(terminator.value)}, [${cases.join(', ')}] else ${otherwise}`;
      }
      case 'indirectJump':
        return `indirect_jump ${this.plain(terminator.address)}, ${this.labels(terminator.targets)}`;
      case 'invoke':
        return `${this.call(terminator)} to ${this.label(terminator.normal)} unwind ${this.label(terminator.unwind)}`;
      case 'assemblyJump':
        return `${this.assembly(terminator)} to ${this.label(terminator.next)} or ${this.labels(terminator.targets)}`;
      case 'resume':
        return `resume ${this.plain(terminator.exception)}`;
      case 'return':
        return `return ${this.plainList(terminator.values)}`.trimEnd();
      case 'unreachable':
        return 'unreachable';
    }
  }

  private label(id: BlockId): string {
    const { name } = this.definition.blocks[id];
    return name === '' ? String(id) : spellName(name);
  }

  private labels(ids: readonly BlockId[]): string {
    return `[${ids.map((id) => this.label(id)).join(', ')}]`;
  }

  private local(id: LocalId): string {
    const { name } = this.definition.locals[id];
    if (name !== '') return `%${spellName(name)}`;
    if (!this.numbers.has(id)) this.numbers.set(id, this.numbers.size);
    return `%${this.numbers.get(id)}`;
  }

  private result(id: LocalId): string {
    const { type, mutable } = this.definition.locals[id];
    if (mutable && this.typed.has(id)) return this.local(id);
    this.typed.add(id);
    return `${this.local(id)}: ${type}`;
  }

  private results({ results }: { results: readonly LocalId[] }): string {
    return assigned(results.map((id) => this.result(id)));
  }

  /** An operand whose type its context gives. */
  private plain(operand: Operand): string {
    return typeof operand === 'number' ? this.local(operand) : printConstant(operand, true);
  }

  private plainList(operands: readonly Operand[]): string {
    return operands.map((operand) => this.plain(operand)).join(', ');
  }

  /** An operand that must tell its own type. */
  private withType(operand: Operand): string {
    if (typeof operand !== 'number') return printConstant(operand, false);
    return `${this.typed.has(operand) ? '' : `${this.definition.locals[operand].type} `}${this.local(operand)}`;
  }
}

function assigned(results: readonly string[]): string {
  return results.length === 0 ? '' : `${results.join(', ')} = `;
}

function printLanes(lanes: readonly number[]): string {
  return `[${lanes.map((lane) => (lane === ANY_LANE ? 'undefined' : lane)).join(', ')}]`;
}

function printClause(clause: Clause): string {
  if (clause.kind === 'filter') return `filter [${clause.types.map((type) => `@${spellName(type)}`).join(', ')}]`;
  return clause.type === undefined ? 'catch null' : `catch @${spellName(clause.type)}`;
}

function accessWords(access: string, unaligned = false): string {
  return (access === 'plain' ? '' : `${access} `) + (unaligned ? 'unaligned ' : '');
}

function describe({ parameters, results, variadic, convention }: Signature): string {
  return `${parameters.map(printPassed).join()} ${variadic} ${convention} ${results.map(printPassed).join()}`;
}
