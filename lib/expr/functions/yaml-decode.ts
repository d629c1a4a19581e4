import type * as Yaml from 'yaml';
import { isMapping, objectValue, stringValue, tupleValue } from '../values';
import { convert } from '../values/convert';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { STRING } from '../values/type';
import type { Value } from '../values/value';
import { CORE_TAG, resolvePlain, resolveTagged } from './yaml-scalar';
import { invalidYaml, parseYaml, yaml } from './yaml-syntax';

/** As the engine's `yamldecode`. The library reads the syntax, and the engine's own rules give the values. */
export function decodeYaml(given: string): Value {
  const text = given.replace(/^\ufeff/, '');
  return new YamlReader(text).value(parseYaml(text), 0);
}

class YamlReader {
  /** An anchor has no value while its own node is being read. */
  private readonly anchors = new Map<string, Value | undefined>();

  constructor(private readonly text: string) {}

  value(node: Yaml.ParsedNode | null, depth: number): Value {
    if (depth >= LIMITS.nesting) throw new Undecidable();
    if (!node) return resolvePlain('')!;
    if (yaml().isAlias(node)) {
      const value = this.anchors.get(node.source);
      if (value) return value;
      throw this.invalid(node, 'an alias names no anchor that is complete before it');
    }
    if (node.anchor === undefined) return this.content(node, depth);
    // One anchor inside another of the same name: the engine and the specification differ on which is meant.
    if (this.anchors.has(node.anchor) && !this.anchors.get(node.anchor)) throw new Undecidable();
    this.anchors.set(node.anchor, undefined);
    const value = this.content(node, depth);
    this.anchors.set(node.anchor, value);
    return value;
  }

  private content(node: Exclude<Yaml.ParsedNode, Yaml.Alias>, depth: number): Value {
    if (yaml().isScalar(node)) return this.scalar(node);
    const isMap = yaml().isMap(node);
    if (node.tag !== undefined && node.tag !== CORE_TAG + (isMap ? 'map' : 'seq'))
      throw this.invalid(node, 'the engine does not support this tag');
    if (!isMap) return tupleValue(node.items.map((item) => this.value(item, depth + 1)));
    // A later key wins, whether it is written out or merged in.
    return objectValue(node.items.flatMap(({ key, value }) => this.entries(key, value, depth + 1)));
  }

  private entries(key: Yaml.ParsedNode, node: Yaml.ParsedNode | null, depth: number): [string, Value][] {
    if (!yaml().isScalar(key)) throw this.invalid(key, 'a key is not a scalar');
    if (key.source !== '<<' || key.tag !== undefined) {
      const name = convert(this.scalar(key), STRING);
      if (name.kind !== 'string') throw this.invalid(key, 'a key is null');
      return [[name.value, this.value(node, depth)]];
    }
    const merged = this.value(node, depth);
    if (isMapping(merged)) return [...merged.entries];
    // Only newer engines merge a list of mappings.
    if (merged.kind === 'tuple') throw new Undecidable();
    throw this.invalid(key, 'the value of "<<" is not a mapping');
  }

  private scalar(node: Yaml.Scalar.Parsed): Value {
    const { tag, type } = node;
    // The library gives a block scalar a last line break even if the text ends without one.
    const isCutOff = type?.startsWith('BLOCK') && node.range[1] >= this.text.length && !this.text.endsWith('\n');
    const source = isCutOff ? node.source.replace(/\n$/, '') : node.source;
    const isQuoted = type === 'QUOTE_DOUBLE' || type === 'QUOTE_SINGLE';
    if (tag === undefined && isQuoted) return stringValue(source);
    const value = tag === undefined ? resolvePlain(source) : resolveTagged(source, tag, isQuoted);
    if (!value) throw this.invalid(node, `the engine does not support this ${tag === undefined ? 'number' : 'tag'}`);
    // The engine types a block scalar like a plain one, and then makes a string of it: `yes` becomes "true".
    return tag === undefined && type !== 'PLAIN' ? convert(value, STRING) : value;
  }

  private invalid(node: Yaml.ParsedNode, cause: string): EvaluationError {
    return invalidYaml(this.text, node.range[0], cause);
  }
}
