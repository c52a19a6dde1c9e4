import { type ClassId, type FrameObjectId, NONE, type ValueId } from '../ids.js';
import type { Machine } from '../machine.js';
import type { ProblemBuilder } from '../problem-builder.js';
import { Constraint, type Role, ValueTrait } from '../problem-columns.js';
import { PLAIN_CONSTRAINTS, ROLES, VALUE_TRAITS } from './keywords.js';
import { nameOf, readLabel } from './labels.js';
import type { Scanner, Token } from './scanner.js';

interface ValueDraft {
  readonly name: string;
  traits: ValueTrait;
  classId: ClassId;
  size: number;
  frameObject: FrameObjectId;
}

/** A value in the text, with what its suffixes say about this one operand. */
export interface Mention {
  readonly token: Token;
  readonly value: ValueId;
  role: Role | undefined;
  constraint: Constraint | undefined;
  /** `NONE` for a tie that gives no position. */
  detail: number;
  tiedValue: ValueId;
  /** The subsets and registers that it is held to beside its constraint. */
  readonly further: [constraint: Constraint.Subset | Constraint.Fixed, detail: number][];
  part?: { readonly classId: ClassId; readonly offset: number; readonly keepsRest: boolean };
  edge?: number;
  /** On a group's first member. */
  group?: { readonly classId: ClassId; readonly count: number };
}

function isNarrowing(constraint: Constraint | undefined): constraint is Constraint.Subset | Constraint.Fixed {
  return constraint === Constraint.Subset || constraint === Constraint.Fixed;
}

/** Reads `%name:suffix:suffix`, and gathers what all the mentions of each value say about it. */
export class ValueReader {
  private readonly ids = new Map<string, ValueId>();
  private readonly drafts: ValueDraft[] = [];
  private readonly frameObjects = new Map<string, FrameObjectId>();

  constructor(
    private readonly scanner: Scanner,
    private readonly machine: Machine,
    private readonly builder: ProblemBuilder,
  ) {}

  readOperand(): Mention {
    const token = this.scanner.current;
    const value = this.readName();
    const mention: Mention = {
      token,
      value,
      role: undefined,
      constraint: undefined,
      detail: 0,
      tiedValue: NONE,
      further: [],
    };
    while (this.scanner.accept(':')) this.readSuffix(mention);
    return mention;
  }

  /** Reads `{%a, %b}:class`. */
  readGroup(): Mention[] {
    const { scanner } = this;
    scanner.expect('{');
    const members = scanner.list(() => this.readOperand());
    scanner.expect('}');
    scanner.expect(':');
    members[0].group = { classId: this.readClass(), count: members.length };
    return members;
  }

  readValue(): ValueId {
    const { token, value, role, constraint, part, edge } = this.readOperand();
    if ((role ?? constraint ?? part ?? edge) !== undefined)
      this.scanner.fail('only an operand has a role or a constraint', token);
    return value;
  }

  declareFrameObject(): void {
    const { scanner } = this;
    scanner.expect('$');
    const token = scanner.name("the frame object's name");
    if (this.frameObjects.has(token.text)) scanner.fail(`frame object \`$${token.text}\` stands twice`, token);
    scanner.expect('size');
    const size = scanner.magnitude('a size in bytes');
    const align = scanner.accept('align') ? scanner.integer('an alignment', 1) : 8;
    this.frameObjects.set(token.text, this.builder.addFrameObject(size, align));
  }

  readFrameObject(): FrameObjectId {
    this.scanner.expect('$');
    const token = this.scanner.name('a frame object');
    return this.frameObjects.get(token.text) ?? this.scanner.fail(`no \`frame $${token.text}\` stands above`, token);
  }

  readRegister(): number {
    return this.readNamed('register', (name) => this.machine.registerNamed(name));
  }

  finish(): void {
    for (const { name, traits, classId, size, frameObject } of this.drafts) {
      const registerClass = this.machine.classes[classId === NONE ? 0 : classId];
      const value = this.builder.addValue(registerClass.id, size === NONE ? registerClass.size : size, traits, name);
      this.builder.homeInFrameObject(value, frameObject);
    }
  }

  private readClass(): ClassId {
    return this.readNamed('class', (name) => this.machine.classNamed(name));
  }

  private readName(): ValueId {
    if (!this.scanner.accept('%')) this.scanner.expected('a value such as `%x`');
    const label = readLabel(this.scanner, "a value's name");
    const known = this.ids.get(label.key);
    if (known !== undefined) return known;
    const value = this.drafts.length;
    this.ids.set(label.key, value);
    this.drafts.push({
      name: nameOf(label, value),
      traits: ValueTrait.None,
      classId: NONE,
      size: NONE,
      frameObject: NONE,
    });
    return value;
  }

