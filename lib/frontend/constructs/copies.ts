import type { IConstruct } from 'constructs';
import { refuse } from '../../diagnostics/diagnostic';
import { PACKAGE_FOLDER } from '../../diagnostics/project';

/** The same key in every installed copy of this package. Each copy keeps its own records, which no other can read. */
const MADE_BY = Symbol.for('stagecraft.madeBy');
const THIS_COPY = { folder: PACKAGE_FOLDER };

export function markAsOwn(app: IConstruct): void {
  Object.defineProperty(app, MADE_BY, { value: THIS_COPY });
}

export function refuseOtherCopy(scope: IConstruct): void {
  const maker = (scope.node.root as { [MADE_BY]?: typeof THIS_COPY })[MADE_BY];
  if (!maker || maker === THIS_COPY) return;
  refuse(
    `Two copies of stagecraft are loaded, and cannot build one app: the App is from ${maker.folder}, and this construct from ${THIS_COPY.folder}.`,
    'Find the second with `npm ls stagecraft`, and run `npm dedupe`. A construct library should have stagecraft among its peerDependencies.',
  );
}
