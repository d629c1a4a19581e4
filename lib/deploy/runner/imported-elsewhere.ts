import { respell, withoutKeys } from '../../address/address';
import { expand } from '../../analysis/expansion';
import { ProgramValues } from '../../analysis/values';
import { error, StagecraftError, warning } from '../../diagnostics/diagnostic';
import { deletes, type Change } from '../../engine/report';
import { resultOrFailure } from '../../expr/values/evaluation-error';
import { isSameObject } from '../state/likeness';
import type { StateObject } from '../state/state';
import { configurationOf } from '../workspace/configuration';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';
import { plannedIn } from './side-plan';

/** An object that an `import` block adopts, or has adopted. */
interface Claim {
  readonly address: string;
  readonly attributes: unknown;
}

const blockOf = (to: string): string => withoutKeys(to.replace(/\[each\.[^\]]*\]$/, ''));
const typeOf = (address: string): string | undefined => blockOf(address).split('.').at(-2);

/** Refuses a plan that would destroy an object which another stack imports. `leaving` are stacks that are destroyed too. */
export async function refuseDestroyingImported(
  unit: Unit,
  changes: readonly Change[],
  session: Session,
  leaving: readonly Unit[] = [],
): Promise<void> {
  const deleted = new Set(changes.filter(deletes).map(({ address }) => respell(address)));
  const types = new Set([...deleted].map(typeOf));
  for (const other of deleted.size > 0 ? session.setup.units : []) {
    if (other === unit || leaving.includes(other) || !(other instanceof StackUnit)) continue;
    const imports = [other.configuration.import ?? []].flat().filter(({ to }) => types.has(typeOf(to)));
    if (imports.length === 0) continue;
    const objects = (await session.storeOf(unit).read()).objects.filter(({ address }) => deleted.has(address));
    for (const { address, attributes } of await claimsOf(
      other,
      imports.map(({ to }) => blockOf(to)),
      session,
    )) {
      const object = objects.find((one) => one.type === typeOf(address) && mayBeImported(one, attributes));
      if (!object) continue;
      const message = `The plan of "${unit.name}" would destroy ${object.address}, which "${other.name}" imports as ${address}. That plan was not applied.`;
      const fix = `To move the object, give the new resource movedFrom: '${unit.name}:${object.block}' in place of its import. If it is another object with the same id, remove the import once it is deployed.`;
      throw new StagecraftError([
        error(imports.find(({ to }) => blockOf(to) === blockOf(address))?.['//'], message, fix),
      ]);
    }
  }
}

/** An import reads the object anew, so its attributes may differ from the state's. An import's id may be an ARN. */
function mayBeImported(object: StateObject, attributes: unknown): boolean {
  const [own, claimed] = [object.attributes, attributes] as ({ id?: unknown; arn?: unknown } | null | undefined)[];
  return isSameObject(object, { attributes }) !== 'no' || (Boolean(claimed?.id) && claimed?.id === own?.arn);
}

/** What is imported by an id need not have that id, so the engine is asked. The ids as they are written cover what it cannot plan. */
async function claimsOf(unit: StackUnit, blocks: readonly string[], session: Session): Promise<Claim[]> {
  const planned = (await plannedIn(unit, session)).map(({ address, before }) => ({ address, attributes: before }));
  const claims = planned.filter(({ address, attributes }) => attributes && blocks.includes(withoutKeys(address)));
  const covered = new Set(planned.map(({ address }) => withoutKeys(address)));
  return [
    ...claims,
    ...writtenIn(
      unit,
      blocks.filter((block) => !covered.has(block)),
      session,
    ),
  ];
}

function writtenIn(unit: StackUnit, blocks: readonly string[], session: Session): Claim[] {
  const configuration = blocks.length > 0 ? configurationOf(unit, session.setup, session.setup.planArgs) : undefined;
  if (!configuration) return [];
  const { evaluator } = new ProgramValues(configuration.program, configuration);
  const imports = configuration.program.stacks
    .flatMap((stack) => stack.imports)
    .filter(({ name }) => blocks.includes(blockOf(name)));
  return imports.flatMap(({ name, id, repeat, site }) => {
    const expansion = repeat && expand(repeat, [evaluator.root], evaluator);
    const ids = (expansion?.instances() ?? [evaluator.root]).map((scope) =>
      resultOrFailure(() => evaluator.evaluate(id, scope)),
    );
    const texts = ids.flatMap((value) => ('kind' in value && value.kind === 'string' ? value.value : []));
    if (texts.length < ids.length || (expansion && expansion.unknownIn.length + expansion.failures.length > 0)) {
      const message = `The id that "${unit.name}" imports as ${blockOf(name)} is not known yet, and another stack destroys an object of that type.`;
      session.warnOnce(
        warning(
          site,
          message,
          'Before you approve, check that it is not the same object. To move an object, use movedFrom.',
        ),
      );
    }
    return texts.map((text) => ({ address: blockOf(name), attributes: { id: text } }));
  });
}
