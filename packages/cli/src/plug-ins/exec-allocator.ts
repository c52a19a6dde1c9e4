/** An allocator in any language: one process, which reads a line of JSON for each function and answers with one. */
import { AllocationError, type Allocator, type AllocatorInput, ContractError, fromJson } from '@placement/contracts';
import { type Placement, toJson } from '@placement/contracts';
import { createSyncFn } from 'synckit';
import * as z from 'zod';
import { wrongUsage } from '../failure.js';
import { splitWords } from '../system/response-files.js';
import type { Exchange, Reply } from './exec-worker.js';

export const EXEC_PREFIX = 'exec:';
const PROTOCOL_VERSION = 1;
const QUOTED_LENGTH = 80;

const refusalSchema = z.object({ error: z.string() });

export function execAllocator(specifier: string): Allocator {
  const command = splitWords(specifier.slice(EXEC_PREFIX.length));
  if (command.length === 0) throw wrongUsage(`${EXEC_PREFIX} needs a command, as in 'exec:python3 mine.py'`);
  // `place` can't wait for a promise, so a thread talks to the process while this one blocks.
  const exchange = createSyncFn<Exchange>(new URL('./exec-worker.js', import.meta.url));
  const started = exchange(command);
  if ('fault' in started) throw wrongUsage(`the allocator \`${specifier}\` ${started.fault}`);
  return {
    name: specifier,
    place(input) {
      const answer = readReply(exchange(command, JSON.stringify(requestFor(input))));
      if (typeof answer !== 'string') return answer;
      throw new AllocationError('rejected', input.problem, undefined, `the allocator \`${specifier}\` ${answer}`);
    },
  };
}

function requestFor({ machine, problem, liveness, weights, hints, masks }: AllocatorInput): object {
  return {
    version: PROTOCOL_VERSION,
    machine: toJson(machine),
    problem: toJson(problem),
    liveness: toJson(liveness),
    weights: toJson(weights),
    hints: toJson(hints),
    units: machine.registers.map(({ units }) => units),
    masks: Array.from({ length: problem.valueCount }, (_, value) =>
      machine.membersOf(problem.classOf(value), masks.of(value)),
    ),
  };
}

/** The Placement, or else what the process did instead. */
function readReply(reply: Reply): Placement | string {
  if ('fault' in reply) return reply.fault;
  try {
    const json: unknown = JSON.parse(reply.line);
    const refusal = refusalSchema.safeParse(json).data;
    return refusal === undefined ? fromJson('Placement', json) : `gave up: ${refusal.error}`;
  } catch (error) {
    if (error instanceof ContractError) return `returned an answer with ${error.message}`;
    if (!(error instanceof SyntaxError)) throw error;
    const quoted = JSON.stringify(reply.line.slice(0, QUOTED_LENGTH));
    return `wrote a line that is not JSON, ${quoted}; write any other output to standard error`;
  }
}
