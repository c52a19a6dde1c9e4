import type {
  AtomicOperator,
  BlockId,
  Convention,
  DataDefinition,
  FunctionDefinition,
  IntrinsicName,
  LocalId,
} from '@placement/ir';
import type { SsaFunction, StructType, Type, VectorForm, VectorType, WideFloatType } from '@placement/ir';
import type { StructPassing } from './convention/struct-passing.js';
import type { VariableTracker } from '../debug/variable-tracker.js';

/** For each intrinsic that a selector handles, the types of the first argument that it takes. */
export type NativeIntrinsics = Readonly<Partial<Record<IntrinsicName, readonly Type[]>>>;

/** What a target's selector can do by itself. Lowering expands the rest. */
export interface LoweringOptions {
  /** Promote frame objects to values and clean up. Without it, lowering does only what the legal form needs. */
  readonly optimise: boolean;
  /** Follow the function's source variables. It changes no instruction. */
  readonly debugInfo?: boolean;
  /** Give each source variable one home in the frame, where a debugger can change it. */
  readonly variablesInMemory?: boolean;
  /** Stop with a message on division by zero, on division overflow and on reaching `unreachable`. */
  readonly checks?: boolean;
  /**
   * For each arithmetic intrinsic that the selector handles, the types of the first argument that it takes. Without
   * `compare_exchange_pair` among them, atomic accesses to 16 bytes call libatomic.
   */
  readonly nativeIntrinsics: NativeIntrinsics;
  /** By the name of a processor's feature: what the selector also handles in a function that may use it. */
  readonly featureIntrinsics?: ReadonlyMap<string, NativeIntrinsics>;
  /** The `atomicUpdate` operators that the selector handles. The others become `compareExchange` loops. */
  readonly nativeAtomics: readonly AtomicOperator[];
  /** Whether the selector handles `fptoui` and `uitofp`. */
  readonly nativeUnsignedConversions: boolean;
  /** The largest constant size, in bytes, at which the selector writes out each of these. Others become calls. */
  readonly inlineBytes: { readonly memcpy: number; readonly memmove: number; readonly memset: number };
  /** Whether narrow loads and stores may become wide ones, which need not be aligned. */
  readonly joinsAccesses?: boolean;
  /** Whether two loads, or two stores, of this size can be one instruction if the lower is at this offset from a base. */
  readonly pairsAccesses?: (size: number, offset: number) => boolean;
  /** What C's `long double` is, which decides the names in libm. Without it, both wide floats are refused. */
  readonly longDouble?: WideFloatType;
  /** Whether the selector handles this step on vector registers. Without it, each lane of a vector is a scalar. */
  readonly selectsVector?: (form: VectorForm) => boolean;
  /** Undefined if the selector has none of this name and these types. A `pure` one has no effect, and reads no memory. */
  readonly targetIntrinsic?: (
    name: string,
    parameters: readonly Type[],
    results: readonly Type[],
  ) => 'pure' | 'effect' | undefined;
  /**
   * The name of its intrinsic, if it has one, that loads so many vectors from records of one lane of each, or stores
   * them. It takes the vectors that it stores, and then the address.
   */
  readonly interleavedAccess?: (kind: 'load' | 'store', count: number, type: VectorType) => string | undefined;
  /** How the target passes a struct by value. Only a function that passes one needs it. */
  readonly classifyStruct?: (struct: StructType, convention?: Convention) => StructPassing;
}

/** A function in the legal form that docs/project/legal-form.md defines. */
export interface LoweredFunction {
  /** Its blocks stand in their final order, and each branch has a probability. */
  readonly ssa: SsaFunction;
  /** If not, the blocks keep the source's order, and the code must follow the source statement by statement. */
  readonly isOptimised: boolean;
  /** Where debug information is wanted. The steps' positions are then its anchors. */
  readonly tracker: VariableTracker | undefined;
  /** For each block, how often it is expected to run in one call. Each is finite and above zero. */
  readonly frequencies: Float64Array;
  /** The blocks in an order in which a def comes before each use but a phi's. */
  readonly reversePostorder: Int32Array;
  /** For each block in a loop, its nearest dominator outside the innermost one. For another, the block itself. */
  readonly preheaders: Int32Array;
  /** Where the label of a `blockAddress` goes, by the name in that constant, for each target of an `indirectJump`. */
  readonly landings: ReadonlyMap<string, BlockId>;
  /** What its landing pads and `type_id`s name, `undefined` for any exception. A type's id is its index plus one. */
  readonly caughtTypes: readonly (string | undefined)[];
  /** The locals that had the type `ref`. */
  readonly references: ReadonlySet<LocalId>;
  /** Under `variablesInMemory`, by local: 1 if its value must live in a frame object, and its def be folded nowhere. */
  readonly residents: Uint8Array | undefined;
  /** The private strings that its checks print. The module doesn't have them, so they go out with the function. */
  readonly messages: readonly DataDefinition[];
}

/** A `LoweredFunction`, with the function also as plain objects. */
export interface LoweredDefinition extends LoweredFunction {
  readonly definition: FunctionDefinition;
}
