/** Has `placement compare --via llvm` count what a real program executes under each allocator. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { Failure } from '../system/commands.js';
import { expectedOutputOf, type RealProgram, realProgramSource } from '../system/real-programs.js';
import { type AnyTarget, EMULATED_ARM, PLACEMENT } from '../system/toolchain.js';
import { BRIDGE_CACHE, irForBridge } from './bridge.js';

const tally = z.object({ instructions: z.number(), spills: z.number(), reloads: z.number(), moves: z.number() });
const comparison = z.object({
  standings: z.object({ executed: z.array(z.object({ files: z.tuple([z.object({ totals: tally })]) })) }),
  runs: z.tuple([z.object({ status: z.number(), outputSha256: z.string() })]),
});

export type Tally = z.infer<typeof tally>;

/** By allocator. The program must print what it should, and leave no function to LLVM. */
export async function executedBy(
  allocators: readonly string[],
  program: RealProgram,
  target: AnyTarget,
): Promise<Tally[]> {
  const ir = irForBridge(realProgramSource(program), target);
  const [node, ...script] = PLACEMENT;
  const options = ['--via', 'llvm', '--execute', '--allocators', allocators.join(','), ...BRIDGE_CACHE, '--json', '-'];
  const env = { ...process.env, ...(target === 'aarch64' && { QEMU_CPU: EMULATED_ARM }) };
  const json = await new Promise<string>((resolve, reject) => {
    execFile(node, [...script, 'compare', ir, ...options], { env, maxBuffer: Infinity }, (error, output, errors) =>
      error ? reject(new Failure(`${program} on ${target}:\n${errors}`)) : resolve(output),
    );
  });
  const { standings, runs } = comparison.parse(JSON.parse(json));
  const expected = createHash('sha256').update(expectedOutputOf(program)).digest('hex');
  if (runs[0].status !== 0 || runs[0].outputSha256 !== expected)
    throw new Failure(`${program} on ${target} does not print what corpus/real/${program}.expected holds`);
  return standings.executed.map(({ files }) => files[0].totals);
}
