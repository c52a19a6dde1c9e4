import { ABSOLUTE_64, type Aim, type Architecture, fits, relative32, RELATIVE_64, type Rule } from './architecture.js';

/** The psABI's `R_AARCH64_*`. */
const [ABS64, PREL64, PREL32, ADR_PREL_PG_HI21, ADD_ABS_LO12_NC, JUMP26, CALL26] = [257, 260, 261, 275, 277, 282, 283];
const [LDST8, LDST16, LDST32, LDST64, LDST128, ADR_GOT_PAGE, LD64_GOT_LO12_NC] = [278, 284, 285, 286, 299, 311, 312];

function addBits(image: DataView, at: number, bits: number): void {
  image.setUint32(at, image.getUint32(at, true) | bits, true);
}

function page(aim: Aim): Rule {
  return {
    aim,
    fill(image, at, address, place) {
      const pages = (address >> 12n) - (place >> 12n);
      addBits(image, at, (Number(pages & 3n) << 29) | (Number((pages >> 2n) & 0x7ffffn) << 5));
      return fits(pages, 21);
    },
  };
}

/** The field counts in units of the access's size. */
function withinPage(aim: Aim, size: number): Rule {
  return {
    aim,
    fill(image, at, address) {
      const offset = Number(address & 0xfffn);
      addBits(image, at, (offset / size) << 10);
      return offset % size === 0;
    },
  };
}

const BRANCH: Rule = {
  aim: 'callee',
  fill(image, at, address, place) {
    addBits(image, at, Number(((address - place) >> 2n) & 0x3ffffffn));
    return fits(address - place, 28);
  },
};

export const AARCH64: Architecture = {
  rules: {
    [ABS64]: ABSOLUTE_64,
    [PREL64]: RELATIVE_64,
    [PREL32]: relative32('symbol'),
    [ADR_PREL_PG_HI21]: page('symbol'),
    [ADD_ABS_LO12_NC]: withinPage('symbol', 1),
    [JUMP26]: BRANCH,
    [CALL26]: BRANCH,
    [LDST8]: withinPage('symbol', 1),
    [LDST16]: withinPage('symbol', 2),
    [LDST32]: withinPage('symbol', 4),
    [LDST64]: withinPage('symbol', 8),
    [LDST128]: withinPage('symbol', 16),
    [ADR_GOT_PAGE]: page('entry'),
    [LD64_GOT_LO12_NC]: withinPage('entry', 8),
  },
  stub: {
    // adrp x16, entry; ldr x17, [x16, :lo12:entry]; br x17; brk #0
    bytes: [0x10, 0x00, 0x00, 0x90, 0x11, 0x02, 0x40, 0xf9, 0x20, 0x02, 0x1f, 0xd6, 0x00, 0x00, 0x20, 0xd4],
    fields: [
      { offset: 0, type: ADR_GOT_PAGE, addend: 0 },
      { offset: 4, type: LD64_GOT_LO12_NC, addend: 0 },
    ],
  },
};
