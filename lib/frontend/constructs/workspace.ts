import { reference } from '../../expr/syntax/build';
import { STRING } from '../../expr/values/type';
import { tokenOf } from './tokens/token';
import type { Token } from './tokens/types';

const WORKSPACE = reference({ kind: 'environment', repeat: undefined }, 'terraform.workspace', { type: STRING });

/** The name of the engine's workspace, which `TF_WORKSPACE` selects. It is known while planning. */
export function workspaceName(): Token<string> {
  return tokenOf(WORKSPACE);
}
