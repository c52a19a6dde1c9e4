import { BARE, lower } from '../lowering.test-support.js';

test('only a function that passes a struct by value needs `classifyStruct`', () => {
  const options = { ...BARE, classifyStruct: undefined };
  expect(lower('function @f(%p: ptr) { return }', options).definition.blocks).toHaveLength(1);
  expect(() => lower('function @f(%p: ptr by_value(struct(a: i64))) { return }', options)).toThrow(
    'a struct that is passed by value needs the option `classifyStruct`',
  );
});