  private readNamed(what: string, lookUp: (name: string) => number): number {
    const token = this.scanner.name(`a ${what}`);
    const id = lookUp(token.text);
    return id !== NONE
      ? id
      : this.scanner.fail(`machine \`${this.machine.name}\` has no ${what} \`${token.text}\``, token);
  }

  private readSuffix(mention: Mention): void {
    const { scanner } = this;
    if (scanner.seesInteger) return this.settle(mention, 'size', scanner.integer('a size in bytes', 1));
    const token = scanner.name('a constraint, a role, a class, a size or a trait');
    if (token.kind === 'word' && this.readKeyword(mention, token.text)) return;
    const register = this.machine.registerNamed(token.text);
    if (register !== NONE) return this.constrain(mention, Constraint.Fixed, register);
    const subset = this.machine.subsetNamed(token.text);
    if (subset !== NONE) return this.constrain(mention, Constraint.Subset, subset);
    const classId = this.machine.classNamed(token.text);
    if (classId !== NONE) return this.settle(mention, 'classId', classId);
    scanner.fail(
      `\`${token.text}\` is no keyword, and no register, subset or class of \`${this.machine.name}\``,
      token,
    );
  }

  private readKeyword(mention: Mention, word: string): boolean {
    const { scanner, machine } = this;
    const named = (what: string, lookUp: (name: string) => number): number =>
      scanner.parenthesised(() => this.readNamed(what, lookUp.bind(machine)));
    const role = ROLES.get(word);
    const constraint = PLAIN_CONSTRAINTS.get(word);
    const trait = VALUE_TRAITS.get(word);
    if (role !== undefined && mention.role !== undefined) scanner.fail('an operand has one role', mention.token);
    if (role !== undefined) mention.role = role;
    else if (trait !== undefined) this.drafts[mention.value].traits |= trait;
    else if (word === 'reg' && scanner.sees('('))
      this.constrain(mention, Constraint.Subset, named('subset', machine.subsetNamed));
    else if (constraint !== undefined) this.constrain(mention, constraint, 0);
    else if (word === 'fixed') this.constrain(mention, Constraint.Fixed, named('register', machine.registerNamed));
    else if (word === 'class') this.settle(mention, 'classId', named('class', machine.classNamed));
    else if (word === 'in')
      this.settle(
        mention,
        'frameObject',
        scanner.parenthesised(() => this.readFrameObject()),
      );
    else if (word === 'tied') this.readTie(mention);
    // With no parenthesis, these are free to be names of the machine's.
    else if (word === 'part' && scanner.sees('(') && !mention.part) scanner.parenthesised(() => this.readPart(mention));
    else if (word === 'edge' && scanner.sees('(') && mention.edge === undefined)
      mention.edge = scanner.parenthesised(() => scanner.integer("an edge's position"));
    else return false;
    return true;
  }

  private readPart(mention: Mention): void {
    const { scanner } = this;
    const classId = this.readClass();
    scanner.expect(',');
    const offset = scanner.integer('an offset in bytes');
    const keepsRest = !scanner.accept(',');
    if (!keepsRest) scanner.expect('undef');
    mention.part = { classId, offset, keepsRest };
  }

  private readTie(mention: Mention): void {
    const { scanner } = this;
    this.constrain(mention, Constraint.Tied, NONE);
    if (!scanner.accept('(')) return;
    if (scanner.sees('%')) mention.tiedValue = this.readName();
    else mention.detail = scanner.integer("a value or an operand's position");
    scanner.expect(')');
  }

  private constrain(mention: Mention, constraint: Constraint, detail: number): void {
    const had = mention.constraint;
    if (isNarrowing(constraint) && (had === Constraint.Tied || isNarrowing(had))) {
      mention.further.push([constraint, detail]);
    } else {
      if (constraint === Constraint.Tied && isNarrowing(had)) mention.further.push([had, mention.detail]);
      else if (had !== undefined) this.scanner.fail('an operand has one constraint', mention.token);
      mention.constraint = constraint;
      mention.detail = detail;
    }
    if (constraint === Constraint.Fixed && !this.machine.registers[detail].allocatable) {
      this.drafts[mention.value].traits |= ValueTrait.Pinned;
    }
    if (constraint === Constraint.Fixed) this.settle(mention, 'classId', this.machine.registers[detail].classId);
    if (constraint === Constraint.Subset) this.settle(mention, 'classId', this.machine.subsets[detail].classId);
  }

  private settle({ value, token }: Mention, property: 'classId' | 'size' | 'frameObject', setting: number): void {
    const draft = this.drafts[value];
    if (draft[property] !== NONE && draft[property] !== setting) {
      const what = { classId: 'class', size: 'size', frameObject: 'frame object' }[property];
      this.scanner.fail(`%${draft.name || value} already has another ${what}`, token);
    }
    draft[property] = setting;
  }
}
