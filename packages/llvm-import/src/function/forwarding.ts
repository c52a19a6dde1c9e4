/**
 * The thunk of a variadic C++ method passes on arguments that it knows nothing of, with `musttail call f(this, ...)`.
 * Here it gets a parameter for each argument register that is left, and passes them all on. What came on the stack is
 * still there at the jump.
 */
import type { ModuleReader } from '../module/module-reader.js';
import { attributed } from '../syntax/attributes.js';
import { takesFloatRegister } from './convention.js';
import type { Body } from './header.js';

/** In a function type, the callee would follow. */
const FORWARDING_CALL = /\bmusttail call .*\.\.\.\)(?![ \t]*[@%])/;
const FLOAT_REGISTERS = 8;

/** Gives a variadic function those parameters if it needs them. */
export function withForwardedRegisters(module: ModuleReader, body: Body): Body {
  const { header, convention, parameters } = body;
  if (!FORWARDING_CALL.test(module.scanner.source.text.slice(body.start, body.end))) return body;
  if (module.target === undefined || header.signature.convention !== undefined) {
    throw module.scanner.error(
      "passing `...` on is not supported without a target, or outside C's convention",
      body.start,
    );
  }
  const isAarch64 = module.target === 'aarch64';
  let [integers, floats] = [isAarch64 ? 8 : 6, FLOAT_REGISTERS];
  for (const { type, passing } of header.signature.parameters) {
    if (takesFloatRegister(type)) floats--;
    else if (passing.kind !== 'resultAddress' || !isAarch64) integers--;
  }
  const several = (count: number, type: 'i64' | 'f128') =>
    Array.from({ length: Math.max(count, 0) }, () => attributed(module.types.of(type)));
  const forwarded = [...several(integers, 'i64'), ...several(floats, 'f128')];
  const widened = module.conventionOf(convention.result, [...parameters, ...forwarded], false);
  header.signature = widened.signature;
  return { ...body, convention: widened, forwarded };
}
