import isPlainObject from 'lodash/isPlainObject';

type Settings = Readonly<Record<string, unknown>>;

/** The names of the backends' settings that open something. `secret_suffix` is only part of a name in Kubernetes. */
const CREDENTIAL =
  /secret(?!_suffix)|password|token|credential|certificate|http_auth|headers|^exec$|(access|encryption|customer|private|client)_key/;
/** These only say whether to use a credential, or where it is. */
const ABOUT_A_CREDENTIAL = /^(skip|use)_|_(files?|path|url)$/;
/** In a URL, a password or a lone token before the host. In it or in a connection string, a parameter that may be either. */
const EMBEDDED = new RegExp(
  [
    /(?<=:\/\/[^/:@]*:).*(?=@)/,
    /(?<=https?:\/\/)[^/:@]+(?=@)/,
    /(?<=(?:password|[?&][\w-]*(?:token|secret|sig|auth|pass|code|credential|(?:api|access)[_-]?key)[\w-]*)\s*=\s*)(?:'(?:[^'\\]|\\.)*'|[^\s&]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gis',
);

/** Of a name that the user chose, such as a context key or an environment variable. */
export const looksSecret = (name: string): boolean =>
  /secret|passw|passphrase|(?<![a-z])(pass|pwd?)(?![a-z])|token|credential|auth(?!or)|(api|access|private)[_-]?key|_key$/i.test(
    name,
  );

const namesCredential = (name: string): boolean => CREDENTIAL.test(name) && !ABOUT_A_CREDENTIAL.test(name);

export const isCredential = (name: string, value: unknown): boolean => credentialsIn({ [name]: value }).length > 0;

/** Every text among a backend's settings that must not be shown or stored. */
export function credentialsIn(settings: Settings, isSecret = false): string[] {
  return Object.entries(settings).flatMap(([name, value]) => {
    const isNamedSecret = isSecret || namesCredential(name);
    if (typeof value === 'object' && value !== null) return credentialsIn(value as Settings, isNamedSecret);
    if (typeof value !== 'string') return [];
    return isNamedSecret ? [value] : (value.match(EMBEDDED) ?? []);
  });
}

export function withoutCredentialsIn(settings: Settings): Settings {
  const stripped = (value: unknown): unknown => {
    if (typeof value === 'string') return value.replace(EMBEDDED, '');
    if (Array.isArray(value)) return value.map(stripped);
    return isPlainObject(value) ? withoutCredentialsIn(value as Settings) : value;
  };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) => (namesCredential(name) ? [] : [[name, stripped(value)]])),
  );
}
