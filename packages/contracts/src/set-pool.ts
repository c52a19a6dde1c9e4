import { doubled, newIntegers } from './slabs.js';

/** An immutable set in a `SetPool`. */
export type SetId = number & { readonly idOf?: 'set' };

const WORD_BITS = 5;
const FAN_BITS = 2;
const FAN = 1 << FAN_BITS;
/** Unions of trees this high are remembered, since many blocks may ask for the same large one. */
const REMEMBERED_HEIGHT = 5;

/**
 * Sets of small integers that share their common parts, so that a set for each block costs only what the block changes.
 *
 * A set of height 0 is a word of 32 bits, and a higher one is a node of four lower ones. A change copies the nodes on
 * one path. Two sets that have a node in common have its members in common, so no operation looks inside it.
 */
export class SetPool {
  static readonly EMPTY: SetId = 0;
  /** What `compare` lists. */
  readonly differing: Int32Array;
  private readonly height: number;
  /** The first node is the empty one, at each height. */
  private nodes: Int32Array;
  private used = FAN;
  private unions: Map<string, SetId> | undefined = undefined;

  /** The members are from 0 up to `memberCount`. */
  constructor(memberCount: number) {
    let height = 0;
    while (memberCount > 2 ** (WORD_BITS + height * FAN_BITS)) height++;
    this.height = height;
    this.nodes = newIntegers(FAN + memberCount * height * FAN * 4);
    this.differing = newIntegers(memberCount);
  }

  has(set: SetId, member: number): boolean {
    let part: number = set;
    for (let height = this.height; height > 0; height--) part = this.nodes[part + childIndex(member, height)];
    return (part & (1 << member)) !== 0;
  }

  with(set: SetId, member: number): SetId {
    if (this.height === 0) return set | (1 << member);
    return this.has(set, member) ? set : this.toggled(set, member, this.height);
  }

  without(set: SetId, member: number): SetId {
    if (this.height === 0) return set & ~(1 << member);
    return this.has(set, member) ? this.toggled(set, member, this.height) : set;
  }

  /** Gives `set` itself if `other` adds nothing to it. */
  union(set: SetId, other: SetId): SetId {
    return this.unionAt(set, other, this.height);
  }

  /** Lists in `differing` each member of `set` alone, and the complement of each of `other` alone. Gives their number. */
  compare(set: SetId, other: SetId): number {
    return set === other ? 0 : this.listDifferences(set, other, this.height, 0, 0);
  }

  private toggled(set: SetId, member: number, height: number): SetId {
    const index = childIndex(member, height);
    const old = this.nodes[set + index];
    const child = height === 1 ? old ^ (1 << member) : this.toggled(old, member, height - 1);
    const { nodes } = this;
    return this.node(
      index === 0 ? child : nodes[set],
      index === 1 ? child : nodes[set + 1],
      index === 2 ? child : nodes[set + 2],
      index === 3 ? child : nodes[set + 3],
    );
  }

  private unionAt(set: SetId, other: SetId, height: number): SetId {
    if (height === 0 || set === other || set === SetPool.EMPTY || other === SetPool.EMPTY) return set | other;
    if (height < REMEMBERED_HEIGHT) return this.joinChildren(set, other, height);
    const key = `${set} ${other}`;
    const union = (this.unions ??= new Map()).get(key) ?? this.joinChildren(set, other, height);
    this.unions.set(key, union);
    return union;
  }

  private joinChildren(set: SetId, other: SetId, height: number): SetId {
    // The column may grow meanwhile, but these nodes stay as they are in the old one.
    const { nodes } = this;
    const a = this.unionAt(nodes[set], nodes[other], height - 1);
    const b = this.unionAt(nodes[set + 1], nodes[other + 1], height - 1);
    const c = this.unionAt(nodes[set + 2], nodes[other + 2], height - 1);
    const d = this.unionAt(nodes[set + 3], nodes[other + 3], height - 1);
    if (a === nodes[set] && b === nodes[set + 1] && c === nodes[set + 2] && d === nodes[set + 3]) return set;
    if (a === nodes[other] && b === nodes[other + 1] && c === nodes[other + 2] && d === nodes[other + 3]) return other;
    return this.node(a, b, c, d);
  }

  private node(a: number, b: number, c: number, d: number): SetId {
    if ((a | b | c | d) === 0) return SetPool.EMPTY;
    const node = this.used;
    if (node === this.nodes.length) this.nodes = doubled(this.nodes);
    const { nodes } = this;
    this.used = node + FAN;
    nodes[node] = a;
    nodes[node + 1] = b;
    nodes[node + 2] = c;
    nodes[node + 3] = d;
    return node;
  }

  private listDifferences(set: SetId, other: SetId, height: number, least: number, listed: number): number {
    const { nodes, differing } = this;
    if (height === 0) {
      for (let rest = set ^ other; rest !== 0; rest &= (rest - 1) | 0) {
        const bit = 31 - Math.clz32(rest & (0 - rest));
        differing[listed++] = (least + bit) ^ -((other >> bit) & 1);
      }
      return listed;
    }
    const span = 1 << (WORD_BITS + (height - 1) * FAN_BITS);
    for (let index = 0; index < FAN; index++) {
      if (nodes[set + index] === nodes[other + index]) continue;
      listed = this.listDifferences(nodes[set + index], nodes[other + index], height - 1, least + index * span, listed);
    }
    return listed;
  }
}

function childIndex(member: number, height: number): number {
  return (member >> (WORD_BITS + (height - 1) * FAN_BITS)) & (FAN - 1);
}
