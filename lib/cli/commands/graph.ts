import { synthesizeWithInsight } from '../app/synthesize';
import { fold } from '../graph/fold';
import { toDot, toMermaid, toSvg } from '../graph/formats';
import type { AppOptions } from '../options';
import { printResult } from '../terminal';

const FORMATS = { svg: toSvg, mermaid: toMermaid, dot: toDot };

export interface GraphOptions extends AppOptions {
  readonly format: keyof typeof FORMATS;
  readonly maxBoxes?: number;
}

export async function graph(options: GraphOptions): Promise<void> {
  const { blocks } = await synthesizeWithInsight(options);
  printResult(await FORMATS[options.format](fold(blocks, options.maxBoxes)));
}
