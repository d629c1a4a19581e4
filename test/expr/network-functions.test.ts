import { describeCalls, fails, fn, UNDECIDED } from '../support/scalar-calls';

describeCalls('cidrhost and cidrnetmask', [
  [fn('cidrhost', '10.0.0.5/24', 2), '10.0.0.2'],
  [fn('cidrhost', '10.0.0.0/24', -1), '10.0.0.255'],
  [fn('cidrhost', '010.0.0.0/24', 1), '10.0.0.1'],
  [fn('cidrhost', 'FD00:0:0:1::/64', 2n ** 48n), 'fd00:0:0:1:1::'],
  [fn('cidrhost', '10.0.0.0/24', 256), fails(/host number must be below/, 1)],
  [fn('cidrhost', '10.0.0/24', 1), fails(/CIDR notation/, 0)],
  [fn('cidrhost', '::ffff:1.2.3.0/120', 1), UNDECIDED],
  [fn('cidrnetmask', '10.0.0.0/12'), '255.240.0.0'],
  [fn('cidrnetmask', 'fd00::/12'), fails(/IPv4/, 0)],
]);

describeCalls('cidrsubnet and cidrsubnets', [
  [fn('cidrsubnet', '10.0.0.0/16', 8, 255), '10.0.255.0/24'],
  [fn('cidrsubnet', 'fd00::/16', 48, 5), 'fd00:0:0:5::/64'],
  [fn('cidrsubnet', '10.0.0.0/16', 8, 256), fails(/must fit in the new bits/, 2)],
  [fn('cidrsubnet', '10.0.0.0/16', 17, 0), fails(/within \/32/, 1)],
  [fn('cidrsubnet', '10.0.0.0/16', 8, -1), UNDECIDED],
  [fn('cidrsubnets', '10.0.0.0/16', 8, 4, 8), ['10.0.0.0/24', '10.0.16.0/20', '10.0.32.0/24']],
  [fn('cidrsubnets', '10.0.0.0/16'), []],
  [fn('cidrsubnets', '10.0.0.0/16', 1, 1, 1), fails(/no room left in "10.0.0.0\/16" for subnet 3/, 3)],
  [fn('cidrsubnets', '10.0.0.0/16', 0), fails(/from 1 to 32/, 1)],
]);
