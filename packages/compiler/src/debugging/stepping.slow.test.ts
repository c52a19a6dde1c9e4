/** What a front end writes with the builder, gdb must step through as the source runs. */
import { ModuleBuilder } from '@placement/ir';
import fc from 'fast-check';
import { compileToObject } from '../index.js';
import { debugIn, TARGETS } from './gdb.test-support.js';

type Statement =
  | { kind: 'count' | 'break' | 'continue' }
  | { kind: 'if'; mask: number; yes: Statement[]; no: Statement[] | null }
  | { kind: 'while' | 'forever'; body: Statement[] };

const { statements } = fc.letrec((tie) => ({
  statements: fc.array(tie('statement'), { minLength: 1, maxLength: 2 }),
  statement: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: fc.record({ kind: fc.constantFrom('count', 'count', 'count', 'break', 'continue') }), weight: 2 },
    fc.record({
      kind: fc.constant('if'),
      mask: fc.constantFrom(1, 2),
      yes: tie('statements'),
      no: fc.option(tie('statements'), { freq: 2 }),
    }),
    fc.record({ kind: fc.constantFrom('while', 'forever'), body: tie('statements') }),
  ),
}));
const PROGRAM: Statement[] = fc.sample(statements, { seed: 13, numRuns: 40 }).flat();
const ROUNDS = 2;

/** Writes each statement on a line of its own, and gives a function that runs them and notes their lines. */
class FrontEnd {
  private lastLine = 2;
  private counted = 0;
  readonly visited: number[] = [];

  constructor(
    private readonly body,
    private readonly source,
    private readonly count,
  ) {}

  block(list: Statement[], loop?): () => string | undefined {
    const runs = list.map((statement) => this.statement(statement, loop));
    return () => runs.reduce((left, run) => left ?? run(), undefined);
  }

  private line(): () => undefined {
    const line = ++this.lastLine;
    this.source.line(line);
    return () => void this.visited.push(line);
  }

  private statement(statement: Statement, loop): () => string | undefined {
    const { body, count } = this;
    const visit = this.line();
    if (statement.kind === 'if') {
      let [yes, no] = [undefined, undefined];
      body.if(
        body.compare('eq', body.binary('and', count, statement.mask), 0),
        () => (yes = this.block(statement.yes, loop)),
        statement.no === null ? undefined : () => (no = this.block(statement.no, loop)),
      );
      return () => visit() ?? ((this.counted & statement.mask) === 0 ? yes() : no?.());
    }
    if ('body' in statement) return this.loop(statement, visit);
    if (statement.kind !== 'count' && loop !== undefined) {
      loop[statement.kind]();
      return () => visit() ?? statement.kind;
    }
    body.assign(count, body.add(count, 1));
    return () => visit() ?? void this.counted++;
  }

  private loop({ kind, body: inner }, visitStart): () => undefined {
    const { body } = this;
    const left = body.variable('left', 'i64', ROUNDS);
    const goesOn = () => {
      body.assign(left, body.sub(left, 1));
      return body.compare('sge', left, 0);
    };
    const visitHead = this.line();
    let [visitTest, run] = [undefined, undefined];
    body.while(kind === 'forever' || goesOn, (loop) => {
      if (kind === 'forever') {
        visitTest = this.line();
        body.if(goesOn(), () => {}, loop.break);
      }
      run = this.block(inner, loop);
    });
    return () => {
      visitStart();
      for (let round = 0; ; round++) {
        visitHead();
        visitTest?.();
        if (round === ROUNDS || run() === 'break') return undefined;
      }
    };
  }
}

function randomProgram() {
  const builder = new ModuleBuilder();
  const debug = builder.describe({ file: 'random.toy' });
  const type = debug.type({ kind: 'base', name: 'long', bytes: 8, encoding: 'signed' });
  let lines: number[] = [];
  builder.function('main', { returns: 'i32' }).define((body) => {
    const source = body.describe(debug.subprogram({ name: 'main', line: 1 })).line(2);
    const count = body.variable('count', 'i64', 0);
    source.variable({ name: 'count', type }, { value: count });
    const frontEnd = new FrontEnd(body, source, count);
    frontEnd.block(PROGRAM)();
    source.line(9999);
    body.return(0);
    lines = [...frontEnd.visited, 9999];
  });
  return { module: builder.build(), lines };
}

