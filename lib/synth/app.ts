import { Construct } from 'constructs';
import type { StagedProgram } from '../analysis/stage';
import { emit } from '../emit/emit';
import { assetsOf } from '../frontend/constructs/asset';
import { markAsOwn } from '../frontend/constructs/copies';
import type { Assembly } from '../manifest/assembly';
import { analyse } from './analyse';
import { deliver } from './deliver';
import { environmentReads } from './environment-reads';
import { INSIGHT_VARIABLE, PREVIEW_VARIABLE, PROGRAM_OF_APP, SIMULATE_VARIABLE } from './handover';
import { resolveSettings } from './settings';

export interface AppProps {
  /** `--output` beats it. @default `CDK_OUTDIR`, else `cdk.out` */
  readonly outdir?: string;
  /** Defaults for `node.tryGetContext`. `cdk.json` and `-c` beat them. */
  readonly context?: Record<string, unknown>;
}

/** The root of the construct tree. */
export class App extends Construct {
  /** Absolute. */
  readonly outdir: string;

  constructor(props: AppProps = {}) {
    super(undefined as never, '');
    const { outdir, context } = resolveSettings(props);
    this.outdir = outdir;
    markAsOwn(this);
    for (const [key, value] of Object.entries(context)) this.node.setContext(key, value);
  }

  /** @internal For `synth convert`, which has a copy of this code of its own, and so cannot read the tree itself. */
  [Symbol.for(PROGRAM_OF_APP)](): StagedProgram {
    return analyse(this);
  }

  /* eslint-disable @typescript-eslint/no-require-imports -- A plain `synth` needs no previews and no insight. */
  /** Runs the passes and writes the result. If anything is wrong, it throws every error at once and writes nothing. */
  synth(): Assembly {
    const program = analyse(this);
    const assembly = emit(program, this.outdir);
    deliver({
      ...assembly,
      assets: assetsOf(this),
      environmentReads: environmentReads(),
      ...(process.env[PREVIEW_VARIABLE] && {
        previews: (require('../simulate/preview') as typeof import('../simulate/preview')).previewsOf(program),
      }),
      ...(process.env[INSIGHT_VARIABLE] && {
        insight: (require('./insight') as typeof import('./insight')).insightOf(this, program),
      }),
      ...(process.env[SIMULATE_VARIABLE] && {
        simulation: (require('./insight') as typeof import('./insight')).simulationOf(program),
      }),
    });
    return assembly;
  }
}
