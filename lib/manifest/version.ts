import { error, StagecraftError } from '../diagnostics/diagnostic';
import { MANIFEST_VERSION } from './manifest';

export function refuseNewerVersion(version: unknown, source: string | undefined): void {
  if (typeof version !== 'number' || version <= MANIFEST_VERSION) return;
  const message = `The manifest has version ${version}, and this copy of Stagecraft reads up to ${MANIFEST_VERSION}.`;
  const fix =
    'Upgrade the stagecraft package that runs this command to the version that wrote it. To go back instead, delete the output folder.';
  throw new StagecraftError([error(source, message, fix)]);
}
