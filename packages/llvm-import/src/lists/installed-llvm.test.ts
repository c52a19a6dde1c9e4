/** Holds the lists against LLVM's own, as Debian installs them. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { FUNCTION_ATTRIBUTES } from './function-attributes.js';
import { ATTACHMENTS } from './metadata-kinds.js';
import { TARGET_FEATURES } from './target-features.js';
import { VALUE_ATTRIBUTES } from './value-attributes.js';

const matches = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match.slice(1));

describe.each([16, 19, 22])('LLVM %i', (release) => {
  const header = (path) => readFileSync(`/usr/lib/llvm-${release}/include/llvm/${path}`, 'utf8');

  test('each attribute is in a list for each place where it may stand', () => {
    const text = header('IR/Attributes.td');
    const attributes = matches(text, /^def \w+\s*:\s*(\w+)<"([^"]+)"([^>]*)>/gm);
    expect(attributes.length).toBe(text.match(/^def \w+\s*:\s*\w*Attr</gm).length);
    const uses = attributes.flatMap(([kind, name, places]) => {
      if (kind === 'StrBoolAttr') return ['true', 'false'].map((value) => [FUNCTION_ATTRIBUTES, name, value]);
      expect(places).toMatch(/(Fn|Param|Ret)Attr/);
      return [
        ...(places.includes('FnAttr') ? [[FUNCTION_ATTRIBUTES, name]] : []),
        ...(/(Param|Ret)Attr/.test(places) ? [[VALUE_ATTRIBUTES, name]] : []),
      ];
    });
    expect(uses.length).toBeGreaterThan(90);
    expect(uses.filter(([list, name, value]) => !list.verdictOf(name, value)).map(([, name]) => name)).toEqual([]);
  });

  test('so is each convention', () => {
    const tokens = header('AsmParser/LLToken.h');
    const names = matches(
      tokens.slice(tokens.indexOf('kw_cc,'), tokens.indexOf('kw_attributes,')),
      /kw_(\w+),/g,
    ).flat();
    expect(names).toContain('preserve_mostcc');
    expect(names.filter((name) => !VALUE_ATTRIBUTES.verdictOf(name))).toEqual([]);
  });

  test('so is each kind of metadata', () => {
    const names = matches(header('IR/FixedMetadataKinds.def'), /\(MD_\w+,\s*"([^"]+)"/g).flat();
    expect(names).toContain('func_sanitize');
    expect(names.filter((name) => !ATTACHMENTS.verdictOf(name))).toEqual([]);
  });

  test.each(['x86_64', 'aarch64'])('so is each feature of %s', (target) => {
    const { stderr } = spawnSync(`llc-${release}`, [`-mtriple=${target}`, '-mattr=help'], { encoding: 'utf8' });
    const names = matches(stderr.slice(stderr.indexOf('Available features')), /^ {2}(\S+) +- /gm).flat();
    expect(names.length).toBeGreaterThan(100);
    expect(names.filter((name) => !TARGET_FEATURES.verdictOf(`+${name}`))).toEqual([]);
  });
});
