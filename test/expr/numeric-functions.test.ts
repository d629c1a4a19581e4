import { describeCalls, fails, fn, op, UNDECIDED } from '../support/scalar-calls';

describeCalls('numeric functions', [
  [fn('abs', -1.5), 1.5],
  [fn('ceil', op('*', 0.1, 30)), 3],
  [fn('floor', -0.5), -1],
  [fn('signum', -7), -1],
  [fn('signum', 0.5), fails(/whole number/, 0)],
  [fn('min', 3, '2', 4), 2],
  [fn('max', -1), -1],
  [fn('sum', [0.1, '0.2']), 0.3],
  [fn('sum', []), fails(/empty list/, 0)],
  [fn('sum', [1, null]), fails(/one is null/, 0)],
  [fn('sum', { a: 1 }), fails(/list or a set/, 0)],
  [fn('parseint', '-FF', 16), -255],
  [fn('parseint', 'Z', 62), 61],
  [fn('parseint', '12', 2), fails(/whole number in the given base/, 0)],
  [fn('parseint', 12, 10), fails(/must be a string/, 0)],
  [fn('parseint', '1', 63), fails(/from 2 to 62/, 1)],
]);

describeCalls('pow and log', [
  [fn('pow', 2, 10), 1024],
  [fn('pow', 10, -2), 0.01],
  [fn('pow', 9, 0.5), 3],
  [fn('pow', 1.1, 7), UNDECIDED],
  [fn('pow', -8, 0.5), fails(/no fractional power/, 0)],
  [fn('log', 1, 10), 0],
  [fn('log', -1, 2), fails(/no logarithm/, 0)],
  // The engine gives 3.0000000000000004.
  [fn('ceil', fn('log', 125, 5)), UNDECIDED],
]);

describeCalls('range', [
  [fn('range', 3), [0, 1, 2]],
  [fn('range', 0), []],
  [fn('range', 2.5), [0, 1, 2]],
  [fn('range', -2), [0, -1]],
  [fn('range', 3, 1), [3, 2]],
  [fn('range', 1, 2, 0.5), [1, 1.5]],
  [fn('range', 1, 1, 0), []],
  [fn('length', fn('range', 1024)), 1024],
  [fn('range', 1025), fails(/more than 1024/)],
  [fn('range', 1, 2, 0), fails(/more than 1024/)],
  [fn('range', 1, 2, -1), fails(/step must be positive/, 2)],
  [fn('range', 1, 2, 3, 4), fails(/at most/, 3)],
]);
