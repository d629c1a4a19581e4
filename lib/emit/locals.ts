import type { Expr } from '../expr/syntax/node';
import { addressed } from './forms';
import type { Json } from './json';

/** The locals of one stack, and the other names that the emitter makes up. A local is written only if it is used. */
export class Locals {
  private readonly definitions = new Map<string, Expr | (() => Json)>();
  private readonly used = new Set<string>();
  private readonly taken = new Map<string, number>();
  private userAddresses: ReadonlySet<string> | undefined;

  constructor(private readonly declared: readonly (readonly { readonly address: string }[])[]) {}

  /** An expression that reads the new local. */
  define(wish: string, value: Expr | (() => Json)): Expr {
    return addressed(this.reserve(wish, value));
  }

  /** The address of the new local. */
  reserve(wish: string, value: Expr | (() => Json)): string {
    const address = this.unique(`local.${wish}`);
    this.definitions.set(address, value);
    return address;
  }

  /** The name for a `terraform_data`, a `data.terraform_remote_state` or an `output` that none of the user's has. */
  blockName(prefix: string, wish: string): string {
    return this.unique(`${prefix}.${wish}`).slice(prefix.length + 1);
  }

  use(address: string): string {
    if (this.definitions.has(address)) this.used.add(address);
    return address;
  }

  expressions(): Expr[] {
    return [...this.definitions.values()].filter((value) => typeof value !== 'function');
  }

  /** Writing one local may use others, which are then written too. */
  write(toJson: (expr: Expr) => Json): [name: string, value: Json][] {
    const written: [string, Json][] = [];
    for (const address of this.used) {
      const value = this.definitions.get(address);
      if (value) written.push([address.slice('local.'.length), typeof value === 'function' ? value() : toJson(value)]);
    }
    return written;
  }

  private unique(wish: string): string {
    this.userAddresses ??= new Set(this.declared.flatMap((kind) => kind.map((one) => one.address)));
    let address = wish;
    let suffix = this.taken.get(wish) ?? 1;
    while (this.taken.has(address) || this.userAddresses.has(address)) address = `${wish}_${++suffix}`;
    this.taken.set(address, 1).set(wish, suffix);
    return address;
  }
}
