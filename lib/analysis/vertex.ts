import type { Expr } from '../expr/syntax/node';
import type { BlockRecord, ImportRecord, Module, NamedValue, ProviderRecord, RepeatRecord } from '../program/program';
import type { StackProgram } from '../program/program';

/**
 * What the engine orders. A `Module` is the start of a call, which all inside it follows, and the call's own block is
 * its end. A large expression is a vertex too, so that sharing it among many blocks does not multiply its edges.
 */
export type Vertex = BlockRecord | RepeatRecord | ProviderRecord | NamedValue | ImportRecord | Module | Expr;

export const isBlock = (vertex: Vertex): vertex is BlockRecord => vertex.kind === 'resource' || vertex.kind === 'data';
export const isRepeat = (vertex: object): vertex is RepeatRecord => 'chain' in vertex;
export const isExpr = (vertex: object): vertex is Expr => 'traits' in vertex;

/** A map over the vertices of one stack. Its blocks go in an array, since hashing many of them misses the CPU's cache. */
export class VertexMap<Value> {
  private readonly ofBlocks: (Value | undefined)[];
  private readonly ofOthers = new Map<Vertex, Value>();

  constructor(private readonly stack: StackProgram) {
    this.ofBlocks = new Array<Value | undefined>(stack.blocks.length).fill(undefined);
  }

  get(vertex: Vertex): Value | undefined {
    const serial = this.serialOf(vertex);
    return serial === undefined ? this.ofOthers.get(vertex) : this.ofBlocks[serial];
  }

  set(vertex: Vertex, value: Value): void {
    const serial = this.serialOf(vertex);
    if (serial === undefined) this.ofOthers.set(vertex, value);
    else this.ofBlocks[serial] = value;
  }

  private serialOf(vertex: Vertex): number | undefined {
    return isBlock(vertex) && vertex.stack === this.stack.record ? vertex.serial : undefined;
  }
}
