import type { BlockRecord } from '../frontend/constructs/block';
import type { StackRecord } from '../frontend/constructs/stack';
import type { Vertex } from './link';

/** A map over the vertices of one stack. Its blocks go in an array, since hashing many of them misses the CPU's cache. */
export class VertexMap<Value> {
  private readonly ofBlocks: (Value | undefined)[];
  private readonly ofOthers = new Map<Vertex, Value>();

  constructor(private readonly stack: StackRecord) {
    this.ofBlocks = new Array<Value | undefined>(stack.blocksMade).fill(undefined);
  }

  get(vertex: Vertex): Value | undefined {
    return this.isOwnBlock(vertex) ? this.ofBlocks[vertex.serial] : this.ofOthers.get(vertex);
  }

  set(vertex: Vertex, value: Value): void {
    if (this.isOwnBlock(vertex)) this.ofBlocks[vertex.serial] = value;
    else this.ofOthers.set(vertex, value);
  }

  private isOwnBlock(vertex: Vertex): vertex is BlockRecord {
    return (vertex.kind === 'resource' || vertex.kind === 'data') && vertex.stack === this.stack;
  }
}
