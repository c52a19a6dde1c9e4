/** The functions that the view's test draws, and the ways in which it reads a page. */
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const EXECUTABLE = join(__dirname, '../../packages/cli/bin/placement.js');
const MACHINE = 'machine tiny { class int(r0..r3) }';
export const [TAG, FORMULA] = ['</script><b>', '=1+1'];
const COMMENT = '<!--<script>';

/** An allocator that gives these homes by name, and leaves the other values on the stack. */
const withHomes = (homes) => `import { PlacementBuilder } from '@placement/contracts';
export default {
  name: 'fixed',
  place({ problem }) {
    const placement = new PlacementBuilder(problem);
    problem.columns.valueNames.forEach((name, value) => {
      const home = (${homes})[name];
      if (home !== undefined) placement.setHome(value, home);
    });
    return placement.build();
  },
};`;

const blocks = Array.from({ length: 400 }, (_, at) => `at${at}: %v${at} = load %a; use %v${at}; jump -> at${at + 1}`);
const names = Array.from({ length: 20 }, (_, index) => `item${index}`);

const FILES = {
  'fibonacci.problem': `${MACHINE}
    function fibonacci {
      %cold = load
      %one = load
      %zero = load
      jump -> loop(%one, %zero)
    loop(%now, %last) frequency 100:
      bind current = %now
      %next = add %now, %last
      branch %next -> again, done
    again frequency 90:
      jump -> loop(%next, %now)
    done:
      store %cold
      return
    }`,
  'good.js': withHomes('{ now: 0, one: 0, last: 1, zero: 1, next: 2 }'),
  'poor.js': withHomes('{ now: 0, one: 0, next: 2, cold: 3 }'),
  'crowd.js': withHomes('new Proxy({}, { get: () => 0 })'),
  'names.problem': `${MACHINE}
    function "${TAG}" {
      %"${TAG}" = "${COMMENT}"; %"${FORMULA}" = load; jump -> "${TAG}"
    "${TAG}":
      bind "${TAG}" = %"${TAG}"
      return %"${TAG}", %"${FORMULA}"
    }`,
  'large.problem': `${MACHINE}\nfunction large { %a = load; jump -> at0\n${blocks.join('\n')}\nat400: return %a }`,
  'stack.js': withHomes('{}'),
  // More values are live in the loop than x86_64 has registers.
  'wide.c': `volatile long seed = 3;
    long wide(int turns) {
      long ${names.map((name) => `${name} = seed`).join(', ')};
      while (turns--) { ${names.map((name, index) => `${name} += ${names.at(index - 1)} ^ seed;`).join(' ')} }
      return ${names.join(' ^ ')};
    }`,
};

const PAGES = {
  fibonacci: 'fibonacci.problem --allocators ./good.js,./poor.js',
  rejected: 'names.problem --allocators greedy,./crowd.js',
  large: 'large.problem --allocator ./stack.js',
  wide: 'wide.c --target x86_64 --allocators linear-scan,greedy',
  llvm: 'wide.c --target x86_64 --via llvm --allocators greedy,llvm-greedy',
};

/** Writes each as `NAME.html`, and gives by name how the command ended. */
export async function writePages(folder) {
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(folder, file), text);
  const write = ([name, words]) =>
    new Promise((resolve) => {
      const command = [EXECUTABLE, 'view', ...words.split(' '), '-o', `${name}.html`];
      execFile(process.execPath, command, { cwd: folder }, (error, _, stderr) =>
        resolve([name, { status: error?.code ?? 0, stderr }]),
      );
    });
  return Object.fromEntries(await Promise.all(Object.entries(PAGES).map(write)));
}

/** Like `page.$$eval`, which first loads a selector engine that takes longer than the page does. */
export function overAll(page, selector, read, argument) {
  return page.evaluate(
    `(${read})([...document.querySelectorAll(${JSON.stringify(selector)})], ${JSON.stringify(argument)})`,
  );
}

/** The text of each element, on one line. */
export function textsOf(page, selector) {
  return overAll(page, selector, (elements) =>
    elements.map((element) => (element.innerText ?? element.textContent).replace(/\s+/g, ' ').trim()),
  );
}

/** The least contrast, as WCAG reckons it, between the text of these elements and what is behind it. */
export function leastContrast(page, selector) {
  return overAll(page, selector, (elements) => {
    const luminance = (colour) => {
      const [red, green, blue] = colour.match(/[\d.]+/g).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const behind = (element) => {
      const colour = getComputedStyle(element).backgroundColor;
      return colour.endsWith(', 0)') && colour.startsWith('rgba') ? behind(element.parentElement) : colour;
    };
    const ratios = elements.map((element) => {
      const style = getComputedStyle(element);
      const ratio = luminance(element instanceof SVGElement ? style.fill : style.color) / luminance(behind(element));
      return Math.max(ratio, 1 / ratio);
    });
    return ratios.length > 0 ? Math.min(...ratios) : 0;
  });
}
