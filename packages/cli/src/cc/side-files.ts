/** clang never sees the real output, so it is told the names that cc would derive from that. */
import { basename, extname, parse, resolve } from 'node:path';
import type { Input } from '../build/input.js';
import type { Request } from './parse-request.js';

export function sideFileFlags(request: Request, input: Input): string[] {
  return [...dependencyFlags(request, input), ...coverageFlags(request, input)];
}

export function dependencyFlags({ dependencyOptions, output }: Request, input: Input): string[] {
  const has = (...flags: string[]) => dependencyOptions.some(([flag]) => flags.includes(flag));
  if (!has('-MD', '-MMD')) return [];
  const target = output ?? withExtension(basename(input.file), '.o');
  return [
    ...dependencyOptions.flat(),
    ...(has('-MF') ? [] : ['-MF', withExtension(target, '.d')]),
    ...(has('-MT', '-MQ') ? [] : ['-MQ', target]),
  ];
}

/** gcov's notes, which clang writes, and its counts, which the program does. */
function coverageFlags({ clangFlags, stage, output }: Request, input: Input): string[] {
  const asks = (name: string) =>
    clangFlags.includes('--coverage') || clangFlags.lastIndexOf(`-f${name}`) > clangFlags.lastIndexOf(`-fno-${name}`);
  const { name } = parse(input.file);
  const stem = resolve(stage === 'link' ? `${output ?? 'a'}-${name}` : withExtension(output ?? `${name}.o`, ''));
  return [
    ...(asks('test-coverage') ? ['-Xclang', `-coverage-notes-file=${stem}.gcno`] : []),
    ...(asks('profile-arcs') ? ['-Xclang', `-coverage-data-file=${stem}.gcda`] : []),
  ];
}

export function withExtension(file: string, extension: string): string {
  return `${file.slice(0, file.length - extname(file).length)}${extension}`;
}
