import { Liveness, PlacementBuilder, Registers } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';

/** A sound allocator, each of whose steps a test may replace with a faulty one. */
export function firstFit({
  name = 'first-fit',
  livenessOf = (input) => input.liveness,
  allowed = (input, value) => input.masks.of(value),
  finish = (input, homes) => void [input, homes],
} = {}) {
  return {
    name,
    place(input) {
      const { machine, problem } = input;
      const homes = new PlacementBuilder(problem);
      const matrix = new RegisterMatrix(problem, livenessOf(input));
      for (let value = 0; value < problem.valueCount; value++) {
        const { order } = machine.classes[problem.classOf(value)];
        const register = order.find((each) => Registers.has(allowed(input, value), each) && matrix.isFree(each, value));
        if (register === undefined) continue;
        matrix.assign(register, value);
        homes.setHome(value, register);
      }
      finish(input, homes);
      return homes.build();
    },
  };
}

/** Each value's first range alone. */
export function withoutLaterRanges({ problem, liveness }) {
  const values = Array.from({ length: problem.valueCount }, (_, value) => value);
  const ranges = values.filter((value) => liveness.isEverLive(value)).map((value) => liveness.firstRange(value));
  const valueRangeStart = new Int32Array(values.length + 1);
  for (const value of values) valueRangeStart[value + 1] = valueRangeStart[value] + Number(liveness.isEverLive(value));
  return new Liveness({
    valueRangeStart,
    rangeFrom: Int32Array.from(ranges, (range) => liveness.from(range)),
    rangeTo: Int32Array.from(ranges, (range) => liveness.to(range)),
  });
}
