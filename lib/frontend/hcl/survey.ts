import { WHOLE } from '../../expr/flow/demand';
import { framesOf } from './frames';
import { addressOf, attributeOf } from './module';
import { repeatOf, traceAttribute, type Frame } from './trace';

/** What a root's files say of its objects, and neither a plan nor the state does. No address has keys. */
export interface Survey {
  /** The blocks and the module calls whose objects a `removed` block leaves standing. */
  readonly forgotten: readonly string[];
  /** The module calls in which no instance can use another. */
  readonly isolated: readonly string[];
}

export async function surveyRoot(root: string, readsTofu: boolean): Promise<Survey> {
  const frames = await framesOf(root, readsTofu);
  return { forgotten: frames.flatMap((frame) => forgottenIn(frame, readsTofu)), isolated: frames.flatMap(isolatedIn) };
}

function forgottenIn({ module, prefix }: Frame, readsTofu: boolean): string[] {
  return module.all('removed').flatMap((block) => {
    // In JSON, a nested block is one attribute.
    const setting = attributeOf(block, 'lifecycle.destroy') ?? attributeOf(block, 'lifecycle');
    const isKept = setting ? !setting.text.includes('true') : readsTofu;
    return isKept ? prefix + (attributeOf(block, 'from')?.text ?? '') : [];
  });
}

/** A hub and its spokes may share a call, whose arguments then lead back into it. */
function isolatedIn(frame: Frame): string[] {
  return frame.module.all('module').flatMap((call) => {
    if (!repeatOf(call) || !frame.children.has(call.labels.join())) return [];
    const own = frame.prefix + addressOf(call);
    const used = call.attributes.flatMap((argument) => traceAttribute(frame, call, argument, WHOLE, 'all'));
    return used.some(({ address }) => address?.startsWith(`${own}.`)) ? [] : own;
  });
}