/** Each function takes 11 and 22 and brings them home in its own way. Its first statement, on line 9, changes `a`. */
function homecomings() {
  const builder = new ModuleBuilder();
  const debug = builder.describe({ file: 'homes.toy' });
  const type = debug.type({ kind: 'base', name: 'long', bytes: 8, encoding: 'signed' });
  const keep = builder.function('keep', { parameters: { address: 'ptr', value: 'i64' } }).define(() => {});
  const inVariable = (body, given) => ({ value: body.variable('copy', 'i64', given) });
  const inFrame = (body, given) => {
    const address = body.reserve(8);
    body.store('i64', address, given);
    return { address };
  };
  const ways = {
    variable: (body, _, declare) => declare((given) => inVariable(body, given)),
    frame: (body, _, declare) => declare((given) => inFrame(body, given)),
    own_lines: (body, source, declare) => declare((given, place) => source.line(1 + place) && inFrame(body, given)),
    first_statement: (body, source, declare) => source.line(9) && declare((given) => inVariable(body, given)),
    one_record: (body, _, declare) => {
      const record = body.reserve(16);
      return declare((given, place) => {
        body.store('i64', body.address(record, { offset: 8 * (place - 1) }), given);
        return { address: record, offsets: [8 * (place - 1)] };
      });
    },
  };
  const functions = Object.entries(ways).map(([name, way]) =>
    builder.function(name, { parameters: { a: 'i64', b: 'i64' } }).define((body, ...given) => {
      const source = body.describe(debug.subprogram({ name, line: 1 }));
      const homes = way(body, source, (bringHome) =>
        given.map((value, index) => {
          const home = bringHome(value, index + 1);
          source.variable({ name: 'ab'[index], type, parameter: index + 1 }, home);
          return home;
        }),
      );
      source.line(9);
      for (const { address, value } of homes) body.call(keep, [address ?? 0, value ?? 0]);
      if ('value' in homes[0]) body.assign(homes[0].value, 0);
      else body.store('i64', homes[0].address, 0);
    }),
  );
  builder.function('main', { returns: 'i32' }).define((body) => {
    const source = body.describe(debug.subprogram({ name: 'main', line: 20 }));
    functions.forEach((callee, index) => source.line(21 + index) && body.call(callee, [11, 22]));
    body.return(0);
  });
  return { module: builder.build(), names: Object.keys(ways) };
}

describe.each(TARGETS)('on %s', (target) => {
  test('`next` stops at each line that runs, each time, and at no other', async () => {
    const { module, lines } = randomProgram();
    expect(lines.length).toBeGreaterThan(100);
    const { bytes } = compileToObject(module, { target, profile: 'debug' });
    const { steps } = await debugIn(bytes, target, { steps: lines.map(() => 'next') });
    expect([...steps.matchAll(/^(\d+)\t/gm)].map(([, line]) => Number(line))).toEqual(lines);
  });

  test.each([
    ['debug', (name) => [`tbreak ${name}`, 'continue']],
    ['debug', () => ['step', 'finish']],
    ['release', (name) => [`tbreak ${name}`, 'continue']],
  ])('under %s, a function is entered with its parameters at home: way %#', async (profile, commandsFor) => {
    const { module, names } = homecomings();
    const { bytes } = compileToObject(module, { target, profile, debugInfo: true });
    const seen = await debugIn(bytes, target, Object.fromEntries(names.map((name) => [name, commandsFor(name)])));
    const shown = (value) => (profile === 'debug' ? value : `(${value}|<optimized out>)`);
    for (const name of names)
      expect(seen[name]).toMatch(RegExp(`${name} \\(a=${shown(11)}, b=${shown(22)}\\) at .*:9`));
  });
});
