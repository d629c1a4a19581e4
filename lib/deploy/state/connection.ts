import once from 'lodash/once';
import pickBy from 'lodash/pickBy';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { splitFlag } from '../../engine/flags';
import { encodeJson } from '../../expr/functions/json';
import { staticEvaluator } from '../../frontend/hcl/backend';
import type { Unit } from '../workspace/unit';
import { valuesOf, type VariableSources } from '../workspace/variables';
import { isSameBackend, locate, locatingSettings, resolvedIn } from './backend';
import type { Backend, Settings, StateLocation } from './backend';
import { readBackendConfig } from './backend-config';
import { EngineData } from './engine-data';
import type { Input } from './environment';
import { settingsOutsideOutput } from './local-state';

export interface BackendSources extends VariableSources {
  /** Each is `key=value` or a file. */
  readonly backendConfig: readonly string[];
  /** What `TF_CLI_ARGS` and `TF_CLI_ARGS_init` add to each `init`. */
  readonly ambientInitArgs: readonly string[];
}

/** How a unit reaches its state in this run. */
export interface Connection {
  readonly location: StateLocation;
  readonly data: EngineData;
  /** What `init` must be given besides the configuration. */
  readonly initSettings: Settings;
  /** What the user gave besides the configuration. */
  readonly givenSettings: Settings;
  /** The settings that a flag gave. Another value for one of them means another environment. */
  readonly chosen: readonly string[];
  /** The variables that the backend reads. */
  readonly inputs: readonly Input[];
  /** False for a plain root with no backend, whose state the engine keeps in the root. */
  readonly isDeclared: boolean;
  /** Whether all settings are known, so that those of an earlier `init` can be replaced. */
  readonly isComplete: boolean;
}

/** Works out where a unit's state is, and which data folder belongs to it. It does not start the engine. */
export function connect(unit: Unit, sources: BackendSources): Connection {
  const main = EngineData.of(unit.directory);
  const recorded = main.backend();
  const workspace = main.workspace();
  const variables = once(() => valuesOf(unit, sources));
  const inputs: Input[] = [];
  const evaluate = staticEvaluator(unit.directory, unit.readsTofu, {
    workspace,
    variable(name) {
      const value = variables().get(name);
      if (value)
        inputs.push({ kind: 'var', name, value: value.kind === 'string' ? value.value : encodeJson(value, 0) });
      return value;
    },
  });
  const flags = readBackendConfig(sources.backendConfig, '.', evaluate);
  const declared = unit.backend(evaluate);
  if (!declared) {
    if (sources.backendConfig.length > 0) {
      const message = `"${unit.name}" has no backend block, so the engine would ignore --backend-config and use terraform.tfstate.`;
      throw new StagecraftError([error(undefined, message, 'Add a backend block to the root, or leave out the flag.')]);
    }
    const backend = resolvedIn(unit.directory, { type: 'local', settings: {} });
    const data = recorded ? main.separateFor(backend) : main;
    const location = locate(backend, workspace);
    return {
      location,
      data,
      initSettings: {},
      givenSettings: {},
      chosen: [],
      inputs,
      isDeclared: false,
      isComplete: true,
    };
  }

  const { type } = declared;
  const ambient = splitFlag(sources.ambientInitArgs, 'backend-config').own.map((flag) => flag.replace(/^.*?=/, ''));
  const givenSettings = { ...readBackendConfig(ambient, unit.directory, evaluate), ...flags };
  const initSettings = { ...flags, ...settingsOutsideOutput(unit, declared, givenSettings) };
  const known = { ...declared.settings, ...givenSettings, ...initSettings };
  const hasFlags = Object.keys(givenSettings).length > 0;
  // With no flags, a plain root goes on with the settings that its own `init` was given, as the engine does.
  const earlier = !unit.manifest && recorded?.type === type ? recorded.settings : {};
  const filled = resolvedIn(unit.directory, { type, settings: { ...earlier, ...known } });
  const inherits = !unit.manifest && !hasFlags && recorded !== undefined && isSameBackend(filled, recorded);
  const backend = inherits ? filled : resolvedIn(unit.directory, { type, settings: known });

  const unread = declared.unread.filter(
    ({ name }) => !Object.hasOwn(inherits ? { ...earlier, ...known } : known, name),
  );
  if (unread.length > 0) {
    const fix = 'Give the variables that it reads with --var or --var-file, or the setting with --backend-config.';
    throw new StagecraftError(
      unread.map(({ name, site }) => error(site, `The backend setting "${name}" has no value yet.`, fix)),
    );
  }
  if (inherits && main.hasOthers) refuseUnsaid(unit, backend, known);

  // The first release gave a stack with a path no `workspace_dir`.
  const hasSamePath = unit.manifest && type === 'local' && recorded?.settings.path === backend.settings.path;
  const data = !recorded || hasSamePath || isSameBackend(backend, recorded) ? main : main.separateFor(backend);
  const chosen = Object.keys(givenSettings);
  const isComplete = !inherits || inputs.length > 0;
  const location = locate(backend, workspace);
  return { location, data, initSettings, givenSettings, chosen, inputs, isDeclared: true, isComplete };
}

/** Once a root has been used with several backends, a run with no flags could mean any of them. */
function refuseUnsaid(unit: Unit, backend: Backend, known: Settings): void {
  const said = locatingSettings(resolvedIn(unit.directory, { type: backend.type, settings: known }));
  const unsaid = Object.keys(pickBy(locatingSettings(backend), (value, name) => said[name] !== value));
  if (unsaid.length === 0) return;
  const message = `"${unit.name}" has been used with several states, and its backend block does not set ${unsaid.join(', ')}.`;
  throw new StagecraftError([error(undefined, message, 'Say which state you mean with --backend-config.')]);
}
