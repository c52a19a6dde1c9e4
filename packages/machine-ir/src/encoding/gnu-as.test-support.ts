import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CodeRelocation } from './code-buffer.js';

/** The bytes and relocations of the text's code. Any complaint but that of an unwise choice of registers is thrown. */
export function assemble(triple: string, text: string): { bytes: Buffer; relocations: CodeRelocation[] } {
  const cwd = mkdtempSync(join(tmpdir(), 'encoding-'));
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  try {
    const { stderr, status, error } = spawnSync(`${triple}-as`, ['-o', 'code.o'], { ...options, input: `${text}\n` });
    if (error !== undefined) throw error;
    const complaints = stderr.split('\n').filter((line) => /Error|Warning(?!: unpredictable)/.test(line));
    if (status !== 0 || complaints.length > 0) {
      const lines = text.split('\n');
      const quote = (complaint: string) => `${complaint}: ${lines[Number(/:(\d+):/.exec(complaint)?.[1]) - 1]}`;
      throw new Error(complaints.slice(0, 40).map(quote).join('\n'));
    }
    execFileSync(`${triple}-objcopy`, ['-O', 'binary', '-j', '.text', 'code.o', 'code'], options);
    const listing = execFileSync(`${triple}-readelf`, ['-rW', 'code.o'], options);
    const relocations = [...listing.matchAll(/^(\w{16}) +\w{8}(\w{8}) \S+ +\w{16} (\S+) ([-+]) (\w+)$/gm)].map(
      ([, at, type, symbol, sign, addend]) => {
        return { at: parseInt(at, 16), type: parseInt(type, 16), symbol, addend: parseInt(sign + addend, 16) };
      },
    );
    return { bytes: readFileSync(join(cwd, 'code')), relocations };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Those of the texts that the assembler takes. */
export function takenOf(triple: string, texts: readonly string[]): string[] {
  const input = texts.map((text) => `${text.replaceAll('\n', ';')}\n`).join('');
  const { stderr, error } = spawnSync(`${triple}-as`, ['-o', '/dev/null'], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (error !== undefined) throw error;
  const refused = new Set([...stderr.matchAll(/:(\d+): Error/g)].map(([, line]) => Number(line) - 1));
  return texts.filter((_, index) => !refused.has(index));
}
